// Takes back what an unread file has added to a risk. Only the rest may hold a message, or keep its sender a stranger.
import type { Assessment } from "./assessment.js";
import { probability } from "./fusion.js";

export function riskAsRead({ risk, contributions }: Pick<Assessment, "risk" | "contributions">): number {
  const lift = contributions.find(({ code }) => code === "attachment-not-read")?.weight;
  return lift ? probability(logOdds(risk) - lift) : risk;
}

export function logOdds(risk: number): number {
  return Math.log(Math.max(risk, Number.MIN_VALUE) / (1 - risk));
}

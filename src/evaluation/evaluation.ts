// Catch and false-alarm rates on labelled mail, each with the interval that so much mail allows.
import type { Thresholds } from "../detect/verdict.js";

export interface Rate {
  readonly count: number;
  readonly of: number;
  readonly rate: number;
  /** The 95% Wilson interval. */
  readonly low: number;
  readonly high: number;
}

export interface OperatingPoint {
  readonly threshold: number;
  readonly caught: Rate;
  readonly falseAlarms: Rate;
}

export interface Suggestion {
  readonly falseAlarmRate: number;
  readonly legitimateNeeded: number;
  /** Null when there is too little legitimate mail to tell, or no threshold is strict enough. */
  readonly point: OperatingPoint | null;
}

export interface Evaluation {
  readonly flagged: OperatingPoint;
  readonly held: OperatingPoint;
  readonly thresholds: readonly OperatingPoint[];
  readonly suggestions: readonly Suggestion[];
}

const LADDER = [0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99];
const FALSE_ALARM_RATES = [0.05, 0.01, 0.001];
/** With no alarm among n messages, the rate may still be 3/n. */
const RULE_OF_THREE = 3;
const Z_95 = 1.959964;
/** Suggested thresholds have four decimals, so that they can be typed. */
const THRESHOLD_STEPS = 10_000;

/** Takes the risks of each class; neither may be empty. */
export function evaluate(legitimate: readonly number[], phishing: readonly number[], current: Thresholds): Evaluation {
  const at = (threshold: number): OperatingPoint => ({
    threshold,
    caught: reaching(phishing, threshold),
    falseAlarms: reaching(legitimate, threshold),
  });
  const riskiestFirst = legitimate.toSorted((a, b) => b - a);
  const suggest = (falseAlarmRate: number): Suggestion => {
    const legitimateNeeded = Math.round(RULE_OF_THREE / falseAlarmRate);
    const firstToPass = riskiestFirst[Math.floor(legitimate.length * falseAlarmRate)] ?? 0;
    const threshold = (Math.floor(firstToPass * THRESHOLD_STEPS + 1e-9) + 1) / THRESHOLD_STEPS;
    const possible = legitimate.length >= legitimateNeeded && threshold <= 1;
    return { falseAlarmRate, legitimateNeeded, point: possible ? at(threshold) : null };
  };
  return {
    flagged: at(current.suspicious),
    held: at(current.phishing),
    thresholds: LADDER.map(at),
    suggestions: FALSE_ALARM_RATES.map(suggest),
  };
}

function reaching(risks: readonly number[], threshold: number): Rate {
  const of = risks.length;
  const count = risks.filter((risk) => risk >= threshold).length;
  const centre = (count + Z_95 ** 2 / 2) / (of + Z_95 ** 2);
  const margin = (Z_95 / (of + Z_95 ** 2)) * Math.sqrt((count * (of - count)) / of + Z_95 ** 2 / 4);
  return { count, of, rate: count / of, low: count ? centre - margin : 0, high: count < of ? centre + margin : 1 };
}

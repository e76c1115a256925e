// Checks that the block lists are fresh, and that the DNS block lists answer this machine.
import { DnsLists } from "../../feeds/dns-lists.js";
import { ageText, failureText, type ListStatus, listStatuses } from "../../feeds/list-status.js";
import { counted } from "../../terminal/text.js";
import { type Check, type Finding, fail, off, ok, warn } from "./check.js";

const MEND_FEED = "correct its address in plugins.blockLists, or let this machine reach it; then restart";
const MEND_DNS = "name a resolver of your own in dns.servers, or your subscription's zone in dns.blockLists";

/** A file that cannot be read is a finding of the plugins' check. */
function findingOf(status: ListStatus): Finding[] {
  const { name, ageMs, entries, failure, isFeed, isStale } = status;
  if (ageMs === undefined) {
    if (failure) return [fail(failureText(status, failure.cause), MEND_FEED)];
    return isFeed ? [warn(`${name} has not been downloaded yet`, "start the gateway, and run this as its user")] : [];
  }
  const age = `${name} is ${ageText(ageMs)} old${entries === undefined ? "" : `, with ${counted(entries, "item")}`}`;
  if (failure) return [(isStale ? fail : warn)(`${age}. ${failureText(status, failure.cause)}`, MEND_FEED)];
  if (!isStale) return [ok(age)];
  return [warn(age, `${isFeed ? "find a feed that is kept up" : "mend its update"}, or raise plugins.feeds.maxAge`)];
}

export const checkFeeds: Check = async ({ config }) => {
  const { dns, plugins } = config;
  if (plugins.blockLists.length + dns.blockLists.length === 0) return off("no feed or DNS block list is configured");
  const probed = await new DnsLists(dns).probe();
  return [
    ...listStatuses(config).flatMap(findingOf),
    ...probed.map(({ name, fault }) => (fault ? fail(fault, MEND_DNS) : ok(`${name} lists its test entry`))),
  ];
};

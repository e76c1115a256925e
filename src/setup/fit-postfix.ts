// Fits the lines that ship to what this machine's Postfix has: its entries, milters, filters and domains.
// It gives the same result on a Postfix that has the lines already, and refuses a place that cannot work.
import { UserError } from "../user-error.js";
import { localDomainsOf } from "./follow-postfix.js";
import { addressOf, isAt, seals } from "./milters.js";
import type { Plan } from "./plan.js";
import type { Postfix } from "./postfix.js";
import { itemsOf, keyOf, type Service } from "./postfix-files.js";

/** In the files that ship, this entry stands for whichever get the mail from outside. */
export const PORT_25 = "smtp/inet";
const CHROOT_COLUMN = 2;
const INTAKE = "mailweir-intake";

export interface Changes {
  readonly parameters: Map<string, string>;
  /** New entries of master.cf. */
  services: Service[];
  /** The site's entries, with only the options that they get. */
  amended: Service[];
}

export function fitToPostfix(changes: Changes, plan: Plan, postfix: Postfix): void {
  const { place, smtpPort } = plan;
  const smtpds = postfix.smtpdsOn(smtpPort);
  const [first] = smtpds;
  if (!first)
    throw new UserError(`master.cf has no smtpd for port ${smtpPort}; name the port of your mail with --port`);
  const proxyFilter = smtpds.map((smtpd) => postfix.value("smtpd_proxy_filter", smtpd)).find(Boolean);
  if (proxyFilter && place !== "front") {
    const cause = `port ${smtpPort} hands its mail to the smtpd_proxy_filter ${proxyFilter}`;
    throw new UserError(`${cause}, so no milter or content_filter there gets a message; use --place front`);
  }
  const agreed = (name: string, listOf: (smtpd: Service) => string[]): string[] => {
    if (new Set(smtpds.map((smtpd) => String(listOf(smtpd)))).size === 1) return listOf(first);
    throw new UserError(`the entries for port ${smtpPort} differ in ${name}; edit master.cf as docs/postfix.md shows`);
  };
  // What port 25 has of a list, without what an earlier run put there.
  const kept = (name: string, ours: string): string[] =>
    agreed(name, (smtpd) => itemsOf(postfix.value(name, smtpd)).filter((item) => item !== ours));
  const extend = (name: string, list: (shipped: string) => string[]): unknown =>
    changes.parameters.set(name, list(changes.parameters.get(name) ?? "").join(", "));

  const [port25] = changes.amended;
  changes.amended = port25 ? smtpds.map((smtpd) => ({ ...smtpd, options: port25.options })) : [];
  changes.services = changes.services.map((service) => {
    const model = modelOf(service, first, postfix);
    return model ? inheriting(service, model) : service;
  });
  fitDirectPort(changes, postfix);
  fitSubmission(changes, plan, postfix);
  keepMilterAddress(changes, plan, postfix);

  if (place === "milter") {
    const others = agreed("smtpd_milters", (smtpd) => otherMilters(plan, postfix, smtpd));
    extend("mailweir_smtpd_milters", (ours) => [...others.filter((milter) => !seals(milter)), ours]);
    extend("mailweir_later_milters", () => others.filter(seals));
    for (const smtpd of smtpds) allowMilters(changes, postfix, smtpd);
    fitCleanup(changes, postfix, smtpds, first);
  } else if (place === "content-filter") {
    const [filter] = kept("content_filter", postfix.value("mailweir_filter"));
    if (filter) throw new UserError(`Postfix has the content_filter ${filter}, and room for one; use --place milter`);
    const options = kept("receive_override_options", "no_address_mappings");
    extend("mailweir_receive_options", (ours) => [...options, ours]);
  } else {
    const listeners = postfix.listenersOn(smtpPort).map(keyOf);
    const disabled = itemsOf(postfix.value("master_service_disable")).filter((key) => !listeners.includes(key));
    extend("master_service_disable", (ours) => [...disabled, ours.replace(PORT_25, listeners.join(" "))]);
  }
}

/** The site's entry for which one of ours stands in. */
function modelOf(service: Service, port25: Service, postfix: Postfix): Service | undefined {
  if (service.command === "cleanup") return postfix.cleanupOf(port25);
  if (service.command === "local") return postfix.services.find(({ name }) => name === "local");
  return service.options.has("smtpd_authorized_xclient_hosts") ? port25 : undefined;
}

/** The chroot matters, as socket paths may start from it. */
function inheriting(service: Service, from: Service): Service {
  const columns = service.columns.with(CHROOT_COLUMN, from.columns[CHROOT_COLUMN] ?? "-");
  return { ...service, columns, options: new Map([...from.options, ...service.options]) };
}

const withOption = (service: Service, name: string, value: string): Service => ({
  ...service,
  options: new Map(service.options).set(name, value),
});

function setOption(changes: Changes, isIt: (service: Service) => boolean, name: string, value: string): void {
  changes.services = changes.services.map((service) => (isIt(service) ? withOption(service, name, value) : service));
}

function amend(changes: Changes, service: Service, name: string, value: string): void {
  changes.amended.push({ ...service, options: new Map([[name, value]]) });
}

function otherMilters({ milter }: Plan, postfix: Postfix, smtpd?: Service): string[] {
  return postfix.milters(smtpd).filter((each) => !isAt(each, milter) && !postfix.isOurMilter(each));
}

/** The port's list has none of the milters that this option kept out. */
function allowMilters(changes: Changes, postfix: Postfix, smtpd: Service): void {
  const options = itemsOf(postfix.value("receive_override_options", smtpd));
  const others = options.filter((option) => option !== "no_milters");
  if (others.length < options.length) amend(changes, smtpd, "receive_override_options", others.join());
}

function fitSubmission(changes: Changes, plan: Plan, postfix: Postfix): void {
  const usual = otherMilters(plan, postfix);
  const shared = itemsOf(postfix.value("mailweir_submission_milters"));
  for (const smtpd of postfix.submissionSmtpds(plan.smtpPort)) {
    const own = otherMilters(plan, postfix, smtpd);
    // A port that followed main.cf goes on doing so, as far as a copy of the list can.
    const follows =
      String(own) === String(usual) || (shared.length > 0 && String(postfix.milters(smtpd)) === String(shared));
    const others = follows ? [...new Set([...own, ...usual])] : own;
    const name = follows ? "mailweir_submission_milters" : `mailweir_milters_of_${smtpd.name.replace(/\W+/g, "_")}`;
    const list = [...others.filter((milter) => !seals(milter)), "$mailweir_outgoing_milter", ...others.filter(seals)];
    changes.parameters.set(name, list.join(", "));
    amend(changes, smtpd, "smtpd_milters", `$${name}`);
    allowMilters(changes, postfix, smtpd);
  }
  // Postfix would warn of a parameter that no port uses.
  if (!changes.amended.some(({ options }) => options.get("smtpd_milters") === "$mailweir_submission_milters")) {
    changes.parameters.delete("mailweir_submission_milters");
  }
}

/** A site may have moved the milter to a socket, or let it fail open. */
function keepMilterAddress({ parameters }: Changes, { milter }: Plan, postfix: Postfix): void {
  const present = postfix.value("mailweir_milter");
  const isKept = isAt(present, milter);
  if (isKept) parameters.delete("mailweir_milter");
  for (const name of ["mailweir_milter", "mailweir_outgoing_milter"]) {
    const shipped = parameters.get(name);
    if (shipped)
      parameters.set(
        name,
        shipped.replace(/inet:[^,]+/, () => addressOf(isKept ? present : milter)),
      );
  }
}

function fitCleanup(changes: Changes, postfix: Postfix, smtpds: readonly Service[], first: Service): void {
  const cleanup = postfix.cleanupOf(first);
  // They act on what an earlier milter added only once the last has answered, and so never on held mail.
  const late = postfix.value("milter_header_checks", cleanup);
  if (late) {
    const checks = `${postfix.value("header_checks", cleanup)} ${late}`.trim();
    setOption(changes, ({ command }) => command === "cleanup", "header_checks", checks);
  }
  if (cleanup && postfix.value("enable_original_recipient", cleanup) === "no") {
    // Otherwise a member who is addressed beside their alias is one recipient, which goes when the alias is held.
    changes.services.push(withOption({ ...cleanup, name: INTAKE }, "enable_original_recipient", "yes"));
    for (const smtpd of smtpds) amend(changes, smtpd, "cleanup_service_name", INTAKE);
  }
}

function fitDirectPort(changes: Changes, postfix: Postfix): void {
  const { parameters } = changes;
  const routes = postfix.deliversToAccounts ? localDomainsOf(postfix) : [];
  const entries = routes.map((domain) => `{${domain} = FILTER mailweir-local:}`);
  parameters.set("mailweir_local_route", entries.length > 0 ? `inline:{ ${entries.join(", ")} }` : "static:DUNNO");
  const nobody = parameters.get("mailweir_relayed_mailboxes") ?? "";
  if (postfix.value("mailweir_relayed_mailboxes")) parameters.delete("mailweir_relayed_mailboxes");

  // Mailman's table makes its lists known as recipients, and routes them.
  const routing = [...itemsOf(postfix.value("transport_maps")), ...itemsOf(postfix.value("alias_maps"))];
  const isDirect = ({ options }: Service): boolean => options.has("relay_recipient_maps") && options.has("alias_maps");
  for (const name of ["virtual_mailbox_maps", "local_recipient_maps"]) {
    const tables = itemsOf(postfix.value(name));
    if (!itemsOf(postfix.value("transport_maps")).some((table) => tables.includes(table))) continue;
    setOption(changes, isDirect, name, tables.filter((table) => !routing.includes(table)).join() || nobody);
  }
}

// Signing in by a one-time link, and signing out. A request for a link gets the same answer at the same speed
// whatever the address, because the answer is sent before the address is looked at.
import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { signInRoute } from "../../jobs/letters/route.js";
import type { Grant } from "../../store/access/passes.js";
import { MINUTE_MS } from "../../time.js";
import { carriedBy } from "../forms/carried.js";
import { readInput } from "../refusal.js";
import type { WebParts } from "../site.js";
import { localPath } from "../ui/view.js";
import { PAGE_WORDS } from "../words/page-words.js";
import { roleByMail } from "./directory-roles.js";
import { FOR_USERS, PUBLIC } from "./guard.js";
import { issueLink, LINK_LIFETIMES_MS } from "./links.js";
import { LinkPage, SentPage, SignInPage } from "./sign-in-pages.js";
import { cookieOf, signInByLink, visitorOf } from "./visitor.js";

/** From one browser address, which may be a whole office. */
export const ATTEMPT_LIMIT = { max: 30, timeWindow: 5 * MINUTE_MS };
/** Counted in the store, so that no number of browsers or nodes can flood a mailbox. */
const MAX_UNUSED_LINKS = 3;
const MAX_ADDRESS_CHARACTERS = 320;
const MAX_PATH_CHARACTERS = 2000;

const nextForm = z.object({ next: z.string().max(MAX_PATH_CHARACTERS).catch("/").transform(localPath) });
const linkForm = nextForm.extend({ token: z.string().catch(""), once: z.uuid().optional().catch(undefined) });
const askForm = nextForm.extend({ address: z.string().max(MAX_ADDRESS_CHARACTERS).catch("") });

/** The page of ours that was asked for before signing in. */
export const destinationOf = (fields: unknown): string => readInput(nextForm, fields).next;

/** Without `domains`, any address could be a mailbox here, and the form would send mail to anyone in the world. */
async function isOurs({ config, policy, store }: WebParts, user: string): Promise<boolean> {
  if (config.domains.length > 0 || policy.ownership.isAdministrator(user)) return true;
  const held = await store.quarantine.list({ mailboxes: policy.ownership.addressesOf(user), state: "any", limit: 1 });
  return held.items.length > 0;
}

async function mailLink(site: WebParts, { address, next }: z.output<typeof askForm>): Promise<void> {
  const { config, policy, passes, post, logger } = site;
  const user = policy.ownership.userOf(address);
  if (!user || !(await isOurs(site, user))) return;
  const unused = await passes.list("link", { holder: user, origin: "mail" }, MAX_UNUSED_LINKS);
  if (unused.length >= MAX_UNUSED_LINKS) return;
  const route = await signInRoute(config, policy.ownership, user);
  if (!route) return logger.info({ user }, "No sign-in link was mailed, as relay.direct knows no such mailbox");
  // Any other route may lead to several people.
  const role = route.direct ? roleByMail(site, user) : undefined;
  const linkTo = await issueLink(passes, site.publicUrl(), user, "mail", role);
  const { language } = policy.settingsFor(user);
  const words = PAGE_WORDS[language].signIn;
  await post.send(route.to, {
    direct: route.direct,
    language,
    subject: words.mailSubject,
    paragraphs: [words.mailText(LINK_LIFETIMES_MS.mail / MINUTE_MS)],
    button: { label: words.title, url: linkTo(next) },
    footer: words.mailFooter,
  });
}

/** Also true of the link in an administrator's own report, which would only make a user of them. */
function addsNothing({ policy }: WebParts, link: Grant, visitor: Grant): boolean {
  if (link.holder === visitor.holder)
    return link.role === visitor.role || (link.role === "user" && visitor.role === "admin");
  return visitor.role === "admin" && link.role === "user" && policy.ownership.isAdministrator(link.holder);
}

export function signInRoutes(server: FastifyInstance, site: WebParts): void {
  const { passes, policy, audit, logger } = site;
  const provider = site.web.oidc?.name;
  // One at a time, so that requests at the same moment cannot all pass the count of unused links.
  let mailing = Promise.resolve();
  server.addHook("onClose", () => mailing);

  server.get("/", FOR_USERS, (request, reply) =>
    reply.redirect(visitorOf(request).role === "user" ? "/quarantine" : "/overview", 303),
  );

  server.get<{ Querystring: { expired?: string } }>("/sign-in", PUBLIC, ({ query }, reply) =>
    reply.page(
      <SignInPage provider={provider} next={destinationOf(query)} problem={query.expired ? "expired" : undefined} />,
    ),
  );

  const afterAnswer = async (request: FastifyRequest, { statusCode }: { statusCode: number }): Promise<void> => {
    if (statusCode !== 200) return;
    mailing = mailing
      .then(() => mailLink(site, readInput(askForm, request.body)))
      .catch((err: unknown) => logger.error({ err }, "A sign-in link could not be mailed"));
  };
  server.post(
    "/sign-in",
    { config: { access: "public", rateLimit: ATTEMPT_LIMIT }, onResponse: afterAnswer },
    (_, reply) => reply.page(<SentPage />),
  );

  server.get("/sign-in/link", PUBLIC, async (request, reply) => {
    const { token, next } = readInput(linkForm, request.query);
    const [link, { visitor }] = [await passes.find("link", token), request];
    // A report has many links and one token, so whoever is signed in needs none.
    if (visitor && (!link || addsNothing(site, link, visitor))) return reply.redirect(next, 303);
    if (!link) return reply.code(410).page(<SignInPage provider={provider} next={next} problem="spent" />);
    return reply.page(
      <LinkPage holder={link.holder} token={token} next={next} />,
      link.role === "user" ? policy.settingsFor(link.holder).language : "en",
    );
  });

  server.post("/sign-in/link", PUBLIC, async (request, reply) => {
    const { token, once, next } = readInput(linkForm, request.body);
    const link = await signInByLink(site, reply, token, once);
    if (!link) return reply.code(410).page(<SignInPage provider={provider} next={next} problem="spent" />);
    // A link for staff is made elsewhere, and cannot know where this browser was going.
    const wayBack = next === "/" && link.role !== "user" && carriedBy(site, request)?.page;
    return reply.redirect(wayBack || next, 303);
  });

  server.post("/sign-out", FOR_USERS, async (request, reply) => {
    const visitor = visitorOf(request);
    const { everywhere } = readInput(z.object({ everywhere: z.stringbool().default(false) }), request.body);
    await passes.revoke("cookie", everywhere ? { holder: visitor.holder } : { id: visitor.id });
    if (everywhere) await passes.revoke("link", { holder: visitor.holder });
    await audit.record(visitor, "sign-out", everywhere ? "everywhere" : "");
    const { name, options } = cookieOf(site, "sign-in");
    return reply.clearCookie(name, options).redirect("/sign-in", 303);
  });
}

// The page behind a rewritten link. It judges the target again with today's lists, and sends the reader on only by a
// button, only to an address that we signed, and never to a blocked one. It needs no sign-in and no stored message.
import type { FastifyInstance } from "fastify";
import type { VNode } from "preact";
import { reasonText } from "../catalogue/catalogue.js";
import type { UrlAssessment } from "../detect/assessment.js";
import type { Reason } from "../detect/reason.js";
import { verdictOf } from "../detect/verdict.js";
import { CLICK_PATH, verifyClick } from "../edit/click-link.js";
import { resolveLink } from "../mail/resolve-link.js";
import { SITE } from "../policy/settings.js";
import { checkUrl } from "./checks.js";
import { letFormsLeave } from "./server.js";
import { thresholdsOf, type WebParts } from "./site.js";
import { Button } from "./ui/controls.js";
import { SoloPage } from "./ui/frame.js";
import { WebAddress } from "./ui/judgement.js";
import { useView } from "./ui/view.js";

/** Each view takes a turn at a scanner, which mail needs too. */
const VIEW_LIMIT = { max: 600, timeWindow: "1 minute" };

/** An assessment's target is the riskiest address that the link carries, and a bank's could be there only as a disguise. */
const targetOf = ({ href }: URL): string => resolveLink(href) ?? href;

export async function clickRoutes(server: FastifyInstance, site: WebParts): Promise<void> {
  const { store, policy } = site;
  const key = await store.keys.secret("click");
  server.route<{ Params: { token: string } }>({
    method: ["GET", "POST"],
    url: `${CLICK_PATH}:token`,
    config: { access: "public", rateLimit: VIEW_LIMIT },
    async handler(request, reply) {
      const click = verifyClick(request.params.token, key);
      const destination = click && URL.parse(click.url);
      if (!click || !destination) return reply.code(404).page(<InvalidLink />);

      const logged = await store.log.get(click.message);
      // A link that several recipients share does not tell which of them is here.
      const recipients = click.recipient ? [click.recipient] : [SITE, ...(logged?.envelope.recipients ?? [])];
      const judged = await checkUrl(site, click.url, recipients);
      const reasons = verdictOf(judged.risk, thresholdsOf(site)) === "clean" ? [] : judged.reasons;
      const link = { ...judged, reasons };
      if (request.method === "POST" && !link.blocked) {
        await store.clicks.record({
          target: link.target,
          logId: click.message,
          recipient: click.recipient ?? "",
          client: request.ip,
          risk: link.risk,
          step: "continued",
        });
        return reply.redirect(destination.href, 303);
      }
      const page = <ClickPage link={link} destination={destination} messageReasons={logged?.reasons ?? []} />;
      return letFormsLeave(reply).page(
        page,
        click.recipient ? policy.settingsFor(click.recipient).language : undefined,
      );
    },
  });
}

function InvalidLink(): VNode {
  const words = useView().words.click;
  return (
    <SoloPage title={words.invalidTitle} emblem={["ban", "neutral"]}>
      <p>{words.invalid}</p>
    </SoloPage>
  );
}

function ClickPage({
  link,
  destination,
  messageReasons,
}: {
  link: UrlAssessment;
  destination: URL;
  messageReasons: readonly Reason[];
}): VNode {
  const {
    words: { click: words },
    language,
  } = useView();
  const dangerous = verdictOf(link.risk) === "phishing";
  const target = targetOf(destination);
  const { host } = new URL(target);
  const ofLink = link.reasons.map((reason) => reasonText(reason, language));
  const ofMessage = messageReasons
    .map((reason) => reasonText(reason, language))
    .filter((text) => !ofLink.includes(text));
  const title = link.blocked ? words.blockedTitle : dangerous ? words.dangerTitle : words.title;
  return (
    <SoloPage
      title={title}
      emblem={link.blocked ? ["ban", "phishing"] : ["alert", dangerous ? "phishing" : "suspicious"]}
    >
      <p>{link.blocked ? words.blocked : words.intro}</p>
      <div class="target">
        <p class="small muted">{words.leadsTo}</p>
        <p class="site">{host}</p>
        <WebAddress url={target} />
        {destination.host !== host && (
          <p class="small muted">
            {words.via} <code>{destination.host}</code>
          </p>
        )}
      </div>
      <ReasonList title={words.linkReasons} texts={ofLink} />
      <ReasonList title={words.messageReasons} texts={ofMessage} />
      {!link.blocked && (
        <form method="post" class="stack">
          <p>
            <strong>{words.advice}</strong>
          </p>
          <Button look={dangerous ? "danger" : undefined}>{words.proceed}</Button>
        </form>
      )}
    </SoloPage>
  );
}

function ReasonList({ title, texts }: { title: string; texts: readonly string[] }): VNode | null {
  if (texts.length === 0) return null;
  return (
    <div>
      <h2>{title}</h2>
      <ul class="reasons">
        {texts.map((text) => (
          <li>{text}</li>
        ))}
      </ul>
    </div>
  );
}

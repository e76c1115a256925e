// How a judgement is shown, wherever it comes from: its reasons as bars, its sentences, its links and the sender checks.
import type { VNode } from "preact";
import { reasonText, verdictName } from "../../catalogue/catalogue.js";
import type { JudgedLink, WeighedSentence } from "../../detect/assessment.js";
import type { Authentication, CheckResult } from "../../detect/context.js";
import type { Reason } from "../../detect/reason.js";
import { type Verdict, verdictOf } from "../../detect/verdict.js";
import type { Mailbox } from "../../mail/message.js";
import type { Rule } from "../../policy/outcome.js";
import { Badge, Card, Foreign, Table, type Tone } from "./blocks.js";
import { type Bar, Bars } from "./charts.js";
import { useView } from "./view.js";

const MAX_BARS = 6;
const MAX_LINKS = 50;
const MAX_PATH_CHARACTERS = 200;
const CHECK_TONES: Readonly<Record<CheckResult, Tone>> = {
  pass: "clean",
  fail: "phishing",
  none: "neutral",
  unknown: "neutral",
};

/** These rules decide whatever the risk, so the band that they give a message says nothing about it. */
const WHATEVER_THE_RISK: Readonly<Partial<Record<Rule, "blockedSender" | "blockedLink" | "byRule" | "retracted">>> = {
  blocked: "blockedSender",
  "blocked-link": "blockedLink",
  "site-rule": "byRule",
  retracted: "retracted",
};

interface RiskProps {
  readonly risk: number;
  readonly verdict: Verdict;
  readonly reasons: readonly Reason[];
  readonly rule?: Rule | undefined;
}

export function Risk({ risk, verdict, reasons, rule }: RiskProps): VNode {
  const { words, language, formats } = useView();
  if (reasons.some(({ code }) => code === "not-scanned"))
    return <Badge tone="neutral">{verdictName("not-scanned", language)}</Badge>;
  const cause = rule && WHATEVER_THE_RISK[rule];
  const isHarmless = verdictOf(risk) === "clean";
  if (cause && isHarmless) return <Badge tone="neutral">{words.list[cause]}</Badge>;
  const name = cause ? words.list[cause] : verdictName(verdict, language);
  return <Badge tone={verdict}>{`${name} · ${formats.percent.format(risk)}`}</Badge>;
}

/** The address comes first where the two might be cut short, as the name is whatever the sender likes. */
export function Sender({ from }: { from: Mailbox }): VNode {
  return (
    <>
      <Foreign text={from.address} />
      {from.name && (
        <>
          {" "}
          (<Foreign text={from.name} />)
        </>
      )}
    </>
  );
}

/** The host stands out, in the ASCII form that shows look-alike letters, and without any name before an @. */
export function WebAddress({ url }: { url: string }): VNode {
  const parsed = URL.parse(url);
  if (!parsed) return <Foreign text={url} />;
  const rest = parsed.pathname + parsed.search + parsed.hash;
  return (
    <code class="address">
      {`${parsed.protocol}//`}
      <strong>{parsed.host}</strong>
      {rest.length > MAX_PATH_CHARACTERS ? `${rest.slice(0, MAX_PATH_CHARACTERS)}…` : rest}
    </code>
  );
}

export function Reasons({
  reasons,
  contributions,
}: {
  reasons: readonly Reason[];
  contributions: readonly Reason[];
}): VNode | null {
  const { words, language, formats } = useView();
  const others = contributions.filter(({ code }) => !reasons.some((reason) => reason.code === code));
  const raising = [...reasons, ...others.filter(({ weight }) => weight > 0)].slice(0, MAX_BARS);
  const lowering = others.filter(({ weight }) => weight < 0).slice(0, MAX_BARS);
  const full = Math.max(...[...raising, ...lowering].map(({ weight }) => Math.abs(weight)));
  const barOf = (reason: Reason): Bar => ({
    label: reasonText(reason, language),
    // A block list or a failed scan decides alone, and has no weight.
    value: Math.abs(reason.weight) || full,
    figure: reason.weight === 0 ? "" : formats.weight.format(reason.weight),
    tone: reason.weight < 0 ? "clean" : "phishing",
  });
  if (raising.length + lowering.length === 0) return null;
  return (
    <Card title={raising.length > 0 ? words.message.why : words.message.whyNot}>
      {raising.length > 0 && <Bars bars={raising.map(barOf)} full={full} />}
      {raising.length > 0 && lowering.length > 0 && <h3>{words.message.whyNot}</h3>}
      {lowering.length > 0 && <Bars bars={lowering.map(barOf)} full={full} />}
    </Card>
  );
}

export function Sentences({ sentences }: { sentences: readonly WeighedSentence[] }): VNode | null {
  const words = useView().words.message;
  if (sentences.length === 0) return null;
  return (
    <Card title={words.wording} help={words.wordingHelp}>
      {sentences.map(({ text }) => (
        <p>
          <mark>
            <Foreign text={text} />
          </mark>
        </p>
      ))}
    </Card>
  );
}

export function Links({ links }: { links: readonly JudgedLink[] }): VNode | null {
  const { words, formats } = useView();
  if (links.length === 0) return null;
  const { shown, target, hidden, more } = words.message;
  return (
    <Card title={words.message.links} flush>
      <Table heads={[shown, target, words.list.risk]}>
        {links
          .toSorted((a, b) => b.risk - a.risk)
          .slice(0, MAX_LINKS)
          .map((link) => (
            <tr>
              <td data-label={shown}>
                <Foreign text={link.text || link.url} /> {link.hidden && <Badge tone="suspicious">{hidden}</Badge>}{" "}
                {!["html", "text"].includes(link.foundIn) && (
                  <Badge tone="neutral">
                    <Foreign text={link.foundIn.toUpperCase()} />
                  </Badge>
                )}
              </td>
              <td data-label={target}>
                <WebAddress url={link.target} />
              </td>
              <td class="nowrap">
                <Badge tone={verdictOf(link.risk)}>{formats.percent.format(link.risk)}</Badge>
              </td>
            </tr>
          ))}
      </Table>
      {links.length > MAX_LINKS && <p class="strip muted">{more(links.length - MAX_LINKS)}</p>}
    </Card>
  );
}

export function SenderChecks({ authentication }: { authentication: Authentication | undefined }): VNode {
  const words = useView().words.message;
  return (
    <Card title={words.checks}>
      {authentication ? (
        (["spf", "dkim", "dmarc"] as const).map((check) => (
          <p class="bar-label">
            {words[check]}
            <span>
              <Badge tone={CHECK_TONES[authentication[check]]}>{words.results[authentication[check]]}</Badge>
            </span>
          </p>
        ))
      ) : (
        <p class="muted">{words.noChecks}</p>
      )}
    </Card>
  );
}

// The building blocks of every page: cards, notices, badges, tables, tabs and paging.
import type { ComponentChildren, VNode } from "preact";
import { oneLine } from "../../catalogue/evidence.js";
import type { Verdict } from "../../detect/verdict.js";
import type { Page } from "../../store/paging.js";
import { Icon, type IconName } from "./icon.js";
import { useView } from "./view.js";

/** Longer than any honest subject or address. */
const MAX_SHOWN_CHARACTERS = 400;

export type Tone = Verdict | "info" | "neutral";
const TONE_ICONS: Readonly<Record<Tone, IconName>> = {
  clean: "check",
  suspicious: "alert",
  phishing: "alert",
  info: "info",
  neutral: "info",
};

interface Parent {
  readonly children: ComponentChildren;
}

/** Text that a stranger wrote: one bounded line that cannot reorder the words around it. */
export function Foreign({ text, fallback, whole }: { text: string; fallback?: string; whole?: boolean }): VNode {
  const cut = !whole && text.length > MAX_SHOWN_CHARACTERS ? `${text.slice(0, MAX_SHOWN_CHARACTERS)}…` : text;
  return <bdi>{oneLine(cut) || fallback}</bdi>;
}

/** A `flush` card has no padding, for a table that runs from edge to edge. */
export function Card({
  title,
  help,
  flush,
  children,
}: Parent & { title?: string; help?: string; flush?: boolean }): VNode {
  return (
    <section class={flush ? "card flush" : "card"}>
      {title && (
        <div class={flush ? "strip" : undefined}>
          <h2>{title}</h2>
          {help && <p class="small muted">{help}</p>}
        </div>
      )}
      {children}
    </section>
  );
}

export function Notice({ tone, live, children }: Parent & { tone: Tone; live?: boolean }): VNode {
  return (
    <div class={`notice ${tone}`} role={live ? "status" : undefined}>
      <Icon name={TONE_ICONS[tone]} />
      <div>{children}</div>
    </div>
  );
}

export function Badge({ tone, children }: Parent & { tone: Tone }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** Of a `page` whose search ran out of time, it cannot be said yet that there is nothing. */
export function Empty({ title, page, children }: Partial<Parent> & { title: string; page?: Page<unknown> }): VNode {
  const { words } = useView();
  if (page?.next) return <Empty title={words.frame.nothingYet} />;
  return (
    <div class="empty">
      <Icon name="inbox" />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Table({ heads, children }: Parent & { heads: readonly ComponentChildren[] }): VNode {
  return (
    <table class="table">
      <thead>
        <tr>
          {heads.map((head) => (
            <th scope="col">{head}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** Labelled values; those without a value are left out. */
export function Facts({ facts }: { facts: readonly (readonly [string, ComponentChildren])[] }): VNode {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </>
        ))}
    </dl>
  );
}

/** Figures, each a link to what it counts. */
export function Tiles({ tiles }: { tiles: readonly (readonly [name: string, count: number, href: string])[] }): VNode {
  const { format } = useView().formats.number;
  return (
    <div class="tiles">
      {tiles.map(([name, count, href]) => (
        <a class="card tile" href={href}>
          <span class="muted small">{name}</span>
          <strong>{format(count)}</strong>
        </a>
      ))}
    </div>
  );
}

export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: readonly { href: string; text: string; current: boolean }[];
}): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ href, text, current }) => (
        <a class="tab" href={href} aria-current={current ? "page" : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

/** Pages by the last ID shown, so that the ten-thousandth page costs what the first does. */
export function Paging({
  page: { next, searchedBackTo },
  ends,
}: {
  page: Page<unknown>;
  ends?: readonly [first: string, next: string];
}): VNode | null {
  const { words, url, linkWith } = useView();
  const later = url.searchParams.has("cursor");
  if (!later && !next) return null;
  return (
    <nav class="strip row spread" aria-label={words.frame.pages}>
      <span>
        {later && (
          <a class="button" href={linkWith({ cursor: undefined })}>
            {ends?.[0] ?? words.frame.newest}
          </a>
        )}
      </span>
      {searchedBackTo && (
        <span class="muted">
          {words.frame.searchedBackTo} <Time at={searchedBackTo} />
        </span>
      )}
      {next && (
        <a class="button" rel="next" href={linkWith({ cursor: next })}>
          {ends?.[1] ?? words.frame.older}
        </a>
      )}
    </nav>
  );
}

export function Time({ at }: { at: number }): VNode {
  return <time dateTime={new Date(at).toISOString()}>{useView().formats.time.format(at)}</time>;
}

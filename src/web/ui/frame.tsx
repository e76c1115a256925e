// The two frames of a page: with the menu for those who are signed in, and a single card for everyone else.

import type { ComponentChildren, VNode } from "preact";
import { VERSION } from "../../installation.js";
import { isOffered } from "../access/scopes.js";
import { Foreign, Notice, type Tone } from "./blocks.js";
import { Button, Form } from "./controls.js";
import { Icon, type IconName } from "./icon.js";
import { useView, type View } from "./view.js";

type MenuItem = readonly [href: string, icon: IconName, text: string];

const ADMIN_MENU: readonly MenuItem[] = [
  ["/overview", "chart", "Overview"],
  ["/quarantine", "inbox", "Quarantine"],
  ["/reports", "user", "Reports"],
  ["/campaigns", "alert", "Campaigns"],
  ["/log", "list", "Message log"],
  ["/trial", "check", "Trial"],
  ["/clicks", "send", "Clicks"],
  ["/check", "search", "Check"],
  ["/settings", "sliders", "Thresholds"],
  ["/lists", "shield", "Lists"],
  ["/rules", "ban", "Rules"],
  ["/correspondents", "mail", "Correspondents"],
  ["/access", "key", "Access"],
  ["/erase", "user", "Personal data"],
  ["/jobs", "flag", "Jobs"],
  ["/audit", "clock", "Audit log"],
];

interface Titled {
  readonly title: string;
  readonly children: ComponentChildren;
}

function Document({ title, children }: Titled): VNode {
  return (
    <html lang={useView().language}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <title>{`${title} · Mailweir`}</title>
        <link rel="icon" href="/assets/icon.svg" />
        <link rel="stylesheet" href={`/assets/style.css?v=${VERSION}`} />
        <script type="module" src={`/assets/script.js?v=${VERSION}`} />
      </head>
      <body>{children}</body>
    </html>
  );
}

function Brand(): VNode {
  return (
    <div class="brand">
      <img src="/assets/icon.svg" alt="" width="28" height="28" />
      Mailweir
    </div>
  );
}

interface PageProps extends Titled {
  /** Shown in place of the title, which the browser's tab keeps. */
  readonly heading?: ComponentChildren;
  readonly intro?: ComponentChildren;
  /** Stands beside the heading. */
  readonly tools?: ComponentChildren;
  readonly back?: readonly [href: string, text: string];
}

export function Page({ title, heading, intro, tools, back, children }: PageProps): VNode {
  const view = useView();
  const { words, visitor, url, carried } = view;
  const userMenu: MenuItem[] = [
    ["/quarantine", "inbox", words.list.title],
    ["/preferences", "sliders", words.preferences.title],
  ];
  const staffMenu = ADMIN_MENU.filter(([href]) => isOffered(visitor, "GET", href));
  return (
    <Document title={title}>
      <a class="skip" href="#content">
        {words.frame.skip}
      </a>
      <div class="app">
        <header class="side">
          <div class="side-inner">
            <Brand />
            <nav class="menu" aria-label={words.frame.menu}>
              {(visitor?.role === "user" ? userMenu : staffMenu).map(([href, icon, text]) => (
                <a href={href} aria-current={url.pathname.startsWith(href) ? "page" : undefined}>
                  <Icon name={icon} />
                  {text}
                </a>
              ))}
            </nav>
            <Form action="/sign-out" class="account">
              <p class="muted">
                <Foreign text={visitor?.holder ?? ""} />
              </p>
              <Button look="quiet">{words.frame.signOut}</Button>
            </Form>
          </div>
        </header>
        <main class="page" id="content">
          {back && (
            <a class="back" href={back[0]}>
              <Icon name="back" />
              {back[1]}
            </a>
          )}
          <div class="heading">
            <div>
              <h1>{heading ?? title}</h1>
              {intro && <p class="muted">{intro}</p>}
            </div>
            {tools}
          </div>
          {lastAction(view)}
          {carried?.form && (
            <Notice tone={carried.problem ? "phishing" : "suspicious"} live>
              <p>{carried.problem && <Foreign text={carried.problem} />}</p>
              <p>{words.frame.restored}</p>
            </Notice>
          )}
          {children}
        </main>
      </div>
    </Document>
  );
}

export function SoloPage({ title, emblem, children }: Titled & { emblem?: readonly [IconName, Tone] }): VNode {
  return (
    <Document title={title}>
      <main class="solo">
        <Brand />
        <div class="card">
          {emblem && (
            <div class={`emblem ${emblem[1]}`}>
              <Icon name={emblem[0]} />
            </div>
          )}
          <h1>{title}</h1>
          {children}
        </div>
      </main>
    </Document>
  );
}

/** The query names what was done by a key and counts, so a crafted link cannot put words of its own on the page. */
function lastAction({ url, words, entry }: View): VNode | undefined {
  const [, told] = Object.entries(words.done).find(([key]) => key === url.searchParams.get("done")) ?? [];
  if (!told) return undefined;
  const countOf = (name: string): number => Number(url.searchParams.get(name)) || 0;
  const count = countOf("count");
  const others = (["changed", "waiting", "skipped"] as const).filter((name) => countOf(name) > 0);
  const skipped = others.includes("skipped");
  const [, note] = Object.entries(words.notes).find(([key]) => key === url.searchParams.get("note")) ?? [];
  const outcome = typeof told === "string" ? told : (count > 0 || others.length === 0) && told(count);
  const fine = !skipped && !note && told !== words.done.noneChosen;
  return (
    <Notice tone={fine ? "clean" : "suspicious"} live>
      {outcome} {others.map((name) => `${words.done[name](countOf(name))} `)}
      {note ?? (skipped && words.done.skippedHelp)} {entry && <Foreign text={entry} />}
    </Notice>
  );
}

// The frame that the pages of lists share.
import type { ComponentChildren, VNode } from "preact";
import { Tabs } from "../ui/blocks.js";
import { Page } from "../ui/frame.js";
import { useView } from "../ui/view.js";

const TABS = [
  ["/lists", "Allowed and blocked"],
  ["/lists/people", "People"],
  ["/lists/feedback", "Feedback"],
  ["/lists/feeds", "Feeds"],
] as const;

export function ListsPage({ children }: { children: ComponentChildren }): VNode {
  const { pathname } = useView().url;
  return (
    <Page title="Lists">
      <Tabs label="Lists" tabs={TABS.map(([href, text]) => ({ href, text, current: pathname === href }))} />
      {children}
    </Page>
  );
}

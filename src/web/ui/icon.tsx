// The line icons of the pages, drawn on a grid of 24. They decorate: a word always stands beside them.
import type { VNode } from "preact";

const PATHS = {
  alert: "M12 4 2.8 20h18.4zM12 10v4.5M12 17.2v.1",
  back: "m14 6-6 6 6 6",
  ban: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M5.7 5.7l12.6 12.6",
  chart: "M4 4v16h16M9 16v-4M13.5 16V7M18 16v-6",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 7v5l3 2",
  download: "M12 4v11m-4-4 4 4 4-4M5 20h14",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 2.5h5L16 13h5",
  info: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 11v5M12 8v.1",
  key: "M4 15a4 4 0 1 0 8 0 4 4 0 1 0-8 0M11 12l8-8M16 7l3 3",
  list: "M9 6h11M9 12h11M9 18h11M4.5 6v.1M4.5 12v.1M4.5 18v.1",
  mail: "M3 6h18v13H3zM3 7l9 7 9-7",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l5 5",
  send: "M21 3 3 10.5l7.5 3 3 7.5zM10.5 13.5 21 3",
  shield: "M12 3 5 6v6c0 4 3 7.5 7 9 4-1.5 7-5 7-9V6zM9 12l2 2 4-4",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  user: "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4 21c1-8 15-8 16 0",
} as const;
export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

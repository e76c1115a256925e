// Charts as inline SVG that stretches, with labels in HTML so that they stay legible on a phone.
// Sizes are attributes, never styles, which the content security policy forbids.
import type { ComponentChildren, VNode } from "preact";
import type { Tone } from "./blocks.js";
import { useView } from "./view.js";

/** The share of a column's slot that is left empty on each side. */
const COLUMN_GAP = 0.12;
/** One message must show, however tall the other columns are. In percent of the height. */
const SMALLEST_MARK = 0.8;

export interface Bar {
  readonly label: ComponentChildren;
  readonly value: number;
  /** Stands at the end of the label. */
  readonly figure: string;
  readonly tone: Tone;
}

export function Bars({ bars, full }: { bars: readonly Bar[]; full?: number }): VNode {
  const longest = full ?? Math.max(...bars.map((bar) => bar.value));
  return (
    <ul class="bars plain">
      {bars.map(({ label, value, figure, tone }) => (
        <li class={tone}>
          <div class="bar-label">
            <span>{label}</span>
            <span class="figure">{figure}</span>
          </div>
          <svg class="bar" aria-hidden="true">
            <rect
              width={percent(longest > 0 ? Math.max(SMALLEST_MARK, (100 * value) / longest) : 100)}
              height="8"
              rx="4"
            />
          </svg>
        </li>
      ))}
    </ul>
  );
}

interface ColumnsProps {
  /** What the chart says, for those who cannot see it. */
  readonly summary: string;
  /** From the bottom of a column up. */
  readonly series: readonly { name: string; tone: Tone }[];
  readonly columns: readonly { label: string; values: readonly number[] }[];
  readonly axis: readonly string[];
  /** Upright lines, each at a share of the width. */
  readonly markers?: readonly { at: number; tone: Tone }[];
  /** Draws heights by their square root, so that a few risky messages show beside a mountain of clean ones. */
  readonly compress?: boolean;
}

export function Columns({ summary, series, columns, axis, markers = [], compress }: ColumnsProps): VNode {
  const { number } = useView().formats;
  const top = roundUp(Math.max(1, ...columns.map(({ values }) => values.reduce((sum, value) => sum + value, 0))));
  const heightOf = (count: number): number => 100 * (count / top) ** (compress ? 0.5 : 1);
  const slot = 100 / columns.length;
  return (
    <figure class="chart">
      <div class="scale" aria-hidden="true">
        {[top, top / (compress ? 4 : 2), 0].map((count) => (
          <span>{number.format(count)}</span>
        ))}
      </div>
      <svg class="plot" role="img" aria-label={summary}>
        {["0", "50%", "100%"].map((y) => (
          <line x1="0" x2="100%" y1={y} y2={y} />
        ))}
        {columns.map(({ label, values }, index) => {
          let count = 0;
          let height = 0;
          return series.map(({ name, tone }, layer) => {
            const value = values[layer];
            if (!value) return null;
            const below = height;
            count += value;
            height = Math.max(below + SMALLEST_MARK, heightOf(count));
            return (
              <rect
                class={tone}
                x={percent((index + COLUMN_GAP) * slot)}
                width={percent(slot * (1 - 2 * COLUMN_GAP))}
                y={percent(100 - height)}
                height={percent(height - below)}
              >
                <title>{`${label}: ${number.format(value)} ${name.toLowerCase()}`}</title>
              </rect>
            );
          });
        })}
        {markers.map(({ at, tone }) => (
          <line class={`marker ${tone}`} x1={percent(100 * at)} x2={percent(100 * at)} y1="0" y2="100%" />
        ))}
      </svg>
      <div class="axis" aria-hidden="true">
        {axis.map((label) => (
          <span>{label}</span>
        ))}
      </div>
      <figcaption class="legend">
        {series.map(({ name, tone }) => (
          <span class={`key ${tone}`}>{name}</span>
        ))}
      </figcaption>
    </figure>
  );
}

function percent(share: number): string {
  return `${share.toFixed(2)}%`;
}

/** A round top for the scale, of which a half and a quarter are whole numbers. */
function roundUp(count: number): number {
  const step = 4 * 10 ** Math.max(0, Math.floor(Math.log10(count / 8)));
  return Math.ceil(count / step) * step;
}

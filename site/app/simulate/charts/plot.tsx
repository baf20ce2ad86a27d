import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { formatNumber } from "../../../strings/format.ts";
import { formatElapsedTime, formatRate, toCssPercentage } from "./format.ts";
import { countFrames, getFrameX, getTimeTicks, type Timeline } from "./geometry.ts";
import "./charts.css";

/** The index of the frame that the user points at. Charts that share a cursor highlight the same frame. */
export type Cursor = Signal<number | undefined>;

/** Scales paths that are drawn in the unit square to fill the plot area. */
export function UnitSquare({ children }: { children: ComponentChildren }) {
  return (
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      {children}
    </svg>
  );
}

/** Fills `path`, which is in the unit square, with stripes. They are drawn in pixels, so that they are not distorted. */
export function Hatch({ path, class: className }: { path: string; class: string }) {
  const id = useId();
  return (
    <svg class={className} aria-hidden="true">
      <pattern id={`${id}-stripes`} width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect width="1.5" height="6" />
      </pattern>
      <clipPath id={`${id}-shape`} clipPathUnits="objectBoundingBox">
        <path d={path} />
      </clipPath>
      <rect width="100%" height="100%" style={{ fill: `url(#${id}-stripes)`, clipPath: `url(#${id}-shape)` }} />
    </svg>
  );
}

const compactFormat = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export function ValueAxis({ axisMax }: { axisMax: number }) {
  return (
    <div class="plot-value-axis">
      {[axisMax, axisMax / 2, 0].map((value) => (
        <span key={value}>{axisMax >= 100_000 ? compactFormat.format(value) : formatNumber(value, 2)}</span>
      ))}
    </div>
  );
}

interface ScrubberProps {
  timeline: Timeline;
  cursor: Cursor;
  label: string;
  /** Returns the values in `frame` as text. */
  describeFrame(frame: number): string;
  /** Gives that text to screen readers only, for a chart that displays the values itself. */
  hideTooltip?: boolean;
}

/** An invisible slider over the plot, which makes it readable by keyboard, by touch and with a screen reader. */
function Scrubber({ timeline, cursor, label, describeFrame, hideTooltip }: ScrubberProps) {
  const lastFrame = countFrames(timeline) - 1;
  const frame = Math.min(cursor.value ?? lastFrame, lastFrame);
  const x = getFrameX(timeline, frame + 0.5);
  const valueText = `${formatElapsedTime(frame * timeline.frameSeconds)} ${describeFrame(frame)}`;
  const setCursor = (nextFrame?: number) => {
    cursor.value = nextFrame;
  };
  return (
    <>
      {cursor.value !== undefined && (
        <div class="plot-cursor" style={{ left: toCssPercentage(x) }} aria-hidden="true">
          {!hideTooltip && <span style={{ translate: toCssPercentage(-x) }}>{valueText}</span>}
        </div>
      )}
      <input
        type="range"
        class="plot-scrubber"
        max={lastFrame}
        value={frame}
        aria-label={label}
        aria-valuetext={valueText}
        onInput={(event) => setCursor(event.currentTarget.valueAsNumber)}
        onPointerMove={({ offsetX, currentTarget }) =>
          setCursor(
            Math.max(0, Math.min(lastFrame, Math.floor((offsetX / currentTarget.offsetWidth) * (lastFrame + 1)))),
          )
        }
        onPointerLeave={(event) => {
          if (event.pointerType === "mouse") setCursor();
        }}
        onBlur={() => setCursor()}
      />
    </>
  );
}

interface PlotProps extends ScrubberProps {
  height: number;
  caption: ComponentChildren;
  left: ComponentChildren;
  right?: ComponentChildren;
  children: ComponentChildren;
}

/** The layout that all charts share, so that their time axes align. */
export function Plot({ height, caption, left, right, children, ...scrubber }: PlotProps) {
  const { seconds } = scrubber.timeline;
  return (
    <figure class="plot" style={{ gridTemplateRows: `auto ${height}px auto` }}>
      <figcaption>{caption}</figcaption>
      <div aria-hidden="true">{left}</div>
      <div class="plot-area">
        {children}
        <Scrubber {...scrubber} />
      </div>
      <div aria-hidden="true">{right}</div>
      <div class="plot-time-axis" aria-hidden="true">
        {getTimeTicks(seconds).map((second) => (
          <span key={second} style={{ left: toCssPercentage(second / seconds) }}>
            {formatElapsedTime(second)}
          </span>
        ))}
      </div>
    </figure>
  );
}

interface LegendProps {
  title: string;
  entries: { swatch: string; label: string; series?: number[] }[];
}

export function Legend({ title, entries }: LegendProps) {
  return (
    <>
      <strong>{title}</strong>
      {entries.map(({ swatch, label }) => (
        <span key={label} class="legend-entry">
          <i class={swatch} />
          {label}
        </span>
      ))}
    </>
  );
}

export function formatFrameValues(entries: LegendProps["entries"], frame: number): string {
  return entries.map(({ label, series }) => `${label} ${formatRate(series?.[frame] ?? 0)}`).join(", ");
}

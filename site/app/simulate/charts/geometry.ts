import type { Series, SimulationReport } from "../../../../jsbridge/contract/index.ts";

/** The time axis of a chart. Paths are drawn in a unit square that the plot scales: x is time, and y = 0 is the top. */
export type Timeline = Pick<SimulationReport, "seconds" | "frameSeconds">;

export const countFrames = ({ seconds, frameSeconds }: Timeline) => Math.ceil(seconds / frameSeconds);

export const roundCoordinate = (coordinate: number) => Number(coordinate.toFixed(4));

/** Returns the x coordinate at which `frame` starts. */
export const getFrameX = ({ seconds, frameSeconds }: Timeline, frame: number) =>
  roundCoordinate(Math.min(1, (frame * frameSeconds) / seconds));

/** Returns evenly spaced round times that divide `seconds` into at most six intervals. */
export function getTimeTicks(seconds: number): number[] {
  const step =
    [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200].find((candidate) => seconds <= candidate * 6) ?? 14_400;
  return Array.from({ length: Math.floor(seconds / step) + 1 }, (_, index) => index * step);
}

/** Returns the smallest round number that is at least `value`, with a tolerance of 0.2%. */
export function roundAxisMax(value: number): number {
  if (!(value > 0)) return 1;
  const power = 10 ** Math.floor(Math.log10(value));
  return ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((candidate) => candidate * power * 1.002 >= value) ?? 10) * power;
}

export function sumSeries(seriesList: Series[]): Series {
  return (seriesList[0] ?? []).map((_, frame) => seriesList.reduce((sum, series) => sum + (series[frame] ?? 0), 0));
}

/** Returns the SVG path of a step line, which is constant within each frame. `axisMax` is the value at y = 0. */
export function buildStepLine(timeline: Timeline, series: Series, axisMax: number): string {
  const getY = (value: number) => roundCoordinate(1 - Math.min(1, value / axisMax));
  return series
    .map((value, frame) => `${frame === 0 ? "M0 " : "V"}${getY(value)}H${getFrameX(timeline, frame + 1)}`)
    .join("");
}

export const buildStepArea = (timeline: Timeline, series: Series, axisMax: number) =>
  `${buildStepLine(timeline, series, axisMax)}V1H0Z`;

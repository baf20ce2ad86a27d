import { formatNumber } from "../../../strings/format.ts";

/** Formats `part / whole` as a percentage. It shows 0% and 100% only when they are exact. */
export function formatPercentage(part: number, whole: number): string {
  const percent = whole > 0 ? (part / whole) * 100 : 0;
  if (percent > 0 && percent < 0.1) return "<0.1%";
  if (percent < 100 && percent > 99.9) return ">99.9%";
  return `${formatNumber(percent)}%`;
}

/** Formats a time in seconds as "2:05", or as "1:02:05" from one hour on. */
export function formatElapsedTime(second: number): string {
  const text = new Date(second * 1000).toISOString().slice(11, 19);
  const hours = Math.floor(second / 3600);
  return hours > 0 ? `${hours}${text.slice(2)}` : text.slice(3).replace(/^0/, "");
}

export const formatRate = (value: number) => formatNumber(value, value < 10 ? 2 : 0);

export const toCssPercentage = (fraction: number) => `${Number((fraction * 100).toFixed(4))}%`;

import type { UrlTarget } from "../session/connection.ts";
import { formatRoute, parseRoute } from "../state/route.ts";

const PARAMETERS = ["share", "attach"] as const;

/** Parses `location.hash`, accepting a share link with a screen (`#/design?share=…`) or without (`#share=…`). */
function parseCurrentRoute() {
  return parseRoute(location.hash.replace(/^#(?=share=)/, "#/explore?"));
}

export function readUrlTarget(): UrlTarget | undefined {
  const { params } = parseCurrentRoute();
  const parameter = PARAMETERS.find((name) => params.has(name));
  return parameter && { parameter, value: params.get(parameter) ?? "" };
}

export function isSameTarget(left?: UrlTarget, right?: UrlTarget): boolean {
  return left?.parameter === right?.parameter && left?.value === right?.value;
}

/** Writes `target` to the URL, or removes the old one, so that a reload on any screen reopens the same database. */
export function writeUrlTarget(target?: UrlTarget): void {
  if (isSameTarget(target, readUrlTarget())) return;
  const { screen, path, params } = parseCurrentRoute();
  for (const name of PARAMETERS) params.delete(name);
  if (target) params.set(target.parameter, target.value);
  history.replaceState(null, "", formatRoute(screen, path, Object.fromEntries(params)));
}

import { signal } from "@preact/signals";

export const screens = ["explore", "design", "simulate", "learn"] as const;
export type Screen = (typeof screens)[number] | "embed";

/**
 * The parsed URL fragment, `#/screen/path?name=value`. Share links and sandbox ids go in `params`, because browsers
 * do not send the fragment to the server.
 */
export interface Route {
  screen: Screen;
  path: string;
  params: URLSearchParams;
}

export function parseRoute(fragment: string): Route {
  const [, name, path = "", query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  const screen = [...screens, "embed" as const].find((candidate) => candidate === name) ?? "explore";
  return { screen, path, params: new URLSearchParams(query) };
}

export function formatRoute(screen: Screen, path = "", params: Record<string, string> = {}): string {
  const query = String(new URLSearchParams(params));
  return `#/${screen}${path && `/${path}`}${query && `?${query}`}`;
}

export const route = signal(parseRoute(""));

export function navigate(screen: Screen, path?: string, params?: Record<string, string>): void {
  location.hash = formatRoute(screen, path, params);
  route.value = parseRoute(location.hash);
}

/** Keeps `route` synchronized with `location.hash`. */
export function watchRoute(): void {
  route.value = parseRoute(location.hash);
  addEventListener("hashchange", () => {
    route.value = parseRoute(location.hash);
  });
}

import { expect, test } from "vitest";
import { formatRoute, parseRoute } from "./route.ts";

test.each([
  ["", "explore", ""],
  ["#/design", "design", ""],
  ["#/learn/hot-keys?x=1", "learn", "hot-keys"],
  ["#share=1.abc", "explore", ""],
  ["#/nowhere", "explore", ""],
])("%j opens %s", (fragment, screen, path) => {
  expect(parseRoute(fragment)).toMatchObject({ screen, path });
});

test("a parameter with reserved characters round-trips through the fragment", () => {
  const value = "/sandboxes/a?b=c&d#e";
  expect(parseRoute(formatRoute("explore", "", { attach: value })).params.get("attach")).toBe(value);
});

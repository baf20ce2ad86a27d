import { expect, test } from "vitest";
import { truncateText } from "./truncate.ts";

test.each([
  ["abc", "abc"],
  ["abcd", "abc…"],
  ["a😀b", "a😀…"],
  ["ab😀", "ab…"],
])("%s truncated to three UTF-16 units is %s", (text, expected) => {
  expect(truncateText(text, 3)).toBe(expected);
});

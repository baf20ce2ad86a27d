import { expect, test } from "vitest";
import { acceptsBrotli } from "./accept-encoding.ts";

test.each([
  ["gzip, deflate, br, zstd", true],
  ["BR", true],
  ["gzip;q=1.0, br;q=0.05", true],
  ["gzip, br;q=0", false],
  ["br; q=0.000, gzip", false],
  ["gzip, deflate", false],
  [undefined, false],
])("Accept-Encoding %j accepts Brotli: %s", (header, expected) => {
  expect(acceptsBrotli(header)).toBe(expected);
});

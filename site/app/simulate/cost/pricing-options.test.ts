import { expect, test } from "vitest";
import { formatDollars, formatPrice } from "../../../strings/format-dollars.ts";
import { parsePricingOptions, withRegion } from "./pricing-options.ts";

const prices = { millionReads: 1, millionWrites: 2, readUnitHour: 3, writeUnitHour: 4, gigabyteMonth: 5 };
const stored = {
  region: "ap-northeast-1",
  freeTier: true,
  peakRatio: 2.5,
  prices: { asOf: "2027-01-02", standard: prices, infrequentAccess: prices },
};

test("stored pricing options are parsed unchanged", () => {
  expect(parsePricingOptions(JSON.stringify(stored))).toEqual(stored);
});

test.each([undefined, "", "null", "[", '{"region":"mars","peakRatio":0,"prices":{"asOf":"x","standard":null}}'])(
  "invalid pricing options %j give the defaults",
  (text) => {
    expect(parsePricingOptions(text)).toEqual({ region: "us-east-1", freeTier: false, peakRatio: 1 });
  },
);

test("each Region keeps its edited prices, also after they are stored", () => {
  const inVirginia = parsePricingOptions(JSON.stringify(withRegion(stored, "us-east-1")));
  expect(inVirginia.prices).toBeUndefined();
  const virginiaPrices = { ...stored.prices, asOf: "2027-02-03" };
  const inTokyo = withRegion({ ...inVirginia, prices: virginiaPrices }, "ap-northeast-1");
  expect(inTokyo.prices).toEqual(stored.prices);
  expect(withRegion(inTokyo, "us-east-1").prices).toEqual(virginiaPrices);
});

test("small amounts are not formatted as zero", () => {
  expect([0, -1e-15, 0.001, 0.5, 1234.5].map(formatDollars)).toEqual(["$0", "$0", "<$0.01", "$0.50", "$1,235"]);
  expect([0.0000256, 3.75].map(formatPrice)).toEqual(["$0.0000256", "$3.75"]);
});

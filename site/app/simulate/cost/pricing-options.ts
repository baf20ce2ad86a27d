import { computed, signal } from "@preact/signals";
import type { CostRequest, PriceList, Prices, Region } from "../../../../jsbridge/contract/index.ts";
import { readPreference, writePreference } from "../../state/preferences.ts";

export type PricingOptions = Required<Pick<CostRequest, "region" | "freeTier" | "peakRatio">> &
  Pick<CostRequest, "prices"> & {
    /** The edited prices of the Regions that are not selected. Those of `region` are in `prices`. */
    otherPrices?: Partial<Record<Region, PriceList>>;
  };

export const PRICE_NAMES = ["millionReads", "millionWrites", "readUnitHour", "writeUnitHour", "gigabyteMonth"] as const;
export const MAX_PEAK_RATIO = 1000;
export const MAX_PRICE = 1_000_000;

const isInRange = (value: unknown, min: number, max: number) =>
  typeof value === "number" && value >= min && value <= max;

function isPriceList(list?: Partial<PriceList>): list is PriceList {
  const hasAllPrices = (prices?: Prices) => PRICE_NAMES.every((name) => isInRange(prices?.[name], 0, MAX_PRICE));
  return typeof list?.asOf === "string" && hasAllPrices(list.standard) && hasAllPrices(list.infrequentAccess);
}

/** Parses stored options from JSON `text`. A missing or invalid member gets its default. */
export function parsePricingOptions(text = "{}"): PricingOptions {
  let stored: Partial<PricingOptions> | null = null;
  try {
    stored = JSON.parse(text);
  } catch {
    // Invalid JSON gives the defaults for all members.
  }
  const otherPrices = Object.entries(stored?.otherPrices ?? {}).filter(([, prices]) => isPriceList(prices));
  return {
    region: stored?.region === "ap-northeast-1" ? stored.region : "us-east-1",
    freeTier: stored?.freeTier === true,
    peakRatio: isInRange(stored?.peakRatio, 1, MAX_PEAK_RATIO) ? Number(stored?.peakRatio) : 1,
    ...(isPriceList(stored?.prices) && { prices: stored?.prices }),
    ...(otherPrices.length > 0 && { otherPrices: Object.fromEntries(otherPrices) }),
  };
}

/** Returns `options` with `region` selected. Each Region keeps its own edited prices. */
export function withRegion(options: PricingOptions, region: Region): PricingOptions {
  const pricesByRegion: PricingOptions["otherPrices"] = { ...options.otherPrices, [options.region]: options.prices };
  const { [region]: prices, ...otherPrices } = pricesByRegion;
  return { ...options, region, prices, otherPrices };
}

/** The user's pricing options, which apply to every workspace. */
export const pricingOptions = signal(parsePricingOptions(readPreference("cost-terms")));

/** The members of `pricingOptions` that the engine's `cost` method takes. */
export const costOptions = computed(() => {
  const { otherPrices, ...options } = pricingOptions.value;
  return options;
});

export function updatePricingOptions(changes: Partial<PricingOptions>): void {
  pricingOptions.value = { ...pricingOptions.value, ...changes };
  writePreference("cost-terms", JSON.stringify(pricingOptions.value));
}

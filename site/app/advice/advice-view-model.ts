import type { Advice, IndexOutline, MaintenanceCost, Proof } from "../../../jsbridge/contract/index.ts";
import type { AdviceStrings } from "../../strings/advice.ts";
import { formatBytes, formatNumber } from "../../strings/format.ts";

export interface Bar {
  label: string;
  amount: number;
  valueText: string;
  wasteful?: boolean;
}

/** The localized content of an advice card, in display order. */
export interface AdviceViewModel {
  title: string;
  lead?: string;
  bars: Bar[];
  /** The cost or risk of applying the advice. Only this precedes the button, because the pane may have little height. */
  caveat?: string;
  action?: string;
  /** Labelled lines of key values or definitions. */
  facts?: [string, string][];
  notes: (string | false | undefined)[];
}

const joinNames = (names: string[]) => names.join(", ");

/** Returns bars for the cost before and after, with a lead sentence if they cover more than the page in the pane. */
function buildComparison(
  { before, after, beforeCut, afterCut }: Proof,
  t: AdviceStrings,
): Pick<AdviceViewModel, "lead" | "bars"> {
  const sameMethod = before.method === after.method;
  const sameCost = before.units === after.units;
  const bars = [before, after].map(({ method, units }, index) => ({
    label: sameMethod ? (index ? t.after : t.now) : t.method[method],
    amount: units,
    valueText: `${beforeCut && !afterCut && !index ? "> " : ""}${formatNumber(units)} RCU`,
    wasteful: !index && !sameCost,
  }));
  if (beforeCut) return { bars, lead: (afterCut ? t.rewriteTruncated : t.originalTruncated)(before.itemsRead) };
  return { bars, lead: before.pages > 1 ? t.allPages(before.pages) : undefined };
}

function describeEqualCost({ before, after }: Proof, t: AdviceStrings) {
  return before.units === after.units && t.sameCostToday;
}

function describeStorageChange({ extraBytes }: MaintenanceCost, t: AdviceStrings) {
  return extraBytes !== 0 && (extraBytes > 0 ? t.moreStorage : t.lessStorage)(formatBytes(Math.abs(extraBytes)));
}

function describeWriteCost({ writeUnitsBefore, writeUnitsAfter }: MaintenanceCost, t: AdviceStrings): string {
  return writeUnitsBefore > 0 ? t.maintenanceCost(writeUnitsBefore, writeUnitsAfter) : "";
}

function describeIndexOutline(
  { partitionKey, sortKey, projection, nonKeyAttributes }: IndexOutline,
  t: AdviceStrings,
): string {
  return `${t.keySchema(joinNames(partitionKey), joinNames(sortKey))} · ${t.projects[projection](joinNames(nonKeyAttributes))}`;
}

export function buildAdviceViewModel(advice: Advice, t: AdviceStrings): AdviceViewModel {
  const { index } = advice;
  switch (advice.kind) {
    case "rewrite": {
      const { proof, rewrite } = advice;
      const method = t.method[proof.after.method];
      const assumed = joinNames(rewrite.assumes);
      const count = proof.beforeCut ? undefined : proof.after.itemsReturned;
      return {
        title: assumed
          ? t.conditionalTitle(index, assumed)
          : t.rewriteTitle(method, index, count, proof.after.units < proof.before.units),
        ...buildComparison(proof, t),
        caveat: [assumed && t.assumes(index, assumed), rewrite.reordered && t.reordered].filter(Boolean).join(" "),
        notes: [describeEqualCost(proof, t)],
        action: t.rewriteAs(method, index),
      };
    }
    case "new-index": {
      const { proof, outline } = advice;
      return {
        title: t.newIndexTitle(joinNames([...outline.partitionKey, ...outline.sortKey])),
        ...buildComparison(proof, t),
        facts: [[index, describeIndexOutline(outline, t)]],
        caveat: describeWriteCost(advice.upkeep, t),
        notes: [
          describeStorageChange(advice.upkeep, t),
          advice.rewrite.reordered && t.reordered,
          describeEqualCost(proof, t),
        ],
        action: t.addIndex(index),
      };
    }
    case "projection":
      return {
        title: t.projectionTitle(index),
        ...buildComparison(advice.proof, t),
        facts: [[index, describeIndexOutline(advice.outline, t)]],
        caveat: describeWriteCost(advice.upkeep, t),
        notes: [t.migration, describeStorageChange(advice.upkeep, t), describeEqualCost(advice.proof, t)],
        action: t.rebuild,
      };
    case "unused-index": {
      const { writeUnitsBefore, writeUnitsAfter } = advice.upkeep;
      const createBar = (label: string, amount: number) => ({
        label,
        amount,
        valueText: `${formatNumber(amount)} WCU`,
      });
      const measured = writeUnitsBefore > 0;
      return {
        title: t.unusedTitle(index),
        lead: measured ? t.unused : undefined,
        bars: measured
          ? [{ ...createBar(t.with, writeUnitsBefore), wasteful: true }, createBar(t.without, writeUnitsAfter)]
          : [],
        notes: [describeStorageChange(advice.upkeep, t), "rebuild" in advice.change && t.migration],
        action: t.removeIndex(index),
      };
    }
    case "few-keys":
    case "skewed-key": {
      const { keys, items, topKey, topItems, writeCeiling } = advice.spread;
      const sourceName = index || advice.table;
      const createBar = (label: string, amount: number) => ({ label, amount, valueText: formatNumber(amount) });
      return {
        title:
          advice.kind === "few-keys"
            ? t.fewKeysTitle(sourceName, keys)
            : t.skewedTitle(sourceName, (100 * topItems) / items),
        bars: [createBar(t.allItems, items), { ...createBar(joinNames(topKey), topItems), wasteful: true }],
        notes: [t.throughputLimit(writeCeiling), t.shard(topKey.at(-1)?.slice(0, 40) ?? "")],
      };
    }
    case "unpadded": {
      const { attribute, stored, padded } = advice.misorder;
      return {
        title: t.unpaddedTitle(attribute),
        bars: [],
        facts: [
          [t.now, stored.join(` ${t.comesBefore} `)],
          [t.padded, padded.join(` ${t.comesBefore} `)],
        ],
        notes: [t.unpadded],
      };
    }
  }
}

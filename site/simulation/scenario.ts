import type {
  Call,
  CreateTableRequest,
  DesignOverrides,
  Pattern,
  SavedScenario,
  ScenarioLoad,
  Workload,
} from "../../jsbridge/contract/index.ts";
import { listSteps, serializeRequests } from "../../jsbridge/design/index.ts";
import type { WorkspaceTable } from "../../jsbridge/files/index.ts";
import { createDesignOverrides } from "./design-overrides.ts";

/** The input of the Simulate screen. */
export interface Scenario extends SavedScenario {
  /** The table of a built-in example, which does not use the workspace's tables. It is not saved. */
  example?: WorkspaceTable;
}

const DEFAULT_SECONDS = 30 * 60;

export const DESIGN_LETTERS = ["A", "B"];

/** A put writes a new item each time, so it needs a new sort key. Any other request keeps the one that it specifies. */
const isPut = ({ operation }: Call) => operation === "PutItem" || operation === "BatchWriteItem";

export function createLoad(name: string, { operation, request }: Call, perSecond: number): ScenarioLoad {
  const sort = isPut({ operation, request }) ? "scattered" : "same";
  return { name, operation, request, perSecond, keys: { kind: "uniform", sort } };
}

/** Returns the members of a load that follow its pattern. */
function getRequests({ operation, request, parameters, shards, nextSteps, setup, productionItems }: Pattern) {
  return { operation, request, parameters, shards, nextSteps, setup, productionItems };
}

export function createPatternLoad(pattern: Pattern): ScenarioLoad {
  const load = createLoad(pattern.name, listSteps(pattern).find(isPut) ?? pattern, pattern.perSecond);
  return { ...load, ...getRequests(pattern) };
}

/**
 * Returns `loads` updated for a change of the access patterns from `before` to `after`. A load is matched to a pattern
 * by name. It keeps the user's settings, except that its rate follows the pattern's if that has changed.
 */
export function syncLoadsWithPatterns(
  loads: ScenarioLoad[],
  before: NonNullable<SavedScenario["patterns"]>,
  after: Pattern[],
): ScenarioLoad[] {
  const findPattern = <Named extends { name: string }>(patterns: Named[], name: string) =>
    patterns.find((pattern) => pattern.name === name);
  const updated = loads.flatMap((load) => {
    const oldPattern = findPattern(before, load.name);
    const newPattern = findPattern(after, load.name);
    if (!newPattern) return oldPattern ? [] : [load];
    return [
      {
        ...load,
        ...getRequests(newPattern),
        perSecond: oldPattern?.perSecond === newPattern.perSecond ? load.perSecond : newPattern.perSecond,
      },
    ];
  });
  const added = after.filter(({ name }) => !findPattern(before, name) && !loads.some((load) => load.name === name));
  return [...updated, ...added.map(createPatternLoad)];
}

/** Returns `overrides` without those that refer to a table or a GSI that is not in `definitions`. */
function dropStaleOverrides(
  overrides: DesignOverrides,
  definitions: CreateTableRequest[],
  defaultTable: string,
): DesignOverrides {
  const definition = definitions.find(({ TableName }) => TableName === overrides.table);
  if (!definition) return createDesignOverrides(defaultTable);
  const hasIndex = definition.GlobalSecondaryIndexes?.some(({ IndexName }) => IndexName === overrides.shardedIndex);
  return overrides.shardedIndex && !hasIndex ? { ...overrides, shards: 1, shardedIndex: "" } : overrides;
}

/**
 * Returns the scenario for the workspace's tables: `saved`, or the default, updated for the current `patterns` and
 * table `definitions`. A design whose table does not exist becomes an unchanged design of `defaultTable`.
 */
export function buildWorkspaceScenario(
  saved: SavedScenario | undefined,
  patterns: Pattern[],
  definitions: CreateTableRequest[],
  defaultTable: string,
): Scenario {
  const designs = saved?.designs ?? [createDesignOverrides(defaultTable)];
  return {
    loads: syncLoadsWithPatterns(saved?.loads ?? [], saved?.patterns ?? [], patterns),
    seconds: saved?.seconds ?? DEFAULT_SECONDS,
    designs: designs.map((overrides) => dropStaleOverrides(overrides, definitions, defaultTable)),
    patterns: patterns.map(({ name, perSecond }) => ({ name, perSecond })),
  };
}

/**
 * Removes one of the two designs. The loads that only it received are kept, and are assigned to the absent second
 * design, so they do not affect the remaining one and are sent again in the next comparison.
 */
export function removeDesign(scenario: Scenario, designIndex: number): Scenario {
  const loads = scenario.loads.map((load) =>
    load.onlyDesignIndex === undefined
      ? load
      : { ...load, onlyDesignIndex: load.onlyDesignIndex === designIndex ? 1 : 0 },
  );
  return { ...scenario, loads, designs: scenario.designs.toSpliced(designIndex, 1) };
}

/** Builds the engine's workload for the design at `designIndex`. */
export function buildWorkload(
  scenario: Scenario,
  designIndex: number,
  productionItemCounts: Record<string, number>,
): Workload {
  const overrides = scenario.designs[designIndex] as DesignOverrides;
  const { table, shardedIndex, shards, billing, targetPercent, maximum } = overrides;
  return {
    loads: scenario.loads
      .filter(({ onlyDesignIndex = designIndex }) => onlyDesignIndex === designIndex)
      .map(({ onlyDesignIndex, ...load }) => serializeRequests(load)),
    seconds: scenario.seconds,
    productionItemCounts,
    shards: [{ table, index: shardedIndex || null, count: shards }],
    ...(billing === "auto-scaled" && { autoScaling: { tables: [table], target: targetPercent / 100, maximum } }),
  };
}

import type { Body } from "./common/values.ts";
import type { DesignRequirements, Entity, Load, Pattern, PatternStep } from "./generated/index.ts";

/** What a user says about a database beyond its tables and items. It is stored, undone and shared with them. */
export interface Design {
  entities: Entity[];
  patterns: Pattern[];
  /** How many items each table would hold in production, for estimates. */
  productionItemCounts: Record<string, number>;
  /** The edited scenarios of the Simulate screen, by name: "workspace" for the database's tables, or an example's. */
  scenarios?: Record<string, SavedScenario>;
  /** What each applied proposal was derived from, by its table's name, so that it can be revised. */
  requirements?: Record<string, DesignRequirements>;
}

/** Loads to run for `seconds` of simulated time, against one design or two. */
export interface SavedScenario {
  loads: ScenarioLoad[];
  seconds: number;
  designs: DesignOverrides[];
  /** The access patterns when the scenario was saved. Later changes to the patterns are applied to `loads`. */
  patterns?: Pick<Pattern, "name" | "perSecond">[];
  /** The production size of an example's table. */
  productionItemCount?: number;
}

export interface ScenarioLoad extends Omit<Load, "request" | "nextSteps" | "setup"> {
  request: Body;
  nextSteps?: PatternStep[];
  setup?: Pattern["setup"];
  /** The index of the only design that receives this load. By default both do. If that design is absent, none does. */
  onlyDesignIndex?: number;
}

/** A design to simulate, expressed as changes to one table of the current database. */
export interface DesignOverrides {
  table: string;
  billing: "current" | "on-demand" | "fixed" | "auto-scaled";
  /** The provisioned capacity of the table and of each GSI. For auto scaling it is the initial and minimum capacity. */
  read: number;
  write: number;
  indexRead: number;
  indexWrite: number;
  targetPercent: number;
  maximum: number;
  /** The warm throughput of the table and of each GSI, in on-demand mode. With 0, the default, each keeps its own. */
  warmRead?: number;
  warmWrite?: number;
  /** "added" adds an LSI that contains no items, to show the effect of having an LSI at all. */
  localIndexes: "current" | "none" | "added";
  shards: number;
  /** The GSI whose key is sharded, or "" for the table's. */
  shardedIndex: string;
  /** The size at which a partition splits. 0 keeps the database's limit. */
  partitionMegabytes: number;
}

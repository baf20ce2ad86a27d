/** The design document: the entities, patterns, production item counts and scenarios that are stored with a database. */

import type { Database, Step } from "../client/index.ts";
import type { Body, Call, Design, PatternStep, SavedScenario } from "../contract/index.ts";
import { isRecord } from "../values/index.ts";
import { exceedsParameterLimit, MAX_PARAMETER_CHARACTERS } from "./parameters.ts";

const DESIGN_DOCUMENT = "design";

/** The name of the scenario for the database's own tables. The other scenarios are examples with their own table. */
export const WORKSPACE_SCENARIO = "workspace";

/** Matches the table name in a PartiQL statement. The first alternative consumes string literals to skip them. */
const STATEMENT_TABLE = /'[^']*'|\b(FROM|INTO|UPDATE)(\s+)(?:"([^"]*)"|(\w+))/gi;

export function createEmptyDesign(): Design {
  return { entities: [], patterns: [], productionItemCounts: {} };
}

/** Returns the design stored in `db`, or an empty one if there is none. */
export async function readDesign(db: Database): Promise<Design> {
  const text = await db.ask("document", { name: DESIGN_DOCUMENT });
  return { ...createEmptyDesign(), ...(text && JSON.parse(text)) };
}

/**
 * Returns the step for `db.apply` that replaces the stored design with `design`. Throws a RangeError if the design's
 * parameters exceed their limit, since its workspace file would not open.
 */
export function createDesignStep(design: Design): Step {
  if (exceedsParameterLimit(design.patterns)) {
    throw new RangeError(
      `The parameters of the access patterns would fill more than ${MAX_PARAMETER_CHARACTERS} characters. Shorten their values.`,
    );
  }
  return { document: DESIGN_DOCUMENT, text: JSON.stringify(design) };
}

/** Returns `design` with the result of `change` as its workspace scenario, if it has one. */
function mapWorkspaceScenario(design: Design, change: (scenario: SavedScenario) => SavedScenario): Design {
  const scenario = design.scenarios?.[WORKSPACE_SCENARIO];
  return scenario ? { ...design, scenarios: { ...design.scenarios, [WORKSPACE_SCENARIO]: change(scenario) } } : design;
}

/** Returns `design` with the load of the pattern `oldName` renamed, unless another load is already called `newName`. */
export function renamePatternInScenarios(design: Design, oldName: string, newName: string): Design {
  const renameElement = <Named extends { name: string }>(element: Named) =>
    element.name === oldName ? { ...element, name: newName } : element;
  return mapWorkspaceScenario(design, (scenario) =>
    scenario.loads.some(({ name }) => name === newName)
      ? scenario
      : { ...scenario, loads: scenario.loads.map(renameElement), patterns: scenario.patterns?.map(renameElement) },
  );
}

/** Returns a copy of `design` in which every reference to the table `oldName` refers to `newName`. */
export function renameTableInDesign(design: Design, oldName: string, newName: string): Design {
  const renameTable = (name: string) => (name === oldName ? newName : name);
  const renameKeys = <Value>(byTable: Record<string, Value>) =>
    Object.fromEntries(Object.entries(byTable).map(([name, value]) => [renameTable(name), value]));

  function renameInMember(value: unknown, member: string): unknown {
    if (typeof value === "string" && member === "TableName") return renameTable(value);
    if (typeof value === "string" && member === "Statement") {
      return value.replace(STATEMENT_TABLE, (match, keyword, space, quotedName, bareName) =>
        (quotedName ?? bareName) === oldName ? `${keyword}${space}"${newName}"` : match,
      );
    }
    if (Array.isArray(value)) return value.map((element) => renameInMember(element, member));
    if (!isRecord(value)) return value;
    if (member === "RequestItems") return renameKeys(value);
    return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, renameInMember(child, name)]));
  }

  const renameInRequest = <Owner extends { request: Body; nextSteps?: PatternStep[]; setup?: Call[] }>(
    owner: Owner,
  ): Owner => ({
    ...owner,
    request: renameInMember(owner.request, "") as Body,
    ...(owner.nextSteps && { nextSteps: owner.nextSteps.map(renameInRequest) }),
    ...(owner.setup && { setup: owner.setup.map(renameInRequest) }),
  });

  return {
    ...mapWorkspaceScenario(design, (scenario) => ({
      ...scenario,
      loads: scenario.loads.map(renameInRequest),
      designs: scenario.designs.map((overrides) => ({ ...overrides, table: renameTable(overrides.table) })),
    })),
    entities: design.entities.map((entity) => ({ ...entity, table: renameTable(entity.table) })),
    patterns: design.patterns.map(renameInRequest),
    productionItemCounts: renameKeys(design.productionItemCounts),
  };
}

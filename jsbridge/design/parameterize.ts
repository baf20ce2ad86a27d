/** Makes a pattern from a request by replacing its values with parameters. */

import type { Database } from "../client/index.ts";
import type { Call, Entity, KeySegment, KeyText, Pattern, TableSummary } from "../contract/index.ts";
import { getKeyNames } from "../values/index.ts";
import { getParameterNames } from "./parameters.ts";
import { RequestValueMapper } from "./request-values.ts";

/** Allocates uniquely named parameters for the values of one request. */
class ParameterAllocator {
  readonly parameters = new Map<string, string>();
  /** Names that the request already has in braces. A parameter with such a name would replace that text. */
  readonly #reservedNames: string[];

  constructor(reservedNames: string[]) {
    this.#reservedNames = reservedNames;
  }

  /** Returns the template of `segments`, such as `USER#{id}`, and allocates its parameters. */
  buildTemplate(segments: KeySegment[]): string {
    return segments.map(({ name, text }) => (name ? `{${this.#allocateParameter(name, text)}}` : text)).join("");
  }

  /** Records `value` and returns its name: `baseName`, with a numeric suffix if that is reserved or has another value. */
  #allocateParameter(baseName: string, value: string): string {
    const isTaken = (name: string) =>
      this.#reservedNames.includes(name) || (this.parameters.get(name) ?? value) !== value;
    let name = baseName;
    for (let suffix = 2; isTaken(name); suffix++) name = `${baseName}${suffix}`;
    this.parameters.set(name, value);
    return name;
  }
}

/**
 * Replaces keys, an item's attributes in `keyNames`, and the values in expressions and statements by parameters. They follow
 * the key templates of `entities` where one matches. Filling the result gives a request equivalent to the original.
 */
export async function parameterizeCall(
  db: Database,
  { operation, request }: Call,
  keyNames: string[],
  entities: Entity[],
): Promise<Pick<Pattern, "operation" | "request" | "parameters">> {
  // The first pass collects the texts for the engine to split, and the second meets them in the same order.
  const keys: KeyText[] = [];
  new RequestValueMapper(keyNames, (attribute, text) => {
    keys.push({ attribute, text });
    return text;
  }).mapRequest(request);
  const segments = (await db.ask("splitKeyTexts", { entities, keys })).values();
  const allocator = new ParameterAllocator(getParameterNames({ operation, request }));
  const mapper = new RequestValueMapper(keyNames, () => allocator.buildTemplate(segments.next().value ?? []));
  const parameterized = mapper.mapRequest(request);
  return { operation, request: parameterized, parameters: Object.fromEntries(allocator.parameters) };
}

/** Like `parameterizeCall`, with the keys and the entities of the table of `call`, or of all `tables` if it has several. */
export function parameterizeForTables(db: Database, call: Call, tables: TableSummary[], entities: Entity[]) {
  const table = tables.find(({ name }) => name === call.request.TableName);
  const keyNames = (table ? [table] : tables).flatMap(({ definition }) => getKeyNames(definition));
  return parameterizeCall(
    db,
    call,
    keyNames,
    entities.filter((entity) => !table || entity.table === table.name),
  );
}

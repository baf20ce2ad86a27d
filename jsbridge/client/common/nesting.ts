/**
 * Exceeds the JSON nesting of any request that the engine accepts. DynamoDB allows 32 levels of attribute values, and
 * each takes two levels of JSON.
 */
export const MAX_JSON_DEPTH = 100;

/**
 * Returns `value`, or a copy in which the objects and arrays below `MAX_JSON_DEPTH` are empty. `JSON.stringify` and
 * `postMessage` overflow the stack on a few thousand levels. The copy can be sent, and is still too deep for the
 * engine, which therefore rejects it with DynamoDB's own error. Throws a TypeError if `value` contains a cycle.
 */
export function truncateNesting<Value>(value: Value, ancestors: unknown[] = []): Value {
  if (!exceedsDepth(value, MAX_JSON_DEPTH - ancestors.length)) return value;
  if (ancestors.includes(value)) throw new TypeError("The request is circular, so it cannot be serialized as JSON.");
  if (ancestors.length === MAX_JSON_DEPTH) return (Array.isArray(value) ? [] : {}) as Value;
  const path = [...ancestors, value];
  if (Array.isArray(value)) return value.map((element) => truncateNesting(element, path)) as Value;
  const entries = Object.entries(value as object).map(([name, member]) => [name, truncateNesting(member, path)]);
  return Object.fromEntries(entries);
}

/** Reports whether `value` has more than `maxDepth` levels of objects and arrays. */
function exceedsDepth(value: unknown, maxDepth: number): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
  if (maxDepth === 0) return true;
  if (Array.isArray(value)) return value.some((element) => exceedsDepth(element, maxDepth - 1));
  for (const name in value) if (exceedsDepth((value as Record<string, unknown>)[name], maxDepth - 1)) return true;
  return false;
}

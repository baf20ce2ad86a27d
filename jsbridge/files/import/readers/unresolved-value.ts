/** An external input of a template that has no value. It propagates to every result that depends on it. */
export class UnresolvedValue {
  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  /** The key of the `parameters` option that supplies the value. */
  get name(): string {
    return this.#name;
  }
}

export function findUnresolved(values: unknown[]): UnresolvedValue | undefined {
  return values.find((value) => value instanceof UnresolvedValue);
}

/** Returns the first UnresolvedValue at any depth of `value`. */
export function findNestedUnresolved(value: unknown): UnresolvedValue | undefined {
  // Values can share subtrees, so a traversal without this set could take exponential time.
  const visited = new Set([value]);
  for (const part of visited) {
    if (part instanceof UnresolvedValue) return part;
    if (typeof part === "object" && part !== null) for (const member of Object.values(part)) visited.add(member);
  }
  return undefined;
}

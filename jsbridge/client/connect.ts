import type { Limits } from "../contract/index.ts";
import type { OpenOptions, Transport } from "./common/transport.ts";
import { openLocal } from "./local/transport.ts";

/** The expected `typeof` of each option. */
type OptionTypes<Options> = Record<keyof Options, "string" | "number" | "boolean" | "object" | "function">;

const OPTION_TYPES: OptionTypes<OpenOptions> = {
  clock: "string",
  startTime: "number",
  seed: "number",
  throttle: "boolean",
  lagMs: "number",
  hold: "boolean",
  tableChangeMs: "number",
  ttlDelayMs: "number",
  ttlClock: "string",
  limits: "object",
  undoBytes: "number",
  storage: "string",
  takeOver: "boolean",
  from: "object",
  endpoint: "string",
  signal: "object",
  onProgress: "function",
};

const LIMIT_TYPES: OptionTypes<Limits> = {
  partitionBytes: "number",
  itemCollectionBytes: "number",
  initialPartitions: "number",
  storedBytes: "number",
  tables: "number",
};

/** Validates `options` and opens a transport: HTTP if `endpoint` is set, otherwise this thread's engine. */
export async function connect({ endpoint, ...options }: OpenOptions = {}): Promise<Transport> {
  validateOpenOptions({ endpoint, ...options });
  if (endpoint === undefined) return openLocal(options);
  const { attachToEndpoint } = await import("./http/transport.ts");
  return attachToEndpoint(endpoint);
}

/** Throws a TypeError for invalid options. A misspelled one could otherwise silently leave the data unsaved. */
export function validateOpenOptions(options: OpenOptions): void {
  validateTypes(options, OPTION_TYPES, "");
  validateTypes(options.limits ?? {}, LIMIT_TYPES, "limits.");
  const sources = [options.endpoint, options.storage, options.from].filter((source) => source !== undefined);
  if (sources.length > 1) throw new TypeError("The options endpoint, storage and from are mutually exclusive.");
}

/** Throws unless `expectedTypes` lists each member of `options` with its type. `prefix` qualifies names in errors. */
function validateTypes(options: object, expectedTypes: Record<string, string>, prefix: string): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(expectedTypes, name)) {
      throw new TypeError(`Unknown option ${prefix}${name}. Valid options: ${Object.keys(expectedTypes).join(", ")}.`);
    }
    if (value !== undefined && typeof value !== expectedTypes[name]) {
      throw new TypeError(`The option ${prefix}${name} must be of type ${expectedTypes[name]}, not ${typeof value}.`);
    }
  }
}

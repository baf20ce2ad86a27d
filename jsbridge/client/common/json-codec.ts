import type { AttributeValue, Body, Call, Item, Trace } from "../../contract/index.ts";
import type { RawReply } from "./engine.ts";
import { deserializeError, parseErrorBody, type SerializedError } from "./errors.ts";
import { MAX_JSON_DEPTH, truncateNesting } from "./nesting.ts";
import { readPackedItems } from "./packed-items.ts";

/** A request with its response or error. A failed request has a trace too, since it may have consumed capacity. */
export type Outcome = Call & { trace: Trace } & (
    | { response: Body; error?: never }
    | { error: SerializedError; response?: never }
  );

type ValueWithBytes =
  | AttributeValue
  | { B: Uint8Array }
  | { BS: (string | Uint8Array)[] }
  | { L: ValueWithBytes[] }
  | { M: Record<string, ValueWithBytes> };

/** A request whose binary values may be bytes as well as base64. */
export type WithBytes<Request> = {
  [Name in keyof Request]: NonNullable<Request[Name]> extends Item ? Record<string, ValueWithBytes> : Request[Name];
};

/** The first bytes of the bodies that start with packed items. See `ResponseWriter` in engine/internal/wire/response.go. */
const PACKED_ITEMS_MARK = "[".charCodeAt(0);
const PACKED_ITEM_MARK = "(".charCodeAt(0);

const decoder = new TextDecoder();

/** Serializes `request` as JSON, with binary values in base64. A replacer is slow, so it is used only when needed. */
export function encodeJson(request: unknown): string {
  if (mayContainBytes(request, MAX_JSON_DEPTH)) return JSON.stringify(truncateNesting(request), replaceBytesWithBase64);
  const json = JSON.stringify(request);
  if (json === undefined) throw new TypeError(`request must be an object, but its type is ${typeof request}.`);
  return json;
}

/** Reports whether `value` contains a typed array, or is nested more than `remainingDepth` levels and so might. */
function mayContainBytes(value: unknown, remainingDepth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (remainingDepth === 0 || ArrayBuffer.isView(value)) return true;
  if (Array.isArray(value)) return value.some((element) => mayContainBytes(element, remainingDepth - 1));
  for (const name in value) if (mayContainBytes((value as Body)[name], remainingDepth - 1)) return true;
  return false;
}

function replaceBytesWithBase64(this: Body, name: string, value: unknown): unknown {
  // JSON.stringify has already called toJSON on a Buffer, so `value` is no longer the typed array.
  const original = this[name];
  if (!ArrayBuffer.isView(original)) return value;
  return toBase64(new Uint8Array(original.buffer, original.byteOffset, original.byteLength));
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** Parses UTF-8 JSON. An empty body, which TagResource and UntagResource return, becomes an empty object. */
export function decodeJson<Value = Body>(json: Uint8Array): Value {
  return JSON.parse(decoder.decode(json) || "{}");
}

/** Returns the parsed body of a successful reply, and throws the error in any other reply. */
export function parseResponse<Response = Body>({ status, body }: Pick<RawReply, "status" | "body">): Response {
  if (status !== 200) throw deserializeError(parseErrorBody(decodeJson(body)));
  return decodeJson(body);
}

/** Like `parseResponse`, for the reply to a DynamoDB request in the format "packed". */
export function parsePackedResponse<Response = Body>(reply: RawReply): Response {
  if (reply.status !== 200) return parseResponse(reply);
  const mark = reply.body[0];
  if (mark !== PACKED_ITEMS_MARK && mark !== PACKED_ITEM_MARK) return decodeMembers(reply.body) as Response;
  const [items, otherMembers] = readPackedItems(reply.body, 1);
  const response = mark === PACKED_ITEMS_MARK ? { Items: items } : { Item: items[0] };
  return Object.assign(response, decodeMembers(otherMembers)) as Response;
}

/** Like `decodeJson` for an object. Most writes return an empty one, which takes a microsecond to decode and parse. */
function decodeMembers(json: Uint8Array): Body {
  return json.length > "{}".length ? decodeJson(json) : {};
}

export function parseOutcome(call: Call, { status, body, trace }: RawReply): Outcome {
  return status === 200
    ? { ...call, trace: decodeJson(trace), response: decodeJson(body) }
    : { ...call, trace: decodeJson(trace), error: parseErrorBody(decodeJson(body)) };
}

/** Copies a reply out of the engine's memory, so that it stays valid after the next engine call. */
export function copyReply({ status, body, trace }: RawReply): RawReply {
  return { status, body: body.slice(), trace: trace.slice() };
}

import type { Body } from "../../contract/index.ts";

/** An error as plain data. `name` is the exception name, such as "ValidationException". */
export interface SerializedError {
  name: string;
  message: string;
  /** The error body's other members, such as `CancellationReasons` or `Item`. */
  details?: Body;
}

/** The names of Dynascope's own errors. DynamoDB's errors keep their exception names. */
export type ErrorName =
  | "DatabaseClosedError"
  | "EngineLoadError"
  | "EngineStoppedError"
  | "EndpointError"
  | "DamagedStoreError"
  | "StorageBusyError"
  | "StorageFullError"
  | "StorageTakenOverError"
  | "StorageUnavailableError"
  | "WorkspaceExistsError"
  | "WorkspaceNotFoundError";

export function createNamedError(name: ErrorName, message: string, cause?: unknown): Error {
  return Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { name });
}

/** Unlike `instanceof` alone, this accepts an Error of another realm. In Jest, every error from Node.js is one. */
function isError(value: unknown): value is Error {
  return value instanceof Error || Object.prototype.toString.call(value) === "[object Error]";
}

export function getErrorMessage(error: unknown): string {
  return isError(error) ? error.message : String(error);
}

/** Converts plain data back to an Error. The members of `details` become members of the error, as in the AWS SDK. */
export function deserializeError({ name, message, details }: SerializedError): Error {
  return Object.assign(new Error(message), details, { name });
}

/** Converts `error` to plain data, because neither JSON nor `postMessage` preserves a custom name or extra members. */
export function serializeError(error: unknown): SerializedError {
  if (!isError(error)) return { name: "Error", message: String(error) };
  const { name, message, cause: _, ...details } = error;
  return addDetails({ name, message }, details);
}

/** DynamoDB sends no message for a request that it cannot parse, so the client supplies this one. */
const INVALID_JSON_MESSAGE = "The request is not a JSON object, or a string in it holds half of a surrogate pair.";

/** Extracts the exception name, the message and the remaining members from a DynamoDB error response. */
export function parseErrorBody(body: Record<string, unknown>): SerializedError {
  const { __type, message, Message, ...details } = body;
  const name = String(__type).replace(/^.*#/, "");
  return addDetails(
    { name, message: String(message ?? Message ?? (name === "SerializationException" ? INVALID_JSON_MESSAGE : name)) },
    details,
  );
}

function addDetails(error: SerializedError, details: Record<string, unknown>): SerializedError {
  return Object.keys(details).length > 0 ? { ...error, details } : error;
}

/** Throws a TypeError that names `parameter` unless `value`, which an untyped caller may have passed, is a string. */
export function assertString(parameter: string, value: unknown): void {
  if (typeof value !== "string") throw new TypeError(`${parameter} must be a string, but its type is ${typeof value}.`);
}

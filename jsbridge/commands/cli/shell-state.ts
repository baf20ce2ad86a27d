/** The variables and files that outlast a run. They are a document of the database, so they are copied and undone with it. */

import { CLIENT_DOCUMENT_PREFIX, type Database, SerialQueue, type Step, toBase64 } from "../../client/index.ts";
import { containsCredential, isCredentialName } from "./credentials.ts";

/** The contents of a stored file: its text, or its bytes if they are not UTF-8. */
export type StoredFile = string | { base64: string };

export interface ShellState {
  variables: Record<string, string>;
  files: Record<string, StoredFile>;
}

/** New values by name. `null` deletes a variable or a file. */
export interface ShellChanges {
  variables?: Record<string, string | null>;
  files?: Record<string, StoredFile | Uint8Array | null>;
}

/** The changes that a script makes. It writes only text. */
export type RunChanges = Record<keyof ShellState, Record<string, string | null>>;

/** The variables and files to which a script has given a value. */
export type AssignedValues = Record<keyof ShellState, Record<string, string>>;

type DocumentStore = Pick<Database, "ask">;

const SHELL_DOCUMENT = `${CLIENT_DOCUMENT_PREFIX}shell`;
/** The limit on the names and contents of all variables and files, in characters. */
export const MAX_SHELL_STATE_LENGTH = 4_000_000;

/** Serializes the updates of each database, so that concurrent runs keep each other's changes. */
const updateQueues = new WeakMap<DocumentStore, SerialQueue>();

export async function readShellState(db: DocumentStore): Promise<ShellState> {
  const text = await db.ask("document", { name: SHELL_DOCUMENT });
  return { variables: {}, files: {}, ...(text && JSON.parse(text)) };
}

/** Returns the step for `db.apply` that replaces the stored variables and files with `state`, less any credentials. */
export function createShellStep(state: ShellState): Step {
  return { document: SHELL_DOCUMENT, text: serializeState(omitCredentials(state)) };
}

export function isEmptyShellState({ variables, files }: ShellState): boolean {
  return Object.keys(variables).length + Object.keys(files).length === 0;
}

/**
 * Applies `changes` to the variables and files of `db`. It rejects, and changes nothing, with a RangeError if they would
 * exceed their limit, or with a CredentialError if a new value is a credential.
 */
export async function updateShellState(db: DocumentStore, changes: ShellChanges): Promise<void> {
  const files = Object.entries(changes.files ?? {}).map(([name, file]) => [name, file && toStoredFile(file)] as const);
  const credential = Object.entries(changes.variables ?? {}).find(isCredentialVariable) ?? files.find(isCredentialFile);
  if (credential) {
    const message = `${credential[0]} holds a credential, and credentials are never stored.`;
    throw Object.assign(new Error(message), { name: "CredentialError" });
  }
  const queue = updateQueues.get(db) ?? new SerialQueue();
  updateQueues.set(db, queue);
  await queue.add(async () => {
    const state = applyShellChanges(await readShellState(db), changes);
    await db.ask("setDocument", { name: SHELL_DOCUMENT, text: serializeState(state) });
  });
}

/**
 * Stores the `changes` of a run that started with `state`. A credential, a value that repeats one, and a value that
 * would exceed the limit are deleted instead.
 */
export async function saveShellChanges(db: DocumentStore, state: ShellState, changes: RunChanges): Promise<void> {
  const variables = Object.entries(changes.variables);
  const files = Object.entries(changes.files);
  if (variables.length + files.length === 0) return;
  const toDeletions = (entries: [string, unknown][]) => Object.fromEntries(entries.map(([name]) => [name, null]));
  const deletions = { variables: toDeletions(variables), files: toDeletions(files) };
  let freeLength = MAX_SHELL_STATE_LENGTH - measureShellState(applyShellChanges(state, deletions));
  const assigned = selectAssignedValues(changes);
  const selectStorable = (values: Record<string, string>) => {
    const storable = Object.entries(values).filter(([name, value]) => {
      if (name.length + value.length > freeLength) return false;
      freeLength -= name.length + value.length;
      return true;
    });
    return Object.fromEntries(storable);
  };
  await updateShellState(db, {
    variables: { ...deletions.variables, ...selectStorable(assigned.variables) },
    files: { ...deletions.files, ...selectStorable(assigned.files) },
  });
}

/** Returns the new values in `changes`, except for a credential and a value that repeats one. */
export function selectAssignedValues(changes: RunChanges): AssignedValues {
  const variables = Object.entries(changes.variables);
  const secrets = variables.flatMap(([name, value]) => (value && isCredentialName(name) ? [value] : []));
  const selectValues = (entries: [string, string | null][]) =>
    Object.fromEntries(
      entries.filter((entry): entry is [string, string] => entry[1] !== null && !containsCredential(entry[1], secrets)),
    );
  return {
    variables: selectValues(variables.filter(([name]) => !isCredentialName(name))),
    files: selectValues(Object.entries(changes.files)),
  };
}

/** Returns a copy of `state` with `changes` applied. Throws a RangeError if it would exceed its limit. */
export function applyShellChanges(state: ShellState, { variables = {}, files = {} }: ShellChanges): ShellState {
  const storedFiles = Object.entries(files).map(([name, file]) => [name, file && toStoredFile(file)] as const);
  const result = {
    variables: mergeEntries(state.variables, Object.entries(variables)),
    files: mergeEntries(state.files, storedFiles),
  };
  if (measureShellState(result) > MAX_SHELL_STATE_LENGTH) {
    throw new RangeError(`Variables and files can have at most ${MAX_SHELL_STATE_LENGTH} characters in total.`);
  }
  return result;
}

/** Returns `file` as text if it is valid UTF-8, and otherwise as base64. No byte is lost either way. */
export function toStoredFile(file: StoredFile | Uint8Array): StoredFile {
  if (!ArrayBuffer.isView(file)) return file;
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(file);
  } catch {
    return { base64: toBase64(file) };
  }
}

/** Returns the number of characters that count toward `MAX_SHELL_STATE_LENGTH`. */
export function measureShellState({ variables, files }: ShellState): number {
  return [...Object.entries(variables), ...Object.entries(files)].reduce(
    (sum, [name, value]) => sum + name.length + (typeof value === "string" ? value : value.base64).length,
    0,
  );
}

function omitCredentials({ variables, files }: ShellState): ShellState {
  return {
    variables: Object.fromEntries(Object.entries(variables).filter((entry) => !isCredentialVariable(entry))),
    files: Object.fromEntries(Object.entries(files).filter((entry) => !isCredentialFile(entry))),
  };
}

function isCredentialVariable([name, value]: [string, string | null]): boolean {
  return value !== null && (isCredentialName(name) || containsCredential(value));
}

function isCredentialFile([, file]: readonly [string, StoredFile | null]): boolean {
  return typeof file === "string" && containsCredential(file);
}

/** Returns `record` with `changes` applied, sorted by name so that equal states have equal text. */
function mergeEntries<Value>(
  record: Record<string, Value>,
  changes: (readonly [string, Value | null])[],
): Record<string, Value> {
  const entries = [...new Map([...Object.entries(record), ...changes])];
  const remaining = entries.filter((entry): entry is [string, Value] => entry[1] !== null);
  return Object.fromEntries(remaining.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function serializeState(state: ShellState): string {
  return isEmptyShellState(state) ? "" : JSON.stringify(state);
}

import { getKeyNames } from "../../../values/index.ts";
import type { ImportContext } from "../common/context.ts";
import { createNote } from "../common/messages.ts";
import { getNumberText, isObject, type JsonObject } from "../syntax/json.ts";
import { hasTypeNames } from "./json-items.ts";
import { toTableName } from "./table-draft.ts";

/** The answers to the `list` option that are not paths. */
const EVERY_LIST = "*";
const WHOLE_DOCUMENT = ".";
/** Matches the whole name of a member that describes a page of results, in lower case and without "_" or "-". */
const PAGING_MEMBER =
  /^(count|total(count|pages|results)?|page|pagesize|perpage|limit|offset|has(more|next)|(next|prev|previous)(page)?(token|cursor)?|cursor|success)$/;
/** Matches the names of lists that say nothing about their contents, and so do not name a table. */
const GENERIC_LIST_NAME = /^(items|data|records|results|rows)$/i;

export interface WrappedList {
  /** Undefined if the file names no table. */
  table?: string;
  entries: unknown[];
}

interface Member {
  /** Its name, preceded by those of the objects that enclose it, as in "data.users". */
  path: string;
  name: string;
  value: unknown;
}

const isObjectList = (value: unknown): value is JsonObject[] => Array.isArray(value) && value.every(isObject);
const isKeyValue = (value: unknown) => typeof value === "string" || getNumberText(value) !== undefined;
const isPagingMember = ({ name }: Member) => PAGING_MEMBER.test(name.toLowerCase().replace(/[-_]/g, ""));

/** Lists the members of `object`. A nested object that contains a non-empty list of objects is replaced by its members. */
function listMembers(object: JsonObject, prefix = ""): Member[] {
  return Object.entries(object).flatMap(([name, value]) => {
    const path = prefix + name;
    const nested = isObject(value) ? listMembers(value, `${path}.`) : [];
    return nested.some((member) => isObjectList(member.value) && member.value.length > 0)
      ? nested
      : { path, name, value };
  });
}

/** Reports whether `object` has the keys that the caller passed, those of an existing table, or PK and SK. */
function hasKnownKeys(object: JsonObject | undefined, { answers, environment }: ImportContext): boolean {
  const requested = Array.isArray(answers.keys) ? [answers.keys] : Object.values(answers.keys ?? {});
  const existing = environment.tables.map(({ definition }) => getKeyNames(definition));
  const hasKeys = (keys: unknown) => Array.isArray(keys) && keys.every((name) => isKeyValue(object?.[name]));
  return [...requested, ...existing, ["PK", "SK"], ["pk", "sk"]].some(hasKeys);
}

/** Returns the answer to the `list` option that the structure of `document` implies, or undefined if it is ambiguous. */
function inferList(document: JsonObject, lists: Member[], others: Member[], context: ImportContext) {
  if (lists.length === 0 || hasTypeNames(document) || hasKnownKeys(document, context)) return WHOLE_DOCUMENT;
  const isNamedList = ({ path, name }: Member) => path === name && !GENERIC_LIST_NAME.test(name);
  if (others.length === 0 && lists.every(isNamedList)) return EVERY_LIST;
  // An item needs a string or a number for its key, so an object that has none can only be a wrapper.
  const mayBeItem = others.some((member) => isKeyValue(member.value) && !isPagingMember(member));
  const [list, ...otherLists] = lists.filter(({ value }) => (value as unknown[]).length > 0);
  if (!list) return mayBeItem ? WHOLE_DOCUMENT : EVERY_LIST;
  if (otherLists.length > 0) return undefined;
  return !mayBeItem || hasKnownKeys((list.value as JsonObject[])[0], context) ? list.path : undefined;
}

/**
 * Returns the lists of items in `document`, a file's only JSON object, which is either one item or a wrapper such as a
 * web API's response. Raises a question if its structure does not show which, and reports the members that it omits.
 */
export function findWrappedLists(document: JsonObject, context: ImportContext): WrappedList[] {
  const members = listMembers(document);
  const lists = members.filter(({ value }) => isObjectList(value));
  const others = members.filter(({ value }) => !isObjectList(value));
  const paths = lists.map(({ path }) => path);
  const askList = () => {
    const choices = [...paths, ...(lists.length > 1 ? [EVERY_LIST] : []), WHOLE_DOCUMENT];
    return context.resolveChoice("list", choices, createNote("askList", paths.join(", "))) ?? paths[0];
  };
  const inferred = context.answers.list === undefined ? inferList(document, lists, others, context) : undefined;
  const choice = inferred ?? askList();
  if (choice === WHOLE_DOCUMENT) return [{ entries: [document] }];
  const chosen = new Set(lists.filter(({ path }) => choice === EVERY_LIST || choice === path));
  const omitted = members.filter(
    (member) => !chosen.has(member) && (typeof member.value === "object" ? member.value : !isPagingMember(member)),
  );
  if (omitted.length > 0) context.addNote("otherMembers", omitted.map(({ path }) => path).join(", "));
  return [...chosen].map(({ path, value }) => ({
    table: choice === EVERY_LIST ? toTableName(path) : undefined,
    entries: value as unknown[],
  }));
}

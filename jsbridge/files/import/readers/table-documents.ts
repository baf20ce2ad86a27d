import type { FileContents, ImportContext } from "../common/context.ts";
import { isObject, type JsonObject, toObject } from "../syntax/json.ts";
import { ItemCollector } from "./item-documents.ts";
import { readDescription } from "./table-description.ts";
import { buildTableDraft } from "./table-draft.ts";

/** A table's definition, and the documents that hold its items. */
interface TableSection {
  table: JsonObject;
  isDescription: boolean;
  itemDocuments: unknown[];
}

const DEFINITION_MEMBER = /^(table|tableDescription|schema|definition)$/i;
const ITEMS_MEMBER = /^(items|data|records|rows)$/i;
const RESPONSE_MEMBER = /^(\$metadata|ResponseMetadata|Count|ScannedCount)$/;

function isDefinition(value: unknown): value is JsonObject {
  return isObject(value) && Array.isArray(value.KeySchema) && Array.isArray(value.AttributeDefinitions);
}

/** Returns a new section if `document` is a table definition or description, or wraps one. */
function startSection(document: unknown, context: ImportContext): TableSection | undefined {
  const members = toObject(document);
  const names = Object.keys(members);
  const wrapperName = names.find((name) => DEFINITION_MEMBER.test(name) && isDefinition(members[name]));
  if (wrapperName === undefined && !isDefinition(members)) return undefined;
  const itemsName = names.find((name) => ITEMS_MEMBER.test(name) && Array.isArray(members[name]));
  const itemDocuments = itemsName === undefined ? [] : [members[itemsName]];
  const otherNames = names.filter((name) => name !== itemsName && name !== wrapperName && !RESPONSE_MEMBER.test(name));
  if (wrapperName === undefined) {
    const table = Object.fromEntries(otherNames.map((name) => [name, members[name]]));
    return { table, isDescription: "TableStatus" in table, itemDocuments };
  }
  if (otherNames.length > 0) context.addNote("otherMembers", otherNames.join(", "));
  const table = toObject(members[wrapperName]);
  // A description has no BillingMode, and a definition has no TableStatus.
  return { table, isDescription: "TableStatus" in table || !("BillingMode" in table), itemDocuments };
}

/**
 * Reads table definitions or descriptions, each with the items that accompany or follow it, as in a backup. Returns
 * undefined unless `documents` start with a definition.
 */
export function readTableDocuments(documents: unknown[], context: ImportContext): FileContents | undefined {
  const [first] = documents;
  if (!startSection(Array.isArray(first) ? first[0] : first, context)) return undefined;
  const sections: TableSection[] = [];
  for (const document of documents.flat()) {
    const section = startSection(document, context);
    if (section) sections.push(section);
    else sections.at(-1)?.itemDocuments.push(document);
  }
  const collector = new ItemCollector(context);
  const tables = sections.map(({ table, isDescription, itemDocuments }) => {
    const draft = isDescription
      ? readDescription(table, itemDocuments.length > 0, context)
      : buildTableDraft(table, context.fileName, context);
    for (const document of itemDocuments) collector.addDocument(document, draft.definition.TableName);
    return draft;
  });
  return { format: "table", tables, batches: collector.buildBatches() };
}

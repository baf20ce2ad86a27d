import type { Database } from "../../client/index.ts";
import { scanItemPages, withUnthrottledCopy } from "../../client/index.ts";
import type { Item } from "../../contract/index.ts";
import { createNote, ExportError, type Note } from "../import/common/messages.ts";
import { readOutline } from "../workspace/database.ts";
import { streamWorkspaceFile, WORKSPACE_EXTENSION } from "../workspace/file.ts";
import type { Workspace, WorkspaceTable } from "../workspace/workspace.ts";
import { printCdk } from "./cdk.ts";
import { printCommands } from "./commands.ts";
import { DATA_FORMATS, type ExportFormat, type ExportOptions, type ExportResult } from "./formats.ts";
import { streamCsv, streamDynamoJsonLines, streamPlainJson, type TableItems } from "./items.ts";
import { listOmittedState } from "./omissions.ts";
import { printTerraform } from "./terraform.ts";
import { MAX_MODEL_ITEMS, printWorkbench } from "./workbench.ts";

export * from "./formats.ts";

/** The inputs and outputs of one export. */
interface ExportJob {
  db: Database;
  /** The workspace with only the selected tables, and without their items. */
  outline: Workspace;
  getTableItems(table?: WorkspaceTable): TableItems;
  /** Adds `itemCount` to the reported progress. Throws if the export was aborted. */
  reportProgress(itemCount: number): void;
  signal?: AbortSignal;
  skipped: Note[];
}

interface FormatWriter {
  extension: string;
  mediaType: string;
  /** How many times `write` scans the items. The default is 1. */
  passCount?: number;
  write(job: ExportJob): AsyncIterable<string> | Promise<string> | string;
}

async function writeWorkbenchModel({ db, outline, getTableItems, skipped }: ExportJob): Promise<string> {
  for (const table of outline.tables) {
    let items: Item[] = [];
    for await (const page of getTableItems(table).readPages()) {
      items = items.concat(page);
      if (items.length > MAX_MODEL_ITEMS) break;
    }
    if (items.length > MAX_MODEL_ITEMS)
      skipped.push(createNote("itemsNotExported", table.definition.TableName, MAX_MODEL_ITEMS));
    table.items = items.slice(0, MAX_MODEL_ITEMS);
  }
  return printWorkbench(outline, (await db.ask("status", {})).now, skipped);
}

async function writeDocumentClient({ db, signal, skipped }: ExportJob): Promise<string> {
  const { generateDocumentClientModule } = await import("./document-client/index.ts");
  const { code, skippedPatterns } = await generateDocumentClientModule(db, { signal });
  skipped.push(...skippedPatterns.map((name) => createNote("patternHasNoFunction", name)));
  return code;
}

const FORMATS: Record<ExportFormat, FormatWriter> = {
  workspace: {
    extension: WORKSPACE_EXTENSION,
    mediaType: "application/json",
    write: ({ db, outline, reportProgress }) => streamWorkspaceFile(db, outline, reportProgress),
  },
  review: {
    extension: "-review.md",
    mediaType: "text/markdown",
    write: async ({ db, outline }) => (await import("../../design/review.ts")).buildDesignReview(db, outline.name),
  },
  "document-client": { extension: "-client.ts", mediaType: "text/plain", write: writeDocumentClient },
  cloudformation: {
    extension: ".template.yaml",
    mediaType: "application/yaml",
    write: async ({ outline }) => (await import("./cloudformation.ts")).printCloudFormation(outline.tables),
  },
  terraform: {
    extension: ".tf",
    mediaType: "text/plain",
    write: ({ outline, skipped }) => printTerraform(outline.tables, skipped),
  },
  cdk: { extension: "-stack.ts", mediaType: "text/plain", write: ({ outline }) => printCdk(outline.tables) },
  commands: { extension: ".sh", mediaType: "text/plain", write: ({ outline }) => printCommands(outline.tables) },
  workbench: { extension: ".workbench.json", mediaType: "application/json", write: writeWorkbenchModel },
  csv: {
    extension: ".csv",
    mediaType: "text/csv",
    passCount: 2,
    write: ({ getTableItems }) => streamCsv(getTableItems()),
  },
  json: {
    extension: ".json",
    mediaType: "application/json",
    write: ({ getTableItems, skipped }) => streamPlainJson(getTableItems(), skipped),
  },
  "dynamodb-json": {
    extension: ".jsonl",
    mediaType: "application/jsonl",
    write: ({ getTableItems }) => streamDynamoJsonLines(getTableItems()),
  },
};

const isSingleTableFormat = (format: ExportFormat) => (DATA_FORMATS as readonly string[]).includes(format);

/** Returns the tables that `format` and `table` select. Throws if there are none, or several for a single-table format. */
function chooseTables(tables: WorkspaceTable[], { format, table }: ExportOptions): WorkspaceTable[] {
  if (format === "workspace" || format === "review" || format === "document-client") return tables;
  if (tables.length === 0) throw new ExportError(createNote("noTables"));
  const chosen = tables.filter(({ definition }) => table === undefined || definition.TableName === table);
  if (chosen.length === 1 || (chosen.length > 1 && !isSingleTableFormat(format))) return chosen;
  throw new ExportError(
    createNote("badOption", "table", tables.map(({ definition }) => definition.TableName).join(" ")),
  );
}

/** Moves each chunk of `output` off the heap into a Blob, so that an export can exceed the maximum string length. */
async function collectBlob(output: ReturnType<FormatWriter["write"]>, mediaType: string): Promise<Blob> {
  const text = await output;
  const parts: Blob[] = [];
  for await (const chunk of typeof text === "string" ? [text] : text) parts.push(new Blob([chunk]));
  return new Blob(parts, { type: mediaType });
}

/** Exports the design, one table's items or the whole workspace. It reads an unthrottled copy of `db` with no lag. */
export async function exportFile(db: Database, options: ExportOptions): Promise<ExportResult> {
  if (!Object.hasOwn(FORMATS, options?.format))
    throw new ExportError(createNote("badOption", "format", Object.keys(FORMATS).join(" ")));
  const { name = "dynascope", request, signal, onProgress } = options;
  const { extension, mediaType, passCount = 1, write } = FORMATS[options.format];
  return withUnthrottledCopy(db, async (copy) => {
    const outline = await readOutline(db, { name, request }, copy);
    outline.tables = chooseTables(outline.tables, options);
    const names = new Set(outline.tables.map(({ definition }) => definition.TableName));
    const summaries = (await copy.ask("tables", {})).filter((table) => names.has(table.name));
    const total = summaries.reduce((sum, table) => sum + table.itemCount, 0);
    let readCount = 0;
    const reportProgress = (itemCount: number) => {
      signal?.throwIfAborted();
      readCount += itemCount;
      onProgress?.({ done: Math.floor(readCount / passCount), total });
    };
    const getTableItems = ({ definition } = outline.tables[0] as WorkspaceTable): TableItems => ({
      definition,
      async *readPages() {
        for await (const page of scanItemPages(copy, definition.TableName)) {
          reportProgress(page.length);
          yield page;
        }
      },
    });
    const skipped = listOmittedState(options.format, summaries, await copy.ask("status", {}));
    const blob = await collectBlob(write({ db, outline, getTableItems, reportProgress, signal, skipped }), mediaType);
    const baseName = isSingleTableFormat(options.format)
      ? [...names].join()
      : name.trim().replace(/[^\p{L}\p{N}_-]+/gu, "-") || "dynascope";
    return { name: baseName + extension, blob, skipped };
  });
}

import type { Database } from "../../client/index.ts";
import { loadWorkspace } from "../workspace/database.ts";
import { parseWorkspace } from "../workspace/file.ts";
import { openLargeWorkspace } from "../workspace/large-file.ts";
import { loadWorkspaceStream } from "../workspace/load-stream.ts";
import type { ItemPage } from "../workspace/reader.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { ImportContext } from "./common/context.ts";
import { createNote, type Note } from "./common/messages.ts";
import type { ImportAnswers, ImportSource } from "./common/options.ts";
import { RepeatedKeyFinder } from "./common/repeated-keys.ts";
import { readText } from "./read-text.ts";

type WorkspaceFileOptions = Pick<ImportAnswers, "encoding">;

interface LoadedWorkspace extends Pick<Workspace, "name" | "settings" | "request"> {
  /** A note for each table that repeats a key, of which the last item was kept. */
  skipped: Note[];
}

async function loadSource(
  db: Database,
  source: ImportSource,
  answers: WorkspaceFileOptions,
  onPage: (page: ItemPage) => void,
): Promise<Workspace> {
  const readChunks = await openLargeWorkspace(source, answers.encoding);
  if (readChunks) return loadWorkspaceStream(db, readChunks(), { onPage });
  const workspace = parseWorkspace(await readText(source, new ImportContext("", answers)));
  for (const [tableIndex, table] of workspace.tables.entries()) onPage({ ...table, tableIndex, offset: 0 });
  await loadWorkspace(db, workspace);
  return workspace;
}

/** Loads a workspace file and its settings into the empty database `db`. */
export async function loadWorkspaceFile(
  db: Database,
  source: ImportSource,
  answers: WorkspaceFileOptions = {},
): Promise<LoadedWorkspace> {
  const keyFinder = new RepeatedKeyFinder();
  const { name, settings, request } = await loadSource(db, source, answers, (page) => keyFinder.addPage(page));
  const repeatedKeys = await keyFinder.findRepeatedKeys(db);
  const skipped = repeatedKeys.map(({ table, firstIndexes }) => createNote("duplicateItems", table, firstIndexes.size));
  return { name, settings, request, skipped };
}

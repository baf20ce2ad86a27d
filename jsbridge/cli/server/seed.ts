import { existsSync, openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { Database, getErrorMessage, type LocalTransport, type OpenOptions, openLocal } from "../../client/index.ts";
import { DATA_FILE } from "../../client/stores/directory.ts";
import { advanceQueue, createFileSet, getSiblingFiles } from "../../files/import/file-set.ts";
import { importFile, type Note } from "../../files/import/index.ts";

/** The start of a snapshot or a data file, before its version byte. */
const STORE_SIGNATURE = /^DYNASCOPE[^\t\n\r -\uffff]/;
const SQLITE_SIGNATURE = "SQLite format 3\0";
/** The sentence of an import's error that names an option of `db.import`. */
const OPTION_HINT = / (Pass|Choose) [^\n]*\{[^\n]*/g;

/**
 * Returns a new database with the contents of the files at `paths`: a snapshot or a data file first, and then the others
 * in the order of the page's import. The caller must close it. Messages start with `optionName` and the path.
 */
export async function loadSeedFiles(
  paths: string[],
  optionName = "--seed",
  openOptions: OpenOptions = {},
): Promise<LocalTransport> {
  const withPath = <Result>(path: string, work: Promise<Result>) =>
    work.catch((cause) => {
      throw new Error(`${optionName} ${path}: ${describeError(cause)}`, { cause });
    });
  const sources = await Promise.all([...new Set(paths)].map((path) => withPath(path, openSourceFile(path))));
  const [snapshot, otherSnapshot] = sources.filter(({ isStore }) => isStore);
  if (snapshot && otherSnapshot) {
    throw new Error(
      `${optionName} takes one snapshot or data file, not both ${snapshot.path} and ${otherSnapshot.path}.`,
    );
  }
  let fileSet = await createFileSet(
    sources.filter(({ isStore }) => !isStore),
    { areAllChosen: true },
  );
  const seed = snapshot
    ? await withPath(snapshot.path, openLocal({ ...openOptions, from: snapshot.file }))
    : await openLocal(openOptions);
  try {
    while (fileSet.queue[0]) {
      const { path, file } = fileSet.queue[0];
      const options = { name: path, files: getSiblingFiles(fileSet) };
      const { files, skipped } = await withPath(path, importFile(new Database(seed), file, options));
      for (const { message } of skipped) console.error(`${optionName} ${path}: ${message}`);
      fileSet = advanceQueue(fileSet, files);
    }
    return seed;
  } catch (error) {
    await seed.close();
    throw error;
  }
}

/** Opens the file at `path`, or the data file if `path` is a data directory. */
async function openSourceFile(path: string) {
  const filePath = (await stat(path)).isDirectory() ? join(path, DATA_FILE) : path;
  if (!existsSync(filePath)) throw new Error(`It is a directory without a ${DATA_FILE}. Pass its files.`);
  const file = new File([await openAsBlob(filePath)], path);
  const header = await file.slice(0, SQLITE_SIGNATURE.length).text();
  if (header === SQLITE_SIGNATURE) {
    throw new Error(
      "It is an SQLite file, which Dynascope does not read. To move DynamoDB Local's data, pass the output of describe-table and scan.",
    );
  }
  return { path, file, isStore: STORE_SIGNATURE.test(header) };
}

/** Returns the message of `error`, with what to do on a command line in place of the options of `db.import`. */
function describeError(error: { code?: string; details?: { note?: Note } }): string {
  if (error.code === "ENOENT") return "There is no such file.";
  const message = getErrorMessage(error).replaceAll(OPTION_HINT, "");
  const code = error.details?.note?.code ?? "";
  if (code === "missingFile") return `${message} Add that file to the seed files.`;
  if (code.startsWith("askKeys")) return `${message} Add the table's definition to the seed files.`;
  if (!code.startsWith("ask")) return message;
  return `${message} To decide, import the file in the playground, export the workspace, and seed from that file.`;
}

import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";

/** A file that the user chose, dropped or pasted. */
export interface SourceFile {
  /** Its name, preceded by its directories if it was found in a chosen directory. It is empty for pasted text. */
  path: string;
  file: File;
}

/** Files that were chosen together. They are imported one at a time, and each may refer to the others. */
export interface FileSet {
  all: SourceFile[];
  /** The files that remain to be imported, in order. */
  queue: SourceFile[];
  /** The paths of a directory's files that may hold data, but are not imported unless they are chosen by themselves. */
  omittedPaths?: string[];
}

/** How much of a file is searched for a table definition. */
const SEARCHED_BYTES = 1 << 18;
/** A larger file is data, which no definition or script refers to. */
const MAX_SIBLING_BYTES = 16 << 20;
const DATA_FILE = /\.(csv|tsv|json|jsonl|ndjson)(\.gz)?$/i;
const TEXT_FILE = /\.(json|ya?ml|template|tf|tofu|tfvars|tfstate|sh|bash|zsh|ps1|bat|cmd|sql|txt)$/i;
const POSSIBLE_DATA_FILE = /\.(txt|xlsx?|xlsm|ods|numbers|zip|zst|parquet|ion)(\.gz)?$/i;
const TOOL_FILE = /(^|\/)(package(-lock)?|[jt]sconfig[\w.-]*|composer|cdk|biome|manifest-(files|summary))\.json$/;
/** Matches the files that may refer to others: Terraform, serverless.yml and scripts. */
const ENTRY_POINT = /aws_dynamodb_|^module\s+"|^service:|\bdynamodb\s+[a-z]+-[a-z]/m;
const DEFINITION = /KeySchema|AWS::Serverless::SimpleTable|"DataModel"|^INSERT INTO/m;
/** The order of import. A file of the rank `other` is not imported from a directory. */
const RANKS = { entryPoint: 0, definition: 1, data: 2, other: 3 };

/** Reports whether a directory's member `name` holds dependencies or a tool's state, and so is not read. */
export const isIgnoredName = (name: string) => name.startsWith(".") || name === "node_modules";

async function rankFile({ path, file }: SourceFile): Promise<number> {
  if (TOOL_FILE.test(path)) return RANKS.other;
  const start = TEXT_FILE.test(path)
    ? legacyHookDecode(new Uint8Array(await file.slice(0, SEARCHED_BYTES).arrayBuffer()))
    : "";
  if (ENTRY_POINT.test(start) && !DATA_FILE.test(path)) return RANKS.entryPoint;
  if (DEFINITION.test(start) || ENTRY_POINT.test(start)) return RANKS.definition;
  return DATA_FILE.test(path) ? RANKS.data : RANKS.other;
}

/**
 * Orders `files` so that those which refer to others, and then definitions, precede items. Every file that was chosen by
 * itself is queued, but of a directory's files only those that look importable. With `areAllChosen`, a path
 * with directories was chosen by itself too.
 */
export async function createFileSet(files: SourceFile[], { areAllChosen = false } = {}): Promise<FileSet> {
  const all = files.filter(({ path }) => areAllChosen || !path.split("/").slice(1).some(isIgnoredName));
  const ranked = await Promise.all(
    all.map(async (source) => ({
      source,
      // The import itself reports a file that cannot be read.
      rank: await rankFile(source).catch(() => RANKS.data),
      depth: areAllChosen ? 1 : source.path.split("/").length,
    })),
  );
  const isQueued = ({ rank, depth }: (typeof ranked)[number]) => rank !== RANKS.other || depth === 1;
  const omittedPaths = ranked
    .filter((entry) => !isQueued(entry) && POSSIBLE_DATA_FILE.test(entry.source.path))
    .map(({ source }) => source.path);
  const queue = ranked
    .filter(isQueued)
    .sort((a, b) => a.rank - b.rank || a.depth - b.depth)
    .map(({ source }) => source);
  return { all, queue, omittedPaths };
}

/** Returns the `files` option for the first file in the queue. */
export function getSiblingFiles({ all, queue: [current] }: FileSet): Record<string, File> {
  const siblings = all.filter(
    (source) => source !== current && TEXT_FILE.test(source.path) && source.file.size <= MAX_SIBLING_BYTES,
  );
  return Object.fromEntries(siblings.map(({ path, file }) => [path, file]));
}

/** Returns `files` without the first file in its queue, and without `usedPaths`, which that file has read. */
export function advanceQueue(files: FileSet, usedPaths: string[] = []): FileSet {
  const used = new Set(usedPaths);
  return { ...files, queue: files.queue.slice(1).filter(({ path }) => !used.has(path)) };
}

export const toSourceFile = (file: File): SourceFile => ({ path: file.webkitRelativePath || file.name, file });

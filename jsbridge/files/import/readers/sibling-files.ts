import { truncateText } from "../../../values/index.ts";
import { isBlob } from "../../workspace/byte-slices.ts";
import type { ImportContext } from "../common/context.ts";
import { MAX_FILE_MB, MB } from "../common/limits.ts";
import { ImportError, throwImportError } from "../common/messages.ts";
import type { ImportSource } from "../common/options.ts";
import type { RepeatedMemberListener } from "../syntax/json.ts";

/** Joins `parts` into one path with "/" as its separator, and resolves its "." and ".." segments. */
export function joinPath(...parts: string[]): string {
  const segments: string[] = [];
  for (const segment of parts.join("/").split(/[\\/]/)) {
    if (segment === ".." && (segments.at(-1) ?? "..") !== "..") segments.pop();
    else if (segment !== "." && segment !== "") segments.push(segment);
  }
  return segments.join("/");
}

const getDirectory = (path: string) => joinPath(path, "..");

interface SiblingFile {
  /** Its key in the `files` option. */
  key: string;
  readText(): string;
}

/**
 * The files of the `files` option. A key is a path relative to the imported file, or to the directory to which the
 * `name` option is relative.
 */
export class SiblingFiles {
  readonly #files: Map<string, SiblingFile>;
  readonly #context: ImportContext;
  /** The path of the imported file's directory among the keys of `#files`. */
  readonly #baseDirectory: string;

  constructor(files: SiblingFile[], context: ImportContext) {
    this.#files = new Map(files.map((file) => [joinPath(file.key), file]));
    this.#context = context;
    const directory = context.fileName && getDirectory(context.fileName);
    this.#baseDirectory = [...this.#files.keys()].some((path) => path.startsWith(`${directory}/`)) ? directory : "";
  }

  /** Returns the sorted paths of the other files in `directory`. All paths are relative to the imported file. */
  listDirectory(directory: string): string[] {
    const getName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
    const ownPath = joinPath(this.#baseDirectory, getName(joinPath(this.#context.fileName)));
    const expected = joinPath(this.#baseDirectory, directory);
    return [...this.#files.keys()]
      .filter((path) => path !== ownPath && getDirectory(path) === expected)
      .map((path) => joinPath(directory, getName(path)))
      .sort();
  }

  /** Returns the text of the file at `path`, or undefined if there is none. */
  readFile(path: string): string | undefined {
    const file = this.#files.get(joinPath(this.#baseDirectory, path)) ?? this.#files.get(joinPath(path));
    if (file) this.#context.usedFiles.add(file.key);
    return file?.readText();
  }

  /**
   * Returns the result of `parse` for the file at `path`, or undefined if there is none. An error names the file, and so
   * does the note that `onRepeatedMember` adds.
   */
  parseFile<T>(path: string, parse: (text: string, onRepeatedMember: RepeatedMemberListener) => T): T | undefined {
    const text = this.readFile(path);
    const onRepeatedMember: RepeatedMemberListener = (line, name) =>
      this.#context.addNote("repeatedMemberInFile", path, line, truncateText(name));
    try {
      return text === undefined ? undefined : parse(text, onRepeatedMember);
    } catch (error) {
      if (error instanceof ImportError) throwImportError("inFile", path, error.message);
      throw error;
    }
  }
}

function getSize(source: ImportSource): number {
  if (typeof source === "string") return source.length;
  return isBlob(source) ? source.size : source.byteLength;
}

async function loadFile(key: string, source: ImportSource, context: ImportContext): Promise<SiblingFile> {
  if (typeof source === "string") return { key, readText: () => source.replace(/^\ufeff/, "") };
  const { decodeText } = await import("../syntax/encoding.ts");
  const buffer = isBlob(source) ? await source.arrayBuffer() : source;
  return { key, readText: () => decodeText(ArrayBuffer.isView(buffer) ? buffer : new Uint8Array(buffer), context) };
}

/** Loads the bytes of the `files` option, so that synchronous parsers can read them. Each is decoded only if it is read. */
export async function loadSiblingFiles(context: ImportContext): Promise<SiblingFiles> {
  const entries = Object.entries(context.environment.files);
  const totalSize = entries.reduce((sum, [, source]) => sum + getSize(source), 0);
  if (Number.isNaN(totalSize))
    throwImportError("badOption", "files", "{ path: Uint8Array | ArrayBuffer | Blob | string }");
  if (totalSize > MAX_FILE_MB * MB) throwImportError("tooLarge", MAX_FILE_MB);
  return new SiblingFiles(await Promise.all(entries.map(([key, source]) => loadFile(key, source, context))), context);
}

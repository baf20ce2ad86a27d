/**
 * Continuing a run that a missing or invalid file has ended. The interpreter is deterministic, so interpreting the script
 * again with the recorded inputs brings it to the same state, and sends no request.
 */

import type { EnvironmentSource } from "./cli/environment.ts";
import { normalizePath } from "./cli/file-system.ts";
import type { StoredFile } from "./cli/shell-state.ts";
import type { RequestResult } from "./interpreter.ts";
import type { Diagnostic, ScriptError } from "./syntax/diagnostics.ts";

/** The inputs that a run had used when it ended. It is plain data, so it can cross to a worker. */
export interface Checkpoint extends Omit<EnvironmentSource, "readFile"> {
  /** The path of the file that ended the run. */
  path: string;
  /** The other files that the run read. One that did not exist is undefined. */
  files: Map<string, StoredFile | undefined>;
  results: RequestResult[];
}

/** The error of a run. Pass its `checkpoint`, if it has one, as the option `resumeFrom`. */
export type ResumableError = ScriptError & { checkpoint?: Checkpoint };

/** Records the inputs of a run. Those in the checkpoint that it continues take precedence over `source`. */
export class InputLog {
  readonly source: EnvironmentSource;
  readonly #files: Checkpoint["files"];
  readonly #results: RequestResult[];
  /** The files that were first read after the last request, so that no request depends on them. */
  readonly #unusedPaths = new Set<string>();

  constructor(source: EnvironmentSource, checkpoint?: Checkpoint) {
    this.#files = new Map(checkpoint?.files);
    this.#results = [...(checkpoint?.results ?? [])];
    const { variables, now } = checkpoint ?? source;
    const readFile = (path: string) => {
      if (!this.#files.has(path)) {
        this.#files.set(path, source.readFile(path));
        this.#unusedPaths.add(path);
      }
      return this.#files.get(path);
    };
    this.source = { variables, now, readFile };
  }

  addResult(result: RequestResult): void {
    this.#results.push(result);
    this.#unusedPaths.clear();
  }

  /** Returns a checkpoint if a request was sent, and `diagnostic` is about a file that can still be replaced. */
  createCheckpoint({ file, subject }: Diagnostic): Checkpoint | undefined {
    const path = file?.path ?? normalizePath(subject);
    if (this.#results.length === 0 || !this.#unusedPaths.has(path)) return undefined;
    const files = new Map(this.#files);
    files.delete(path);
    const { variables, now } = this.source;
    return { path, variables, now, files, results: this.#results };
  }
}

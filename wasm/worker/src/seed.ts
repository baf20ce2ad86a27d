import type { Database } from "../../../jsbridge/client/index.ts";
import type { Settings, Status } from "../../../jsbridge/contract/index.ts";
import { loadWorkspace, loadWorkspaceStream } from "../../../jsbridge/files/index.ts";
import { isSampleName, loadSample, sampleNames } from "../../../jsbridge/samples/index.ts";
import { concatBytes, createTooLargeError, HttpError, MB } from "../../../jsbridge/server/index.ts";
import { MAX_CHANGE_BYTES, type SandboxLimits } from "./limits.ts";
import { HEAP_BYTES_PER_STORED_BYTE, KB, NO_WORKING_MEMORY, type WorkingMemory } from "./memory-budget.ts";
import { paceChunks } from "./pacing.ts";
import { WORKSPACE_FILE_SCRIPT_BYTES } from "./request-cost.ts";
import { pickUserSettings } from "./settings.ts";
import { BLOCK_BYTES, type Spool } from "./spool.ts";
import type { RequestBody } from "./transfer.ts";

/** The most text that a stored byte takes in a download. A list of empty strings or of `false` needs 9 or fewer. */
const MAX_FILE_BYTES_PER_STORED_BYTE = 10;
/** The memory that a byte of a file takes once it is parsed, if its items are small. */
const HEAP_BYTES_PER_FILE_BYTE = 6;
/** Limits the parts of a file that are not streamed: the design, the definitions and the current item. */
const MAX_BUFFERED_BYTES = 12 * MB;
/** A file always has a design, which the sandbox that it came from may not have stored. That must not make it too large. */
const EMPTY_DESIGN_BYTES = KB;

/** The initial content of a new sandbox. */
export interface Seed {
  memory: WorkingMemory;
  /** Loads the content into the empty database `db`, and returns the resulting status. */
  load(db: Database): Promise<Status>;
}

/** Returns the limit on a workspace file, which the download of any sandbox is within. */
export function computeMaxSeedBytes({ storedBytes }: SandboxLimits): number {
  return Math.max(storedBytes * MAX_FILE_BYTES_PER_STORED_BYTE, MAX_CHANGE_BYTES);
}

/** Returns the seed for the sample named `sample` or for the workspace file in `body`, or undefined if there is neither. */
export async function prepareSeed(
  sample: string | null,
  body: RequestBody,
  limits: SandboxLimits,
): Promise<Seed | undefined> {
  const hasFile = !isEmptyBody(body.spool);
  if (sample === null) return hasFile ? prepareFileSeed(body, limits) : undefined;
  if (hasFile) throw createValidationError("A sandbox starts from a sample or from a workspace file, not from both.");
  if (!isSampleName(sample)) {
    throw createValidationError(`There is no such sample. The samples are ${sampleNames.join(", ")}.`);
  }
  const workspace = await loadSample(sample);
  return {
    memory: NO_WORKING_MEMORY,
    async load(db) {
      await loadWorkspace(db, { ...workspace, settings: pickSeedSettings(workspace.settings) });
      return db.ask("status", {});
    },
  };
}

function prepareFileSeed({ spool: file, profile }: RequestBody, { storedBytes }: SandboxLimits): Seed {
  if (profile.maxTokenBytes > MAX_CHANGE_BYTES) {
    throw createTooLargeError(`The workspace file has a value that is longer than ${MAX_CHANGE_BYTES / MB} MB.`);
  }
  return {
    memory: {
      engineBytes: Math.min(file.size * HEAP_BYTES_PER_FILE_BYTE, storedBytes * HEAP_BYTES_PER_STORED_BYTE),
      scriptBytes: Math.min(file.size * HEAP_BYTES_PER_FILE_BYTE, WORKSPACE_FILE_SCRIPT_BYTES),
    },
    async load(db) {
      await db.ask("configure", { limits: { storedBytes: storedBytes + EMPTY_DESIGN_BYTES } });
      await loadWorkspaceStream(db, decodeSpool(file), {
        filterSettings: pickSeedSettings,
        maxBufferedBytes: MAX_BUFFERED_BYTES,
      });
      return db.ask("configure", { limits: { storedBytes } });
    },
  };
}

/** Only a seed's limits apply: an application does not expect its throttling or replication lag. */
function pickSeedSettings({ limits }: Settings): Settings {
  return pickUserSettings({ limits });
}

/** An empty body and `{}` both mean that there is no file. */
function isEmptyBody(body: Spool): boolean {
  return body.size <= BLOCK_BYTES && /^\s*(\{\s*\}\s*)?$/.test(new TextDecoder().decode(concatBytes([...body.read()])));
}

async function* decodeSpool(spool: Spool): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });
  for await (const chunk of paceChunks(spool.read())) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

function createValidationError(message: string): HttpError {
  return new HttpError(400, "ValidationException", message);
}

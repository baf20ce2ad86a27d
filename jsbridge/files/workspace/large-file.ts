/** Recognizes a workspace file that should be streamed, and reads its text in chunks. */

import { getErrorMessage } from "../../client/index.ts";
import { type Bytes, COMPRESSED_SLICE_BYTES, getSize, isBlob, readSlice, streamSlices } from "./byte-slices.ts";
import { createDamagedError } from "./document-schema.ts";
import type { TextChunks } from "./reader.ts";
import { WORKSPACE_FORMAT } from "./workspace.ts";

/** A file of at most this size is parsed whole, which is several times faster. */
export const MAX_UNSTREAMED_BYTES = 16 << 20;
const SLICE_BYTES = 1 << 20;
const FORMAT_MEMBER = new RegExp(`"format"\\s*:\\s*"${WORKSPACE_FORMAT}"`);

async function* readTextChunks(bytes: Bytes, isGzip: boolean): AsyncGenerator<string> {
  const stream = isGzip
    ? streamSlices(bytes, COMPRESSED_SLICE_BYTES).pipeThrough(new DecompressionStream("gzip"))
    : streamSlices(bytes, SLICE_BYTES);
  const reader = stream.pipeThrough(new TextDecoderStream("utf-8", { fatal: true, ignoreBOM: false })).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } catch (error) {
    throw createDamagedError(`its bytes are not valid ${isGzip ? "gzipped " : ""}UTF-8 (${getErrorMessage(error)})`);
  } finally {
    // Cancelling rejects if the stream has failed, which has been reported above.
    await reader.cancel().catch(() => undefined);
  }
}

/** Reports whether the first megabyte of `chunks` is the start of a JSON object with the workspace's `format`. */
async function startsLikeWorkspace(chunks: TextChunks): Promise<boolean> {
  let start = "";
  try {
    for await (const chunk of chunks) {
      start += chunk.slice(0, SLICE_BYTES);
      if (start.length >= SLICE_BYTES) break;
    }
  } catch {
    // The caller then reads the file whole, which reports its encoding or its corruption.
    return false;
  }
  return start.trimStart().startsWith("{") && FORMAT_MEMBER.test(start);
}

/**
 * If `source` is a UTF-8 workspace file that is gzipped or larger than MAX_UNSTREAMED_BYTES, resolves to a function that
 * reads its text from the start. Resolves to undefined for any other file, or any other `encoding`.
 */
export async function openLargeWorkspace(
  source: Bytes | ArrayBuffer | string,
  encoding = "utf-8",
): Promise<(() => TextChunks) | undefined> {
  if (encoding !== "utf-8") return undefined;
  let readChunks: () => TextChunks;
  if (typeof source === "string") {
    if (source.length <= MAX_UNSTREAMED_BYTES) return undefined;
    readChunks = () => [source.trimStart()];
  } else {
    const bytes = isBlob(source) || ArrayBuffer.isView(source) ? source : new Uint8Array(source);
    const [first, second] = await readSlice(bytes, 0, 2);
    const isGzip = first === 0x1f && second === 0x8b;
    if (!isGzip && getSize(bytes) <= MAX_UNSTREAMED_BYTES) return undefined;
    readChunks = () => readTextChunks(bytes, isGzip);
  }
  return (await startsLikeWorkspace(readChunks())) ? readChunks : undefined;
}

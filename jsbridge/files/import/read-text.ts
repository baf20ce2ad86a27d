import { isBlob } from "../workspace/byte-slices.ts";
import { inflateBytes } from "../workspace/inflate.ts";
import type { ImportContext } from "./common/context.ts";
import { MAX_FILE_MB, MB } from "./common/limits.ts";
import { throwImportError } from "./common/messages.ts";
import type { ImportSource } from "./common/options.ts";

const UNSUPPORTED = /\.(xlsx?|xlsm|ods|numbers|zip|zst|parquet|ion)(\.gz)?$/i;

async function readBytes(source: Exclude<ImportSource, string>): Promise<Uint8Array> {
  const size = isBlob(source) ? source.size : source.byteLength;
  if (size > MAX_FILE_MB * MB) throwImportError("tooLarge", MAX_FILE_MB);
  const buffer = isBlob(source) ? await source.arrayBuffer() : source;
  const bytes = ArrayBuffer.isView(buffer) ? buffer : new Uint8Array(buffer);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const inflated = await inflateBytes(bytes, "gzip", MAX_FILE_MB * MB).catch(() => throwImportError("badGzip"));
  return inflated ?? throwImportError("tooLarge", MAX_FILE_MB);
}

/** Returns the text of `source`, decompressed if it is gzip, and decoded as the `encoding` option specifies. */
export async function readText(source: ImportSource, context: ImportContext): Promise<string> {
  const kind = UNSUPPORTED.exec(context.fileName)?.[1];
  if (kind) throwImportError("unsupported", `.${kind}`);
  if (typeof source !== "string") {
    const [bytes, { decodeText }] = await Promise.all([readBytes(source), import("./syntax/encoding.ts")]);
    return decodeText(bytes, context);
  }
  if (source.length > MAX_FILE_MB * MB) throwImportError("tooLarge", MAX_FILE_MB);
  return source.replace(/^\ufeff/, "");
}

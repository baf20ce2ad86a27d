import { COMPRESSED_SLICE_BYTES, streamSlices } from "./byte-slices.ts";

/** Decompresses `bytes`. Resolves to undefined as soon as the output exceeds `maxBytes`, and rejects on corrupt input. */
export async function inflateBytes(
  bytes: Uint8Array,
  format: CompressionFormat,
  maxBytes: number,
): Promise<Uint8Array | undefined> {
  const reader = streamSlices(bytes, COMPRESSED_SLICE_BYTES).pipeThrough(new DecompressionStream(format)).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > maxBytes) {
      await reader.cancel();
      return undefined;
    }
    chunks.push(next.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

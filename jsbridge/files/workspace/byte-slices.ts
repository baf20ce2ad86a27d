/** The slice size for decompression. A browser inflates a whole slice at once, up to 1,000-fold. */
export const COMPRESSED_SLICE_BYTES = 16 << 10;

export type Bytes = Blob | Uint8Array;

/** `instanceof` would reject the Blob of another implementation. A jsdom test has both its own and that of Node.js. */
export const isBlob = (source: Bytes | ArrayBuffer): source is Blob => "size" in source;

export const getSize = (bytes: Bytes) => (isBlob(bytes) ? bytes.size : bytes.length);

export async function readSlice(bytes: Bytes, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(isBlob(bytes) ? await bytes.slice(start, end).arrayBuffer() : bytes.subarray(start, end));
}

/** `Blob.stream` is not used, because Node.js may yield a whole Blob as one chunk. */
export function streamSlices(bytes: Bytes, sliceBytes: number): ReadableStream<BufferSource> {
  let offset = 0;
  return new ReadableStream({
    async pull(controller) {
      if (offset >= getSize(bytes)) return controller.close();
      controller.enqueue(await readSlice(bytes, offset, offset + sliceBytes));
      offset += sliceBytes;
    },
  });
}

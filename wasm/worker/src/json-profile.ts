const [QUOTE, BACKSLASH, COMMA, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = new TextEncoder().encode(
  '"\\,{}[]',
);
const SPACE = 0x20;
/** Deeper containers share the last counter. Every parser here rejects such a text. */
const MAX_TRACKED_DEPTH = 255;

/**
 * The measures of a JSON text that determine how much memory it takes to parse. They are computed chunk by chunk, in
 * constant memory. The text is not validated.
 */
export class JsonProfile {
  bytes = 0;
  /** The number of members and elements, at any depth. An empty container counts as having one. */
  valueCount = 0;
  /** The number of members or elements of the largest object or array. */
  maxChildCount = 0;
  /** The length of the longest string or number. */
  maxTokenBytes = 0;

  /** The number of children so far of each open container, by depth. */
  readonly #childCounts: number[] = [];
  #depth = 0;
  /** The length so far of the open string, or -1 outside a string. */
  #stringBytes = -1;
  #isEscaped = false;
  /** The number of bytes other than whitespace and strings since the last comma or opening bracket. */
  #literalBytes = 0;

  addChunk(chunk: Uint8Array): void {
    this.bytes += chunk.length;
    for (let offset = 0; offset < chunk.length; offset++) {
      if (this.#stringBytes < 0) this.#addStructuralByte(chunk[offset]);
      else this.#addStringByte(chunk[offset]);
    }
    this.maxTokenBytes = Math.max(this.maxTokenBytes, this.#stringBytes, this.#literalBytes);
  }

  #addStringByte(byte?: number): void {
    if (byte === QUOTE && !this.#isEscaped) {
      this.maxTokenBytes = Math.max(this.maxTokenBytes, this.#stringBytes);
      this.#stringBytes = -1;
      return;
    }
    this.#stringBytes++;
    this.#isEscaped = byte === BACKSLASH && !this.#isEscaped;
  }

  #addStructuralByte(byte = 0): void {
    if (byte === QUOTE) {
      this.#stringBytes = 0;
    } else if (byte === COMMA) {
      this.#addChild();
    } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      this.#depth = Math.min(this.#depth + 1, MAX_TRACKED_DEPTH);
      this.#childCounts[this.#depth] = 0;
      this.#addChild();
    } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      this.#depth = Math.max(this.#depth - 1, 0);
    } else if (byte > SPACE) {
      this.#literalBytes++;
    }
  }

  #addChild(): void {
    const childCount = (this.#childCounts[this.#depth] ?? 0) + 1;
    this.#childCounts[this.#depth] = childCount;
    this.maxChildCount = Math.max(this.maxChildCount, childCount);
    this.valueCount++;
    this.#literalBytes = 0;
  }
}

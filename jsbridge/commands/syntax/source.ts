/** UTF-16 offsets into the script. `from` is inclusive and `to` is exclusive. */
export interface Span {
  from: number;
  to: number;
}

/**
 * Text assembled from segments of the script, without their quotes and escapes, that maps each of its characters back
 * to a script offset.
 */
export class MappedText {
  text = "";
  /** The offset in `text` at which each segment starts. */
  readonly #starts: number[] = [];
  /** The offset in the script at which each segment starts. */
  readonly #origins: number[] = [];

  /** `anchor` is the script offset that an empty text maps to. */
  constructor(readonly anchor: number) {}

  static fromScript(script: string, { from, to }: Span): MappedText {
    return new MappedText(from).append(script.slice(from, to), from);
  }

  /** Appends `text`, which starts at the script offset `origin`. CRLF becomes LF. */
  append(text: string, origin: number): this {
    let offset = origin;
    for (const segment of text.includes("\r\n") ? text.split(/\r(?=\n)/) : [text]) {
      this.#starts.push(this.text.length);
      this.#origins.push(offset);
      this.text += segment;
      offset += segment.length + 1;
    }
    return this;
  }

  /** Appends the range from `from` to `to` of `source`, with its script offsets. */
  appendSlice(source: MappedText, from = 0, to = source.text.length): this {
    for (let segment = source.#findSegment(from), offset = from; offset < to; segment++) {
      this.#starts.push(this.text.length + offset - from);
      this.#origins.push(source.#getOrigin(offset, segment));
      offset = source.#starts[segment + 1] ?? to;
    }
    this.text += source.text.slice(from, to);
    return this;
  }

  slice(from: number, to = this.text.length): MappedText {
    return new MappedText(this.#getOrigin(from)).appendSlice(this, from, to);
  }

  /** Returns the script span of the range from `from` to `to`. A range past the end maps to the last character. */
  getSpan(from = 0, to = this.text.length): Span {
    const last = Math.min(Math.max(to, from + 1), this.text.length) - 1;
    if (last < 0) return { from: this.anchor, to: this.anchor };
    const start = this.#getOrigin(Math.min(from, last));
    return { from: start, to: Math.max(start, this.#getOrigin(last)) + 1 };
  }

  #getOrigin(index: number, segment = this.#findSegment(index)): number {
    return (this.#origins[segment] ?? this.anchor) + index - (this.#starts[segment] ?? 0);
  }

  /** Returns the index of the segment that contains the character at `index`, by binary search. */
  #findSegment(index: number): number {
    let low = 0;
    for (let high = this.#starts.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if ((this.#starts[middle] ?? 0) <= index) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** A read position in a text. Every pattern passed to its methods must be sticky. */
export class Cursor {
  offset = 0;

  constructor(readonly text: string) {}

  get done(): boolean {
    return this.offset >= this.text.length;
  }

  /** The next UTF-16 code unit, or "" at the end. */
  get next(): string {
    return this.text.charAt(this.offset);
  }

  /** Whether `pattern` matches at the cursor. The cursor does not move. */
  matches(pattern: RegExp): boolean {
    pattern.lastIndex = this.offset;
    return pattern.test(this.text);
  }

  /** Advances past `pattern` if it matches at the cursor, and returns whether it did. */
  skip(pattern: RegExp): boolean {
    const isMatch = this.matches(pattern);
    if (isMatch) this.offset = pattern.lastIndex;
    return isMatch;
  }

  /** Like `skip`, but returns the match. */
  consume(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.text);
    if (match) this.offset = pattern.lastIndex;
    return match;
  }

  getSpanFrom(from: number): Span {
    return { from, to: this.offset };
  }
}

/** Returns the 1-based line and column of `offset`. The column counts code points. */
export function getLineAndColumn(script: string, offset: number): { line: number; column: number } {
  const lines = script.slice(0, offset).split("\n");
  const surrogatePairs = /[\ud800-\udbff][\udc00-\udfff]/g;
  return { line: lines.length, column: (lines.at(-1) ?? "").replace(surrogatePairs, " ").length + 1 };
}

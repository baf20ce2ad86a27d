/** Reads a workspace file incrementally. Import this module dynamically, because it includes the JSON parser. */

import { getManyValues, none } from "stream-chain/core";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser, type Token, type TokenSource } from "stream-json/core/parser.js";
import { getErrorMessage } from "../../client/index.ts";
import { isRecord, MAX_NESTING } from "../../values/index.ts";
import { checkWorkspaceTable, createDamagedError, parseWorkspaceDocument } from "./document-schema.ts";
import {
  WORKSPACE_FORMAT,
  WORKSPACE_VERSION,
  type Workspace,
  WorkspaceError,
  type WorkspaceTable,
} from "./workspace.ts";

/** The text of a workspace file, in chunks of any size. */
export type TextChunks = AsyncIterable<string> | Iterable<string>;

/** Consecutive items of one table. A table has at least one page, and only its last page can be empty. */
export interface ItemPage extends WorkspaceTable {
  tableIndex: number;
  /** The number of the table's items in earlier pages. */
  offset: number;
}

/** The number of characters that are tokenized at once, which bounds the memory that tokens and a page use. */
const SLICE_LENGTH = 1 << 16;
/** The estimated memory that a token adds to the document, apart from its text. */
const TOKEN_BYTES = 16;
/** Several times what the largest design and the definitions of 2,500 tables need. */
const DEFAULT_MAX_BUFFERED_BYTES = 256 << 20;
/** The number of open containers in the list of tables and in a list of items, including the document. */
const TABLES_DEPTH = 2;
const ITEMS_DEPTH = 4;

/** Builds the document from its tokens, and moves its items into pages, so that they never accumulate. */
export class WorkspaceReader {
  readonly #parse: TokenSource;
  readonly #maxBufferedBytes: number;
  readonly #assembler = new Assembler();
  /** The number of the current table's items that have been moved into pages. */
  #offset = 0;
  /** True while the tokens are inside a table's `items`. */
  #isInItems = false;
  /** The estimated memory of the items that are not in a page yet, and of the rest of the document. */
  readonly #bufferedBytes = { items: 0, outline: 0 };

  /** `maxBufferedBytes` limits the estimated memory of everything that has been read but not yielded. */
  constructor(maxBufferedBytes = DEFAULT_MAX_BUFFERED_BYTES) {
    this.#parse = jsonParser({ streamValues: false, maxDepth: MAX_NESTING, maxPackedLength: maxBufferedBytes });
    this.#maxBufferedBytes = maxBufferedBytes;
  }

  /** Yields the items in `chunks`, in the file's order. Throws a WorkspaceError at the first invalid part. */
  async *readPages(chunks: TextChunks): AsyncGenerator<ItemPage> {
    for await (const chunk of chunks) {
      for (let start = 0; start < chunk.length; start += SLICE_LENGTH) {
        yield* this.#consumeText(chunk.slice(start, start + SLICE_LENGTH));
      }
    }
    yield* this.#consumeText(none);
  }

  /** Returns the validated workspace, without items. Call it when `readPages` has finished. */
  getOutline(): Workspace {
    return parseWorkspaceDocument(this.#assembler.current);
  }

  /** Like `getOutline`, but returns only the members that precede `tables`. Call it when a page has been yielded. */
  getHeader(): Workspace {
    const members = this.#assembler.stack[0] as object;
    // Required members may follow the tables. If they do not, getOutline reports them.
    return parseWorkspaceDocument({
      format: WORKSPACE_FORMAT,
      version: WORKSPACE_VERSION,
      name: "",
      ...members,
      tables: [],
    });
  }

  *#consumeText(text: string | typeof none): Generator<ItemPage> {
    const assembler = this.#assembler;
    for (const token of this.#tokenize(text)) {
      assembler.consume(token);
      this.#countToken(token);
      if (assembler.depth === TABLES_DEPTH && token.name === "endObject" && assembler.path[0] === "tables") {
        yield* this.#takeLastPage();
      }
    }
    yield* this.#takeCompleteItems();
    if (this.#bufferedBytes.items + this.#bufferedBytes.outline > this.#maxBufferedBytes) {
      const detail = `Its design, its definitions or one item need more than ${this.#maxBufferedBytes} bytes of memory.`;
      throw new WorkspaceError("too-large", `This workspace cannot be opened. ${detail}`);
    }
  }

  /** Updates `#isInItems` and `#bufferedBytes` for `token`, which the assembler has just consumed. */
  #countToken(token: Token): void {
    const { depth } = this.#assembler;
    if (depth < ITEMS_DEPTH) this.#isInItems = false;
    if (depth === ITEMS_DEPTH && token.name === "startArray") {
      const [member, tableIndex, tableMember] = this.#assembler.path;
      this.#isInItems = member === "tables" && typeof tableIndex === "number" && tableMember === "items";
    }
    const bytes = TOKEN_BYTES + ("value" in token && typeof token.value === "string" ? token.value.length : 0);
    if (this.#isInItems) this.#bufferedBytes.items += bytes;
    else this.#bufferedBytes.outline += bytes;
  }

  #tokenize(text: string | typeof none): Token[] {
    try {
      // The parser is flushed by `none`, which its type declaration omits.
      const tokens = this.#parse(text as string);
      return tokens === none ? [] : getManyValues(tokens);
    } catch (error) {
      const path = this.#assembler.path.slice(0, ITEMS_DEPTH - 1).join(".");
      throw createDamagedError(
        `its JSON is invalid or truncated${path && ` in or after ${path}`} (${getErrorMessage(error)})`,
      );
    }
  }

  /** Yields the items that the open table has so far. Items that precede their table's definition wait for it. */
  *#takeCompleteItems(): Generator<ItemPage> {
    if (!this.#isInItems) return;
    const { path, stack, current } = this.#assembler;
    // The stack holds each open container, followed by the key of its open member.
    const [, , , , table, , items] = [...stack, current];
    if (!isRecord(table) || !("definition" in table) || !Array.isArray(items) || items.length === 0) return;
    const page = this.#createPage({ ...table, items: items.splice(0) }, path[1] as number);
    this.#offset += page.items.length;
    yield page;
  }

  /** Yields the remaining items of the table that has just ended. */
  *#takeLastPage(): Generator<ItemPage> {
    const tables = this.#assembler.current;
    if (!Array.isArray(tables)) return;
    const table = tables.at(-1);
    const page = this.#createPage(table, tables.length - 1);
    table.items = [];
    this.#offset = 0;
    yield page;
  }

  #createPage(table: unknown, tableIndex: number): ItemPage {
    // The header is checked first, so that a file of a newer version is reported as such.
    if (tableIndex === 0 && this.#offset === 0) this.getHeader();
    checkWorkspaceTable(table, tableIndex, this.#offset);
    this.#bufferedBytes.items = 0;
    return { ...table, tableIndex, offset: this.#offset };
  }
}

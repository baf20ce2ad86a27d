/** Reads the items that `Packer` in engine/internal/attr/packed.go writes. It describes the format. */
import type { AttributeValue, Item } from "../../contract/index.ts";

const END = 0;
const NEW_NAME = 1;
const FIRST_NAME = 2;
const BACKSLASH = 0x5c;
const LETTER_T = 0x74;
/** The numbers of `attr.Type`. */
const [S, N, B, SS, NS, BS, BOOL, NULL, L] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

const decoder = new TextDecoder();

/** Sets an own property of `item`, even for the name `__proto__`, for which assignment would set the prototype. */
export function setAttribute(item: Item, name: string, value: AttributeValue): void {
  if (name !== "__proto__") item[name] = value;
  else Object.defineProperty(item, name, { value, enumerable: true, writable: true, configurable: true });
}

/** Reads the groups that start at `offset` and end with a length of 0. Returns their items and the bytes that follow. */
export function readPackedItems(bytes: Uint8Array, offset: number): [Item[], Uint8Array] {
  const lengths = new DataView(bytes.buffer, bytes.byteOffset);
  const reader = new ItemReader();
  for (let start = offset + 4; ; ) {
    const end = start + lengths.getUint32(start - 4, true);
    if (end === start) return [reader.items, bytes.subarray(end)];
    reader.readGroup(decoder.decode(bytes.subarray(start, end)));
    start = end + 4;
  }
}

class ItemReader {
  readonly items: Item[] = [];
  readonly #names: string[] = [];
  #text = "";
  #offset = 0;

  readGroup(text: string): void {
    this.#text = text;
    this.#offset = 0;
    while (this.#offset < text.length) this.items.push(this.#readFields());
  }

  #readCode(): number {
    const code = this.#text.charCodeAt(this.#offset);
    this.#offset++;
    return code;
  }

  #readFields(): Item {
    const item: Item = {};
    for (let code = this.#readCode(); code !== END; code = this.#readCode()) {
      const name = code === NEW_NAME ? this.#readNewName() : (this.#names[code - FIRST_NAME] as string);
      setAttribute(item, name, this.#readValue(this.#readCode()));
    }
    return item;
  }

  #readNewName(): string {
    const name = this.#readString();
    this.#names.push(name);
    return name;
  }

  #readValue(type: number): AttributeValue {
    if (type === S) return { S: this.#readString() };
    if (type === N) return { N: this.#readString() };
    if (type === B) return { B: this.#readString() };
    if (type === SS) return { SS: this.#readMembers() };
    if (type === NS) return { NS: this.#readMembers() };
    if (type === BS) return { BS: this.#readMembers() };
    if (type === BOOL) return { BOOL: this.#readCode() === LETTER_T };
    if (type === NULL) return { NULL: true };
    return type === L ? { L: this.#readElements() } : { M: this.#readFields() };
  }

  #readElements(): AttributeValue[] {
    const elements: AttributeValue[] = [];
    for (let type = this.#readCode(); type !== END; type = this.#readCode()) elements.push(this.#readValue(type));
    return elements;
  }

  #readMembers(): string[] {
    const members: string[] = [];
    while (this.#readCode() !== END) members.push(this.#readString());
    return members;
  }

  #readString(): string {
    const hasEscapes = this.#readCode() === BACKSLASH;
    const end = this.#text.indexOf(hasEscapes ? "\0" : '"', this.#offset);
    const text = this.#text.slice(this.#offset, end);
    this.#offset = end + 1;
    return hasEscapes ? JSON.parse(text) : text;
  }
}

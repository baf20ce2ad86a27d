import { legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-browser.js";
import type { ImportContext } from "../common/context.ts";
import { createNote, ImportError, throwImportError } from "../common/messages.ts";

/** Reports whether `text`, the result of decoding `bytes`, shows that they are not text in `encoding`. */
function isMalformed(text: string, bytes: Uint8Array, encoding: string): boolean {
  if (text.slice(0, 8).includes("\0")) return true;
  if (!text.includes("\ufffd")) return false;
  // U+FFFD replaces invalid bytes, but a valid file may contain it too.
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return false;
  } catch {
    return true;
  }
}

/**
 * Decodes `bytes` by the WHATWG decode algorithm: a byte order mark decides the encoding, and otherwise the `encoding`
 * option does. Invalid bytes raise a question, since replacing them would change the data.
 */
export function decodeText(bytes: Uint8Array, context: ImportContext): string {
  const { encoding = "utf-8" } = context.answers;
  context.recordQuestion({ option: "encoding", value: encoding });
  let text: string;
  try {
    text = legacyHookDecode(bytes, encoding);
  } catch {
    throwImportError("unknownEncoding", encoding);
  }
  if (!isMalformed(text, bytes, encoding)) return text;
  const open = createNote("askEncoding", encoding);
  context.recordQuestion({ option: "encoding", value: encoding, open });
  throw new ImportError(open);
}

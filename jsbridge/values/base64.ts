import { toBase64 } from "../client/index.ts";

export function decodeBase64(base64: string): Uint8Array {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

export function encodeTextAsBase64(text: string): string {
  return toBase64(new TextEncoder().encode(text));
}

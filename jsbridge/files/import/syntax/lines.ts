export const withUnixLineEnds = (text: string) => text.replace(/\r\n?/g, "\n");

/** Returns the 1-based number of the line of `text` that contains `offset`. */
export function getLineNumber(text: string, offset: number): number {
  let line = 1;
  for (let lineEnd = text.indexOf("\n"); lineEnd >= 0 && lineEnd < offset; lineEnd = text.indexOf("\n", lineEnd + 1))
    line++;
  return line;
}

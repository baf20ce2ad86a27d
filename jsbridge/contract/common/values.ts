/** DynamoDB's own JSON shapes, as they travel on the wire: numbers are strings, binaries are base64. */

export type AttributeValue =
  | { S: string }
  | { N: string }
  | { B: string }
  | { BOOL: boolean }
  | { NULL: true }
  | { SS: string[] }
  | { NS: string[] }
  | { BS: string[] }
  | { L: AttributeValue[] }
  | { M: Item };

export type Item = Record<string, AttributeValue>;

/** The body of any request or reply. The engine validates it; TypeScript only carries it. */
export type Body = Record<string, unknown>;

/** A figure for reads and one for writes. */
export type ByUse<Figure> = [read: Figure, write: Figure];

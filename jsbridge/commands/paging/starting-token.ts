/** The AWS CLI's own `NextToken`, which holds a page's start and the number of its items already returned. */
import { decodeBase64 } from "../../values/index.ts";

export interface PagePosition {
  /** Undefined for the first page. */
  start: unknown;
  skip: number;
}

/** Formats the JSON as Python does, so that the token is identical to the one that the CLI prints. */
export function encodeToken({ start, skip }: PagePosition, startMember: string): string {
  const json = JSON.stringify(
    { [startMember]: start ?? null, ...(skip > 0 && { boto_truncate_amount: skip }) },
    null,
    1,
  )
    .replace(/,\n */g, ", ")
    .replace(/\n */g, "")
    .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return btoa(json);
}

/** Returns undefined unless `token` is a valid token for the request member `startMember`. */
export function decodeToken(token: string, startMember: string): PagePosition | undefined {
  try {
    const { [startMember]: start, boto_truncate_amount: skip = 0 } = JSON.parse(
      new TextDecoder().decode(decodeBase64(token)),
    );
    return start !== undefined && Number.isInteger(skip) && skip >= 0 ? { start: start ?? undefined, skip } : undefined;
  } catch {
    return undefined;
  }
}

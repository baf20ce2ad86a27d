/** Truncates `text` to `maxLength` UTF-16 units and appends an ellipsis. It never splits a surrogate pair. */
export function truncateText(text: string, maxLength = 60): string {
  return text.length > maxLength ? `${text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

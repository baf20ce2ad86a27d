const REVOKE_DELAY_MS = 60_000;

/** Starts a browser download of `content`. `type` is the MIME type, and applies only if `content` is a string. */
export function downloadFile(fileName: string, content: Blob | string, type = "text/plain"): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(typeof content === "string" ? new Blob([content], { type }) : content);
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_DELAY_MS);
}

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

export function findOnPath(...names: string[]): string | undefined {
  const directories = process.env.PATH?.split(delimiter) ?? [];
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
}

/** Returns the path of Chromium, or undefined to make Playwright use the browser that it installed. */
export function findChromium(): string | undefined {
  // The Makefile reads the same list, which is in order of preference.
  const names = readFileSync(new URL("chromium-names.txt", import.meta.url), "utf8")
    .trim()
    .split(/\s+/);
  return process.env.CHROMIUM || findOnPath(...names);
}

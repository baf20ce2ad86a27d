import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const siteDirectory = join(import.meta.dirname, "..");

test("no class is defined by two style sheets, since the page loads them all into one document", () => {
  const filesByClass = new Map();
  for (const file of readdirSync(siteDirectory, { recursive: true }).filter((name) => name.endsWith(".css"))) {
    for (const [name] of readFileSync(join(siteDirectory, file), "utf8").matchAll(/^\.[\w-]+(?= \{|,$)/gm)) {
      filesByClass.set(name, new Set(filesByClass.get(name)).add(file));
    }
  }
  expect(filesByClass.get(".button")).toEqual(new Set([join("ui", "kit.css")]));
  expect([...filesByClass].filter(([, files]) => files.size > 1)).toEqual([]);
});

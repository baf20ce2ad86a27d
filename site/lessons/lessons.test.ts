import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fillFigures } from "./build/figures.ts";
import { lessonIds } from "./course.ts";

const readLessonText = (id, language) => readFileSync(new URL(`${id}/${language}.md`, import.meta.url), "utf8");
const findPlaceholders = (text) => [...text.matchAll(/\{\{([\w. ]+)/g)].map(([, name]) => name).sort();

test.each(lessonIds)("%s has no literal figures, and the same placeholders in both languages", (id) => {
  const [en, ja] = [readLessonText(id, "en"), readLessonText(id, "ja")];
  const literalText = (en + ja).replace(/\{\{.*?\}\}|`.*?`|\b2025\b/g, "");
  expect(literalText.match(/\d[\d,.]*\d|\$\d|\d ?(?:[RW]CU|[KMG]?B|ms|%)/g)).toBeNull();
  expect(findPlaceholders(ja)).toEqual(findPlaceholders(en));
});

test("a placeholder without a figure fails the build", () => {
  expect(fillFigures("{{get.a.units}}", { get: { a: { units: "1 RCU" } } })).toContain(">1 RCU<");
  expect(() => fillFigures("{{get.b.units}}", { get: { b: {} } })).toThrow(
    "No figure matches the placeholder {{get.b.units}}",
  );
});

/** Runs a lesson on the engine, and renders its text with the results. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { createEmptyDesign } from "../../../jsbridge/design/index.ts";
import { createShareFragment } from "../../../jsbridge/files/index.ts";
import { open } from "../../../jsbridge/index.ts";
import { runSnippets } from "../../snippet/article/run-snippets.ts";
import { renderStaticOutput } from "../../snippet/article/static-output.tsx";
import { SNIPPET_TAG, type SnippetSource } from "../../snippet/common/contract.ts";
import type { SnippetResult } from "../../snippet/common/database.ts";
import type { Catalogue, Language } from "../../strings/catalogue.ts";
import { checkAnswer } from "../check-answer.ts";
import type { CheckableTask, LessonId, LessonPage, LessonPart } from "../course.ts";
import type { Figures, Lesson, LessonSnippet } from "../lesson.ts";
import { fillFigures, getResultFigures } from "./figures.ts";
import { measureLimits } from "./limits.ts";

const markdown = new MarkdownIt({ typographer: true });
const { escapeHtml } = markdown.utils;

interface SnippetRun {
  source: SnippetSource;
  sides: SnippetResult[];
}

export interface LocalizedLesson {
  title: string;
  page: LessonPage;
}

/** Converts a lesson's snippet to a snippet source, with `table` encoded in the `share` attribute. */
async function buildSnippetSource({ table, code, attributes }: LessonSnippet): Promise<SnippetSource> {
  const fragment =
    table && (await createShareFragment({ name: "", tables: [table], design: createEmptyDesign(), settings: {} }));
  const share = new URLSearchParams(fragment).get("share");
  return { attributes: { ...attributes, ...(share && { share }) }, setupScripts: [], scripts: [code].flat() };
}

export async function buildCheckableTask({ task }: Lesson): Promise<CheckableTask> {
  const exercise = { table: task.table.definition.TableName, goals: task.goals };
  return { source: await buildSnippetSource(task), exercise };
}

/** Runs the `snippets` of lesson `id`. Throws if a snippet's first error is not its `expectedError`. */
async function runLessonSnippets(
  id: string,
  snippets: Record<string, LessonSnippet>,
): Promise<Record<string, SnippetRun>> {
  const entries = await Promise.all(
    Object.entries(snippets).map(async ([name, snippet]) => ({
      name,
      location: `Lesson ${id}, ${name}`,
      source: await buildSnippetSource(snippet),
    })),
  );
  const results = await runSnippets(entries);
  const runs = entries.map(({ name, location, source }, index) => {
    const sides = results[index] ?? [];
    const failure = sides.flatMap(({ outcomes }) => outcomes).find(({ error }) => error)?.error;
    const expectedError = snippets[name]?.expectedError;
    if (failure?.name !== expectedError) {
      throw new Error(`${location}: ${failure?.message ?? `expected ${expectedError}, but no request failed`}`);
    }
    return [name, { source, sides }];
  });
  return Object.fromEntries(runs);
}

/** Returns the HTML of a snippet element, with pre-rendered output. */
function renderSnippet({ source, sides }: SnippetRun, language: Language, labels?: string): string {
  const attributes = { ...source.attributes, ...(labels && { labels }), lang: language };
  const attributeHtml = Object.entries(attributes).map(([name, value]) => ` ${name}="${escapeHtml(value)}"`);
  const blocks = source.scripts.map((script) => `<pre>${escapeHtml(script)}</pre>`);
  const output = renderStaticOutput({ ...source, attributes }, sides, language);
  return `<${SNIPPET_TAG}${attributeHtml.join("")}>${blocks.join("")}${output}</${SNIPPET_TAG}>`;
}

function requireValue<Value>(value: Value | undefined, description: string): Value {
  if (value === undefined) throw new Error(`A lesson has no ${description}.`);
  return value;
}

/**
 * Runs lesson `id` and renders it in each language. Throws if the solution does not meet the goals of the task, or if
 * the initial code already does.
 */
export async function buildLesson(id: LessonId): Promise<Catalogue<LocalizedLesson>> {
  const { lesson }: { lesson: Lesson } = await import(`../${id}/lesson.ts`);
  const { task } = lesson;
  const runs = await runLessonSnippets(id, { ...lesson.snippets, task, solution: { ...task, code: task.solution } });
  const checkableTask = await buildCheckableTask(lesson);
  const meetsGoals = async (answer: string) => (await checkAnswer(open, checkableTask, answer)).solved;
  if (await meetsGoals(task.code)) throw new Error(`Lesson ${id}: task.code already meets the goals.`);
  if (!(await meetsGoals(task.solution))) throw new Error(`Lesson ${id}: task.solution does not meet the goals.`);

  const measurements = await lesson.measure?.();
  const figures: Figures = { limit: await measureLimits(), ...measurements?.figures };
  for (const [name, { sides }] of Object.entries(runs)) {
    const [a = {}, b = {}] = sides.map(getResultFigures);
    figures[name] = { ...a, a, b };
  }
  const renderMarkdown = (text: string) => fillFigures(markdown.render(text), figures);

  function renderPart(text: string, language: Language): LessonPart {
    const [, directive, name = "", argument] = /^\{\{(show|chart) (\w+)(?:: (.*))?\}\}$/.exec(text) ?? [];
    if (directive === "show") return { html: renderSnippet(requireValue(runs[name], name), language, argument) };
    if (directive === "chart") {
      return { caption: argument ?? "", report: requireValue(measurements?.charts?.[name], name) };
    }
    return { html: renderMarkdown(text) };
  }

  async function renderLesson(language: Language): Promise<LocalizedLesson> {
    const text = await readFile(join(import.meta.dirname, "..", id, `${language}.md`), "utf8");
    const sections = /^# (.*?)\n(.*)\n(## .*?)\{\{task\}\}(.*)$/s.exec(text) ?? undefined;
    const [, title = "", body = "", statement = "", hint = ""] = requireValue(sections, "title or task");
    const parts = body.split(/^(\{\{(?:show|chart) .*)$/m).filter((part) => part.trim());
    return {
      title,
      page: {
        parts: parts.map((part) => renderPart(part, language)),
        task: {
          ...checkableTask,
          statement: renderMarkdown(statement),
          hint: renderMarkdown(hint),
          solution: task.solution,
        },
      },
    };
  }
  return { en: await renderLesson("en"), ja: await renderLesson("ja") };
}

/** Keeps the reader's edits to the snippets of a lesson. They belong to no workspace, and so to no session. */
import type { LessonId } from "../../lessons/course.ts";
import { EDIT_EVENT, SNIPPET_TAG } from "../../snippet/common/contract.ts";
import { readSource } from "../../snippet/element/read-source.ts";
import { readPreference, writePreference } from "../state/preferences.ts";

/** The text of each edited snippet, by lesson and snippet index. Both languages have the same snippets. */
const editedScripts = new Map<string, string[]>();

/**
 * Restores the edits to the snippets in `article`, and records further ones until the page is unloaded. The answer to
 * the task is also stored, so it survives a reload.
 */
export function persistEdits(article: HTMLElement, lessonId: LessonId): void {
  const answerPreference = `answer.${lessonId}`;
  for (const [index, snippet] of [...article.querySelectorAll(SNIPPET_TAG)].entries()) {
    const key = `${lessonId}/${index}`;
    const isTask = snippet.closest(".task") !== null;
    const storedAnswer = isTask ? readPreference(answerPreference) : undefined;
    snippet.setScripts(editedScripts.get(key) ?? (storedAnswer === undefined ? [] : [storedAnswer]));
    snippet.addEventListener(EDIT_EVENT, () => {
      const { scripts } = snippet.getSource();
      editedScripts.set(key, scripts);
      const isOriginal = scripts[0] === readSource(snippet).scripts[0];
      if (isTask) writePreference(answerPreference, isOriginal ? undefined : scripts[0]);
    });
  }
}

import { signal } from "@preact/signals";
import type { LessonId } from "../../lessons/course.ts";
import { readPreference, writePreference } from "../state/preferences.ts";

const readSolvedLessons = () => readPreference("lessons")?.split(" ") ?? [];

/** The lessons whose task has been solved in this browser. */
export const solvedLessons = signal(new Set(readSolvedLessons()));

export function markSolved(id: LessonId): void {
  // Merge with the stored ids, which another tab may have added to.
  solvedLessons.value = new Set([...solvedLessons.value, ...readSolvedLessons(), id]);
  writePreference("lessons", [...solvedLessons.value].join(" "));
}

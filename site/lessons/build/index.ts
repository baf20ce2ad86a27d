/** Importing this module runs and renders every lesson. */
import { lessonIds } from "../course.ts";
import { buildLesson } from "./pages.ts";

export const lessons = await Promise.all(lessonIds.map(async (id) => ({ id, languages: await buildLesson(id) })));

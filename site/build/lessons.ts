import { join } from "node:path";
import type { Plugin } from "vite";
import type * as LessonsModule from "../lessons/build/index.ts";
import { importInNode } from "./import-in-node.ts";

const COURSE_MODULE = "virtual:lessons";

/**
 * Runs and renders the lessons, and provides them as virtual modules: one that lists the course, and one per lesson and
 * language that is loaded on demand.
 */
export function createLessonsPlugin(): Plugin {
  let buildPromise: Promise<typeof LessonsModule> | undefined;
  return {
    name: "lessons",
    resolveId: { filter: { id: /^virtual:lessons/ }, handler: (id) => `\0${id}` },
    load: {
      filter: { id: /^.virtual:lessons/ },
      async handler(moduleId) {
        buildPromise ??= importInNode<typeof LessonsModule>(join(import.meta.dirname, "../lessons/build/index.ts"));
        const { lessons } = await buildPromise;
        for (const { id, languages } of lessons) {
          for (const [language, { page }] of Object.entries(languages)) {
            if (moduleId === `\0${COURSE_MODULE}/${id}-${language}`)
              return `export const page = ${JSON.stringify(page)};`;
          }
        }
        const listings = lessons.map(({ id, languages: { en, ja } }) => {
          const formatLoader = (language: string) => `${language}: () => import("${COURSE_MODULE}/${id}-${language}")`;
          const title = JSON.stringify({ en: en.title, ja: ja.title });
          return `{ id: "${id}", title: ${title}, load: { ${formatLoader("en")}, ${formatLoader("ja")} } }`;
        });
        return `export const course = [${listings.join()}];`;
      },
    },
  };
}

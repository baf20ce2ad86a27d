import type { ImportAnswers, ImportQuestion } from "../../../jsbridge/files/index.ts";

/** Returns a copy of `answers` with `value` as the answer to the question. An empty `value` removes the answer. */
export function withAnswer(
  answers: ImportAnswers,
  { option, key }: ImportQuestion,
  value: ImportQuestion["value"],
): ImportAnswers {
  const answer = value === "" ? undefined : value;
  if (key === undefined) return { ...answers, [option]: answer };
  return { ...answers, [option]: { ...(answers[option] as object), [key]: answer } };
}

/** Returns a copy of `answers` that targets `table`, with any selected key attributes moved to that name. */
export function withTableName(answers: ImportAnswers, table: string): ImportAnswers {
  const [keys] = Object.values(answers.keys ?? {}) as string[][];
  return { ...answers, table, keys: keys && { [table]: keys } };
}

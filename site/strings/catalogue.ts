import { formatNumber } from "./format.ts";

export type Language = "en" | "ja";

/** The strings of one feature in every language. A string with parameters is a function. */
export type Catalogue<Strings> = Record<Language, Strings>;

/** `en` determines the type, so a translation that is missing or has other parameters does not compile. */
export function defineCatalogue<Strings>(en: Strings, ja: NoInfer<Strings>): Catalogue<Strings> {
  return { en, ja };
}

/** Returns the language for a BCP 47 `tag` such as "ja-JP". The default is English. */
export function parseLanguageTag(tag: string): Language {
  return /^ja\b/i.test(tag) ? "ja" : "en";
}

/** Formats `count` with an English noun: "1 item", "2,000 items". */
export function formatCount(count: number, singular: string, pluralForm = `${singular}s`): string {
  return `${formatNumber(count, 3)} ${count === 1 ? singular : pluralForm}`;
}

/** One text in every language, for text that is stored and must still follow a later change of language. */
export type LocalizedText = Catalogue<string>;

/** Returns the text that `select` builds from `catalogue`, in every language. */
export function localizeText<Strings>(catalogue: Catalogue<Strings>, select: (t: Strings) => string): LocalizedText {
  return { en: select(catalogue.en), ja: select(catalogue.ja) };
}

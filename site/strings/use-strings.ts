import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Catalogue, Language } from "./catalogue.ts";

/** The language is a context, not a global, because snippets on one page may use different languages. */
export const LanguageContext = createContext<Language>("en");

export function useStrings<Strings>(strings: Catalogue<Strings>): Strings {
  return strings[useContext(LanguageContext)];
}

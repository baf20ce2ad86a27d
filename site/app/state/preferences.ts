import { effect, signal } from "@preact/signals";
import { type Catalogue, type Language, parseLanguageTag } from "../../strings/catalogue.ts";

export type Theme = "light" | "dark";

export const language = signal<Language>("en");
export const theme = signal<Theme>("light");

/** Returns the strings of `catalogue` in the current language. Components call `useStrings` instead. */
export function getStrings<Strings>(catalogue: Catalogue<Strings>): Strings {
  return catalogue[language.value];
}

/** Reads preference `name` from localStorage. Returns undefined if it is not set or storage is blocked. */
export function readPreference(name: string): string | undefined {
  try {
    return localStorage.getItem(`dynascope.v1.${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Writes preference `name` to localStorage, or removes it if `value` is undefined. */
export function writePreference(name: string, value: string | undefined): void {
  try {
    if (value === undefined) localStorage.removeItem(`dynascope.v1.${name}`);
    else localStorage.setItem(`dynascope.v1.${name}`, value);
  } catch {
    // Browsers throw when storage is blocked or full. The preference then lasts only until the page is unloaded.
  }
}

export function setLanguage(preferred: Language): void {
  language.value = preferred;
  writePreference("language", preferred);
}

export function setTheme(preferred: Theme): void {
  theme.value = preferred;
  writePreference("theme", preferred);
}

/** Sets `language` and `theme` from the stored preferences, or else the browser's, and applies them to `<html>`. */
export function watchPreferences(): void {
  const darkQuery = matchMedia("(prefers-color-scheme: dark)");
  const updateTheme = () => {
    theme.value = (readPreference("theme") ?? (darkQuery.matches && "dark")) === "dark" ? "dark" : "light";
  };
  updateTheme();
  darkQuery.addEventListener("change", updateTheme);
  language.value = parseLanguageTag(readPreference("language") ?? navigator.language);
  effect(() => {
    document.documentElement.lang = language.value;
    document.documentElement.dataset.theme = theme.value;
  });
}

const THEME_ATTRIBUTES = ["theme", "data-theme", "data-bs-theme", "data-color-mode", "data-mode", "class"];

function getSelfAndAncestors(element: Element | null): Element[] {
  return element ? [element, ...getSelfAndAncestors(element.parentElement)] : [];
}

/** Returns the theme of the nearest attribute that declares one, such as `class="dark"` or `data-theme="light"`. */
function findDeclaredTheme(snippet: Element): string | undefined {
  return getSelfAndAncestors(snippet)
    .flatMap((element) => THEME_ATTRIBUTES.map((name) => element.getAttribute(name) ?? ""))
    .map((value) => /(?:^|\s)(?:theme-)?(dark|light)(?:-mode|-theme)?(?:\s|$)/.exec(value)?.[1])
    .find(Boolean);
}

/** Returns "dark" if `snippet` inherits a dark `color-scheme` or a light text color, and otherwise "light". */
function inferTheme(snippet: Element, themeRoot: HTMLElement): string {
  const { color, colorScheme } = getComputedStyle(snippet);
  // The computed value of `color-mix` is `color(srgb r g b)`, whatever notation the page uses.
  themeRoot.style.color = `color-mix(in srgb, ${color}, ${color})`;
  const channels =
    getComputedStyle(themeRoot)
      .color.match(/[\d.]+(?:e-\d+)?/g)
      ?.slice(0, 3) ?? [];
  const isTextLight = channels.reduce((sum, channel) => sum + Number(channel), 0) > 1.5;
  return isTextLight || /^(only )?dark( only)?$/.test(colorScheme) ? "dark" : "light";
}

/** Applies the page's theme to `themeRoot`, the outermost element in the shadow root, until `signal` is aborted. */
export function observeTheme(snippet: Element, themeRoot: HTMLElement, signal: AbortSignal): void {
  const updateTheme = () => {
    themeRoot.style.colorScheme = findDeclaredTheme(snippet) ?? inferTheme(snippet, themeRoot);
  };
  const observer = new MutationObserver(updateTheme);
  for (const element of getSelfAndAncestors(snippet)) {
    observer.observe(element, { attributes: true });
    element.addEventListener(
      "transitionend",
      ({ target }) => {
        if (target === element) updateTheme();
      },
      { signal },
    );
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", updateTheme, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  updateTheme();
}

// Inlined in index.html. Before the first paint, it applies the language and theme, and inserts the pre-rendered page.
{
  const { editor } = document.currentScript.dataset;
  // The editor downloads while the link would be idle, before the engine is requested.
  const isDefaultRoute = /^(#\/?(explore\/?)?)?$/.test(location.hash);
  if (isDefaultRoute) {
    document.head.append(Object.assign(document.createElement("link"), { rel: "modulepreload", href: editor }));
  }

  const readPreference = (name) => {
    try {
      return localStorage.getItem(`dynascope.v1.${name}`);
    } catch {
      return null;
    }
  };
  const root = document.documentElement;
  root.lang = /^ja\b/i.test(readPreference("language") ?? navigator.language) ? "ja" : "en";
  root.dataset.theme = readPreference("theme") ?? "";
  // The pre-rendered page shows the shop sample, which opens only on a first visit to the default route.
  if (readPreference("returning") || !isDefaultRoute) {
    document.getElementById("first-run").remove();
  } else {
    document.getElementById("app").append(document.getElementById(`first-paint-${root.lang}`).content);
  }
}

import { shellStrings } from "../../strings/shell.ts";
import { showToast } from "../../ui/toast.tsx";
import { getStrings } from "../state/preferences.ts";

/**
 * Requests again the JavaScript libraries that the page downloads before the service worker controls it, so that the
 * worker caches them.
 */
function cacheDownloadedLibraries(): void {
  const requestedUrls = new Set<string>();
  new PerformanceObserver((list) => {
    for (const { name: url } of list.getEntries()) {
      if (!url.includes("/assets/guest-") || requestedUrls.has(url)) continue;
      requestedUrls.add(url);
      fetch(url).catch(() => {});
    }
  }).observe({ type: "resource", buffered: true });
}

/**
 * Registers the service worker, and offers a reload when a worker of a newer release takes control of the page.
 * Installation downloads the whole site, so it waits for `pageReady`.
 */
export async function registerServiceWorker(pageReady: Promise<void>): Promise<void> {
  // Service workers are unavailable over plain HTTP and in a sandboxed frame. The page works without one.
  if (!("serviceWorker" in navigator)) return;
  const container = navigator.serviceWorker;
  let hasController = container.controller !== null;
  container.addEventListener("controllerchange", () => {
    const t = getStrings(shellStrings);
    if (hasController)
      showToast(t.newRelease, { sticky: true, action: { label: t.reload, run: () => location.reload() } });
    else cacheDownloadedLibraries();
    hasController = true;
  });
  await pageReady;
  await container.register("./service-worker.js");
}

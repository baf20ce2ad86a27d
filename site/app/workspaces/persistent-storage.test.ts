import { afterEach, expect, test, vi } from "vitest";

const { showToast } = vi.hoisted(() => ({ showToast: vi.fn() }));
vi.mock("../../ui/toast.tsx", () => ({ showToast }));

afterEach(() => {
  vi.unstubAllGlobals();
  showToast.mockClear();
});

const FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";
const SAFARI = "Mozilla/5.0 (Macintosh) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15";

/** Simulates `loadCount` page loads, each with two changes to a workspace. Returns the mock of `persist`. */
async function saveWork(userAgent, { isPersistent = false, loadCount = 1 } = {}) {
  const persist = vi.fn(async () => true);
  const stored = new Map();
  vi.stubGlobal("navigator", { userAgent, storage: { persist, persisted: async () => isPersistent } });
  vi.stubGlobal("localStorage", { getItem: (key) => stored.get(key), setItem: (key, value) => stored.set(key, value) });
  for (let load = 0; load < loadCount; load++) {
    vi.resetModules();
    const { protectSavedWork } = await import("./persistent-storage.ts");
    await Promise.all([protectSavedWork(), protectSavedWork()]);
  }
  return persist;
}

test("a browser that decides silently is asked once", async () => {
  expect(await saveWork(SAFARI)).toHaveBeenCalledOnce();
  expect(showToast).not.toHaveBeenCalled();
});

test("Firefox is asked only after a click on the offer, which is shown once", async () => {
  const persist = await saveWork(FIREFOX, { loadCount: 2 });
  expect(persist).not.toHaveBeenCalled();
  expect(showToast).toHaveBeenCalledOnce();
  await showToast.mock.calls[0][1].action.run();
  expect(persist).toHaveBeenCalledOnce();
});

test("nothing is requested or offered if storage is already persistent", async () => {
  expect(await saveWork(FIREFOX, { isPersistent: true })).not.toHaveBeenCalled();
  expect(showToast).not.toHaveBeenCalled();
});

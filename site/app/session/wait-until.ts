import { effect } from "@preact/signals";

/** Resolves to the first truthy result of `compute`, which runs again whenever a signal that it reads changes. */
export function waitUntil<Value>(compute: () => Value | false | undefined): Promise<Value> {
  return new Promise((resolve) => {
    effect(function (this: { dispose(): void }) {
      const value = compute();
      if (!value) return;
      resolve(value);
      this.dispose();
    });
  });
}

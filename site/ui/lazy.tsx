import type { ComponentType, FunctionComponent } from "preact";
import { useEffect, useState } from "preact/hooks";
import { uiStrings } from "../strings/ui.ts";
import { useStrings } from "../strings/use-strings.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";

/** Creates a component that loads its code on first render: `lazy(async () => (await import("./x.tsx")).X)`. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Placeholder?: ComponentType<Props>,
): FunctionComponent<Props> {
  let LoadedComponent: ComponentType<Props> | undefined;
  return function Lazy(props) {
    const t = useStrings(uiStrings);
    const [state, setState] = useState<"loading" | "loaded" | "failed">("loading");
    useEffect(() => {
      if (LoadedComponent) return setState("loaded");
      load().then(
        (component) => {
          LoadedComponent = component;
          setState("loaded");
        },
        () => setState("failed"),
      );
    }, []);
    if (LoadedComponent) return <LoadedComponent {...props} />;
    if (state !== "failed") return Placeholder ? <Placeholder {...props} /> : null;
    // Browsers cache a failed import, so retrying requires a page reload.
    const reloadButton = <Button onClick={() => location.reload()}>{t.reload}</Button>;
    return <Notice tone="danger" title={t.loadFailed} actions={reloadButton} />;
  };
}

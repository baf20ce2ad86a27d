import type { ComponentChildren } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import { shellStrings } from "../../strings/shell.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";

/** Shows a screen's rendering error in its place, so that the top bar, including Export, keeps working. */
export function ScreenBoundary({ children }: { children: ComponentChildren }) {
  const t = useStrings(shellStrings);
  const [error, retry] = useErrorBoundary((caught) => reportError(caught));
  if (!error) return <>{children}</>;
  return (
    <div class="screen">
      <Notice tone="danger" title={t.renderFailed} actions={<Button onClick={retry}>{t.retry}</Button>}>
        {getErrorMessage(error)}
      </Notice>
    </div>
  );
}

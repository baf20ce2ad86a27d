import { useState } from "preact/hooks";
import { codeStrings } from "../../strings/code.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { lazy } from "../../ui/lazy.tsx";

const CodeDialog = lazy(async () => (await import("./code-dialog.tsx")).CodeDialog);

/** The button that opens the code dialog. `endpoint` is the URL that the page is attached to, if any. */
export function CopyAsCode({ endpoint }: { endpoint?: string }) {
  const t = useStrings(codeStrings);
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {t.copyAsCode}
      </Button>
      {open && <CodeDialog endpoint={endpoint} onClose={() => setOpen(false)} />}
    </>
  );
}

import { useState } from "preact/hooks";
import { sandboxStrings } from "../../strings/sandbox.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { NewSandbox } from "./new-sandbox.tsx";
import { SandboxDetails } from "./sandbox-details.tsx";
import "./sandbox.css";

interface SandboxMenuProps {
  /** The URL to which a POST creates a sandbox. */
  sandboxes: string;
  /** The endpoint URL of the sandbox that the page is attached to. */
  endpoint?: string;
  onAttach: (endpoint: string) => void;
  onDetach: () => void;
}

export function SandboxMenu({ sandboxes, endpoint, onAttach, onDetach }: SandboxMenuProps) {
  const t = useStrings(sandboxStrings);
  const [open, setOpen] = useState(false);
  const title = endpoint ? t.sandbox : t.newSandbox;
  const closeDialog = () => setOpen(false);
  const handleDeleted = () => {
    closeDialog();
    onDetach();
  };
  return (
    <>
      <Button onClick={() => setOpen(true)}>{title}</Button>
      {open && (
        <Dialog title={title} onClose={closeDialog}>
          {endpoint ? (
            <SandboxDetails endpoint={endpoint} onDone={closeDialog} onDeleted={handleDeleted} />
          ) : (
            <NewSandbox sandboxes={sandboxes} onReady={onAttach} />
          )}
        </Dialog>
      )}
    </>
  );
}

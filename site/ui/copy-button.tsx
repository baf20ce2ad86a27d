import { useState } from "preact/hooks";
import { uiStrings } from "../strings/ui.ts";
import { useStrings } from "../strings/use-strings.ts";
import { Button, type ButtonProps } from "./button.tsx";

type CopyButtonProps = ButtonProps & { text: string | (() => string | Promise<string>) };

const FEEDBACK_MS = 2000;

export function CopyButton({ text, children, ...buttonProps }: CopyButtonProps) {
  const t = useStrings(uiStrings);
  const [feedback, setFeedback] = useState<"copied" | "copyFailed">();
  async function copyText() {
    const content = typeof text === "string" ? text : await text();
    try {
      await navigator.clipboard.writeText(content);
      setFeedback("copied");
    } catch {
      setFeedback("copyFailed");
    }
    setTimeout(() => setFeedback(undefined), FEEDBACK_MS);
  }
  return (
    <Button aria-live="polite" onClick={copyText} {...buttonProps}>
      {feedback ? t[feedback] : (children ?? t.copy)}
    </Button>
  );
}

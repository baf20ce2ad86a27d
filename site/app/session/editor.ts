import { batch, signal } from "@preact/signals";
import type { WorkspaceRequest } from "../../../jsbridge/files/index.ts";

export type EditorMode = WorkspaceRequest["mode"];

/** The contents of a session's request editor. */
export class Editor {
  readonly mode = signal<EditorMode>("cli");
  /** The text that the Run button executes. In Form mode, the form writes its generated request here. */
  readonly text = signal("");
  /** The JSON text of the event for a Lambda handler. Only JavaScript mode uses it. */
  readonly event = signal("");
  /** The script's command-line arguments, in the syntax of a shell. Only JavaScript mode uses them. */
  readonly args = signal("");

  getRequest(): WorkspaceRequest {
    const request = { mode: this.mode.value, text: this.text.value };
    if (request.mode !== "javascript") return request;
    const [event, args] = [this.event.value, this.args.value];
    return { ...request, ...(event && { event }), ...(args && { args }) };
  }

  /** Replaces the mode and the text. An omitted `event` or `args` is kept, since Ctrl+Z could not restore it. */
  setRequest({ mode, text, event, args }: WorkspaceRequest): void {
    batch(() => {
      this.mode.value = mode;
      this.text.value = text;
      if (event !== undefined) this.event.value = event;
      if (args !== undefined) this.args.value = args;
    });
  }
}

import type { HostMessage } from "./common/protocol.ts";

/** The files that guest/rolldown.config.ts builds, without their prefix `guest-`. */
export type BundleName = "compiler" | "runtime" | "electrodb";

export interface SandboxListener {
  onMessage(message: unknown): void;
  /** Called if the program cannot be started in isolation. */
  onUnavailable(): void;
}

export interface SandboxProcess {
  /** False if the process has ended by itself, or must not be used again. */
  readonly isRunning: boolean;
  send(message: HostMessage): void;
  /** `isUnresponsive` is true if the process may have crashed, and with it whatever it shares with later ones. */
  terminate(isUnresponsive?: boolean): void;
}

/** A platform's way to run a program that can reach nothing but its host. */
export interface Sandbox {
  loadBundle(name: BundleName): Promise<string>;
  /**
   * Starts `program`, a JavaScript expression whose value is a function from `SendToHost` to `Guest`. The sandbox
   * reports a syntax error in `program` as the guest's "error" message.
   */
  start(program: string, listener: SandboxListener): SandboxProcess;
}

interface ProgramParts {
  script?: string;
  /** The inherited variables, as `VariableStore` defines them. */
  definitions?: Map<string, string>;
  electrodb?: string;
}

/**
 * Returns a program that connects the bundle `guest` to the host. Code is part of the program's text and is never
 * passed to `eval`, which a sandbox need not allow. `script` starts on line 1, and sees none of the program's variables.
 */
export function buildProgram(guest: string, { script = "", definitions = new Map(), electrodb }: ProgramParts = {}) {
  const link =
    "(modules) => (send) => { const guest = {}; modules.guest(guest); return guest.connect(send, modules); }";
  const initializers = Array.from(definitions, ([name, body]) => `[${JSON.stringify(name)}, () => {${body}\n}]`);
  // `with` slows down every use of a global, so it is omitted if possible.
  const scopeStatement = definitions.size > 0 ? "with (arguments[0])" : "";
  const modules = [
    `bindScript() { ${scopeStatement} return { async script() {${script}\n}, initializers: [${initializers.join()}] }; }`,
    // The parentheses tell the engine that the function is called at once, so that it parses the bundle only once.
    `guest: (function (exports) {${guest}\n})`,
    electrodb === undefined ? "" : `electrodb: (function (exports, require) {${electrodb}\n})`,
  ];
  return `(${link})({ ${modules.join(", ")} })`;
}

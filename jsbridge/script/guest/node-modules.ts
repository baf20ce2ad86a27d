/** The parts of Node.js that scripts use around their DynamoDB calls. None of them reaches outside the sandbox. */
import { Buffer } from "buffer";
import { format, inspect } from "node-inspect-extracted";

const SCRIPT_PATH = "/script.js";

type NodeCallback = (error: unknown, result?: unknown) => void;

Object.defineProperty(Buffer.prototype, inspect.custom, { value: Reflect.get(Buffer.prototype, "inspect") });

/** Unlike the native function, this one exists without a secure context, and follows a simulation's seed. */
export function randomUUID(): string {
  const hex = Buffer.from(crypto.getRandomValues(new Uint8Array(16))).toString("hex");
  const variant = "89ab"[Number.parseInt(hex.charAt(16), 16) % 4];
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, `$1-$2-4$3-${variant}$4-`);
}

function randomBytes(size: number): Buffer {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(size)));
}

function promisify(original: (...args: unknown[]) => void) {
  return function (this: unknown, ...args: unknown[]) {
    return new Promise((resolve, reject) => {
      const callback: NodeCallback = (error, result) => (error ? reject(error) : resolve(result));
      if (original === setTimeout) setTimeout(resolve, Number(args[0]), args[1]);
      else original.call(this, ...args, callback);
    });
  };
}

/** Returns `process`. `exit` ends the run with the given exit code, and does not return. */
export function createProcess(args: string[], environment: Record<string, string>, exit: (code?: number) => never) {
  const createStream = (print: (text: string) => void) => ({
    write(text: unknown) {
      print(String(text).replace(/\n$/, ""));
      return true;
    },
  });
  return {
    env: { ...environment },
    argv: ["node", SCRIPT_PATH, ...args],
    exit,
    cwd: () => "/",
    on() {},
    nextTick: (callback: (...args: unknown[]) => void, ...args: unknown[]) => queueMicrotask(() => callback(...args)),
    stdout: createStream((text) => console.log(text)),
    stderr: createStream((text) => console.error(text)),
  };
}

/** The globals with which the usual tests for "this file is the main module" are true. */
export const MAIN_MODULE_GLOBALS = {
  __filename: SCRIPT_PATH,
  __dirname: "/",
  __importMeta: { url: `file://${SCRIPT_PATH}`, filename: SCRIPT_PATH, dirname: "/", main: true },
};

export const NODE_MODULES = {
  "node:buffer": { Buffer },
  "node:crypto": { randomUUID, randomBytes },
  "node:timers/promises": {
    setTimeout: (delayMs: number, value?: unknown) => promisify(setTimeout as never)(delayMs, value),
  },
  "node:url": {
    URL,
    URLSearchParams,
    fileURLToPath: (url: string | URL) => new URL(url).pathname,
    pathToFileURL: (path: string) => new URL(path, "file:///"),
  },
  "node:util": { format, inspect, promisify, TextDecoder, TextEncoder },
};

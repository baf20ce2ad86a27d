/** The messages between the host and a guest, which is a program in a sandbox. */
import * as v from "valibot";

export type EntryPoint = "handler" | "lambdaHandler" | "main";

/** Makes a run repeatable: `Date` starts at `now` and moves only with timers, and `seed` decides all randomness. */
export interface Simulation {
  now: number;
  seed: number;
}

export interface StartMessage {
  type: "start";
  lineCount: number;
  entryPoint?: EntryPoint;
  event: unknown;
  args: string[];
  environment: Record<string, string>;
  /** The text of the stored files that the script names. */
  files: Record<string, string>;
  simulation?: Simulation;
}

export interface ReplyMessage {
  type: "reply";
  id: number;
  status: number;
  body: string;
}

export type HostMessage =
  StartMessage | ReplyMessage | { type: "compile"; source: string } | { type: "warm-up" } | { type: "exit" };

const lineSchema = v.pipe(v.number(), v.integer(), v.minValue(1));

/** The user's code shares a realm with the guest, so the host validates every message. */
export const guestMessageSchema = v.variant("type", [
  v.object({
    type: v.literal("console"),
    level: v.picklist(["log", "warn", "error"]),
    text: v.string(),
    line: v.optional(lineSchema),
  }),
  v.object({
    type: v.literal("request"),
    id: v.number(),
    operation: v.string(),
    body: v.string(),
    region: v.optional(v.string()),
    line: lineSchema,
  }),
  v.object({ type: v.literal("request-limit") }),
  v.object({ type: v.literal("advance"), ms: v.pipe(v.number(), v.integer(), v.minValue(0)) }),
  v.object({ type: v.literal("invocation"), result: v.optional(v.string()) }),
  v.object({
    type: v.literal("variables"),
    definitions: v.array(v.tuple([v.string(), v.nullable(v.string())])),
    usedNames: v.array(v.string()),
  }),
  v.object({ type: v.literal("error"), name: v.string(), message: v.string(), line: v.optional(lineSchema) }),
  // The host answers "idle" with "exit". Firefox can report an unhandled rejection after timers, but not after that.
  v.object({ type: v.literal("idle") }),
  v.object({ type: v.literal("exit") }),
]);

export type GuestMessage = v.InferOutput<typeof guestMessageSchema>;

/** The compiler executes none of the user's code, so its messages need no validation. Its sandbox sends the "error". */
export type CompilerMessage =
  | { type: "compiled"; code: string }
  | { type: "syntax-error"; message: string; line?: number }
  | Extract<GuestMessage, { type: "error" }>;

export type SendToHost = (message: GuestMessage) => void;

/** What a guest's `connect` function returns to the sandbox. */
export interface Guest {
  receive(message: HostMessage): void;
  /** Called with each uncaught exception and unhandled rejection. */
  reportError(error: unknown): void;
}

/** A CommonJS module as a function. The globals supply these parameters to the user's script. */
export type ModuleFunction = (exports: Record<string, unknown>, require: (name: string) => unknown) => void;

/** A top-level declaration of the script, as the compiler describes it to the runtime. */
export interface TrackedVariable {
  name: string;
  /** Absent for an import. */
  getValue?: () => unknown;
  /** The body of a function that evaluates the declaration again, or null if there is none. */
  definition?: string | null;
}

/** The functions that return the values of earlier runs' variables. */
export type VariableInitializers = [name: string, initialize: () => unknown][];

/** The modules of a program besides the guest. The script is first, so its line numbers are the program's. */
export interface ProgramModules {
  /** Returns the script and its inherited variables. Both look a name up in `scope` before the globals. */
  bindScript(scope: object): { script(): Promise<unknown>; initializers: VariableInitializers };
  electrodb?: ModuleFunction;
}

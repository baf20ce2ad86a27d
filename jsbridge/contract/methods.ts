import type { EngineMethods } from "./generated/index.ts";

export type MethodName = keyof EngineMethods;
export type Args<Name extends MethodName> = Parameters<EngineMethods[Name]>[0];
export type Answer<Name extends MethodName> = ReturnType<EngineMethods[Name]>;

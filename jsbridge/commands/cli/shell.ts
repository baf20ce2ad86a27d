/** The subset of a shell that pasted scripts need. It runs no program and accesses no real file. */

import { operations } from "../../contract/index.ts";
import { isRegionName } from "../../values/index.ts";
import type { Command } from "../syntax/command.ts";
import { createDiagnostic, diagnoseLookalike, fail, failUnknown, ParseAbort } from "../syntax/diagnostics.ts";
import { MappedText, type Span } from "../syntax/source.ts";
import type { ShellCommand } from "../syntax/statements.ts";
import { type Invocation, parseFlag, parseInvocation } from "./arguments.ts";
import { type Argument, captureUnresolved, type Environment, requireValue } from "./environment.ts";
import { normalizePath, STANDARD_INPUT } from "./file-system.ts";
import { findScriptIndex } from "./node-command.ts";
import { printingPrograms } from "./programs.ts";
import { buildCommand } from "./request.ts";
import { selectAssignedValues } from "./shell-state.ts";

export const AWS_PROGRAM = /^(?:.*[\\/])?aws(?:local|2|\.exe|\.cmd)?$/;
/** The CLI in the arguments of `docker`: a program inside a container, or AWS's image of it. */
const CONTAINER_AWS_PROGRAM = /^aws(?:local)?$|\/aws-cli(?::[\w.]+)?$/;
const IGNORED_PROGRAM =
  /^(?:echo|printf|sleep|cd|mkdir|clear|cls|export|set|setx|true|:|pause|chcp|write-host|start-sleep)$/i;
/** Matches a command line that installs, starts or stops a tool or a local endpoint. No table depends on its effect. */
const ENVIRONMENT_COMMAND = new RegExp(
  `^(?:sudo )?(?:${[
    /(?:npm|pnpm|yarn|pip3?|brew) (?:i|install|add|init)(?: |$)/,
    /docker[- ]compose (?:-f \S+ )?(?:up|down|start|stop|ps)(?: |$)/,
    /docker (?:pull|start|stop|rm|ps)(?: |$)/,
    /docker run .*(?:dynamodb-local|localstack)/,
    /java .*DynamoDBLocal\.jar/,
    /localstack (?:start|stop)(?: |$)/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
);
const DISPLAY_FILTER =
  /^(?:jq|yq|less|more|cat|bat|head|tail|grep|wc|sort|uniq|column|tee|findstr|python3?|convert(?:from|to)-json|select-string|out-\w+)$/i;
/** An alias is stored as a variable, whose name cannot be that of any other. */
const ALIAS_PREFIX = "alias ";
const NULL_DEVICE = /^(?:\/dev\/(?:null|stderr)|nul)$/i;

/** Builds the requests of an `aws ddb` command. It is supplied by the caller, because it includes a YAML parser. */
export type DdbBuilder = (invocation: Invocation, statement: ShellCommand, environment: Environment) => Command[];

export class Shell {
  /** Whether `set -e` is in effect. */
  stopsOnFailure = false;
  /** Whether an `ENVIRONMENT_COMMAND` is skipped instead of rejected. */
  skipsEnvironmentCommands = true;
  /** Collects the standard output, while a command substitution runs. */
  capturedOutput: Argument | undefined;

  constructor(
    readonly environment: Environment,
    readonly buildDdbCommands?: DdbBuilder,
  ) {}

  /** Applies `statement` to the shell's state, and returns the requests that it sends. */
  interpret(statement: ShellCommand): Command[] {
    return this.environment.withVariables(statement.assignments, () => this.#interpretCommand(statement));
  }

  /** Whether the output of `statement` goes to a file or to a substitution. */
  isOutputCaptured(statement: ShellCommand): boolean {
    return statement.output ? this.#getOutputPath(statement) !== undefined : this.capturedOutput !== undefined;
  }

  /** Sends the `output` of `statement` to its file or to the enclosing substitution. A pipe makes it unknown. */
  print(statement: ShellCommand, output: Argument): void {
    const { files } = this.environment;
    const [filter] = this.#listFilters(statement);
    const unresolved = filter ? createDiagnostic("piped-output", filter.span, filter.value.text) : output.unresolved;
    const path = this.#getOutputPath(statement);
    if (path !== undefined) {
      if (unresolved) files.invalidate(path, unresolved);
      else if (statement.output?.appends) files.append(path, output.value, statement);
      else files.write(path, output.value);
    } else if (this.capturedOutput && !statement.output) {
      if (unresolved && unresolved.code !== "needs-run") throw new ParseAbort(unresolved);
      this.capturedOutput.value.appendSlice(output.value);
      this.capturedOutput.unresolved ??= unresolved;
    }
  }

  /** Returns the file that the output of `statement` is redirected to, or undefined if it is not, or is discarded. */
  #getOutputPath({ output }: ShellCommand): string | undefined {
    const path = output && this.environment.expandToArgument(output.name);
    return !path || path.unresolved || NULL_DEVICE.test(path.value.text) ? undefined : path.value.text;
  }

  /** Returns the name of each program that the output of `statement` is piped to. */
  #listFilters(statement: ShellCommand): Argument[] {
    return statement.pipes.map(([word]) =>
      word ? this.environment.expandToArgument(word) : fail("shell-syntax", statement, "|"),
    );
  }

  #readInput({ input, inputFile }: ShellCommand): MappedText | undefined {
    const { environment } = this;
    if (input) return requireValue(environment.expandToArgument(input)).append("\n", input.to);
    return (
      inputFile && environment.files.readText(requireValue(environment.expandToArgument(inputFile)).text, inputFile)
    );
  }

  /** Returns the program and the arguments of `statement`, with an alias replaced. `watch` and `docker` run their command. */
  #expandCommandLine({ words, dialect }: ShellCommand): Argument[] {
    const args = words.flatMap((word) => this.environment.expandToArguments(word, dialect));
    if (args[0]?.value.text === "watch") {
      const start = args.findIndex(({ value }, index) => index > 0 && !/^[-\d]/.test(value.text));
      const [command, ...others] = start < 0 ? [] : args.slice(start);
      if (command) return others.length > 0 ? [command, ...others] : splitWords(requireValue(command), command.span);
    }
    const [program] = args;
    if (/^docker(?:-compose)?$/.test(program?.value.text ?? "")) return findContainerCommand(args) ?? args;
    const alias = program && this.environment.getVariable(ALIAS_PREFIX + program.value.text, program.span);
    return alias ? [...splitWords(requireValue(alias), program.span), ...args.slice(1)] : args;
  }

  #interpretCommand(statement: ShellCommand): Command[] {
    const { environment } = this;
    const [program, ...args] = this.#expandCommandLine(statement);
    if (!program) fail("shell-syntax", statement, statement.pipes.length > 0 ? "|" : ">");
    const name = requireValue(program).text;
    const unsupportedFilter = this.#listFilters(statement).find(({ value }) => !DISPLAY_FILTER.test(value.text));
    if (unsupportedFilter) fail("unknown-command", unsupportedFilter.span, `| ${unsupportedFilter.value.text}`);
    if (AWS_PROGRAM.test(name)) return this.#interpretAwsCommand(statement, program, args);

    const runProgram = printingPrograms.get(name);
    const operands = args.filter(({ value }) => !value.text.startsWith("-"));
    if (runProgram) {
      // Output that nothing reads is not shown, so it is not computed either.
      if (!this.isOutputCaptured(statement)) return [];
      const getOutput = () => runProgram({ args, input: this.#readInput(statement), span: statement, environment });
      this.print(statement, captureUnresolved(statement, getOutput));
    } else if (name === "set") {
      const setting = args.findLast(({ value }) => /^[-+][a-z]*e/.test(value.text));
      if (setting) this.stopsOnFailure = setting.value.text.startsWith("-");
    } else if (name === "unset") {
      for (const operand of operands) environment.setVariable(requireValue(operand).text, null);
    } else if (name === "alias") {
      for (const operand of operands) {
        const nameLength = operand.value.text.indexOf("=");
        const definition = { ...operand, value: operand.value.slice(nameLength + 1) };
        if (nameLength > 0) environment.setVariable(ALIAS_PREFIX + operand.value.text.slice(0, nameLength), definition);
      }
    } else if (name === "rm") {
      for (const operand of operands) environment.files.remove(requireValue(operand).text);
    } else if (!IGNORED_PROGRAM.test(name)) {
      rejectNodeCommand([program, ...args], statement, environment);
      const commandLine = [program, ...args].map(({ value }) => value.text).join(" ");
      const isSkipped = this.skipsEnvironmentCommands && ENVIRONMENT_COMMAND.test(commandLine);
      if (!isSkipped || this.isOutputCaptured(statement)) failUnknownProgram(program);
    }
    return [];
  }

  #interpretAwsCommand(statement: ShellCommand, program: Argument, args: Argument[]): Command[] {
    const { environment } = this;
    const input = this.#readInput(statement);
    if (input) environment.files.write(STANDARD_INPUT, input);
    const invocation = parseInvocation(program, args);
    if (!invocation) return this.capturedOutput ? fail("unknown-command", statement, "aws configure") : [];
    const commands =
      invocation.service === "ddb"
        ? (this.buildDdbCommands?.(invocation, statement, environment) ?? fail("needs-run", statement))
        : [buildCommand(invocation, { from: statement.from, to: statement.to }, environment)];
    for (const { value } of this.#listFilters(statement)) {
      commands.at(-1)?.notes.push({ code: "ignored-pipe", subject: `| ${value.text}` });
    }
    const region = this.#getRegion(invocation);
    return region ? commands.map((command) => ({ ...command, region })) : commands;
  }

  /** Returns the Region that `--region` or a variable sets. A value that is not a Region's name is ignored. */
  #getRegion({ options, head }: Invocation): string | undefined {
    const { environment } = this;
    const argument =
      options.get("--region")?.values[0] ??
      environment.getVariable("AWS_REGION", head) ??
      environment.getVariable("AWS_DEFAULT_REGION", head);
    return argument && isRegionName(argument.value.text) ? argument.value.text : undefined;
  }
}

/** Returns the CLI command that `docker run` or `docker exec` executes with `args`, if there is one. */
function findContainerCommand(args: Argument[]): Argument[] | undefined {
  const serviceIndex = args.findLastIndex(({ value }) => /^(?:dynamodb|dynamodbstreams|ddb)$/.test(value.text));
  const start = args.findLastIndex(
    ({ value }, index) => index < serviceIndex && CONTAINER_AWS_PROGRAM.test(value.text),
  );
  const span = args[start]?.span;
  return span && [{ value: new MappedText(span.from).append("aws", span.from), span }, ...args.slice(start + 1)];
}

/** Splits a command line that was one argument at its unquoted spaces, and removes its quotes. */
function splitWords(line: MappedText, span: Span): Argument[] {
  return Array.from(line.text.matchAll(/(?:"[^"]*"|'[^']*'|[^\s"']+)+/g), (word) => {
    const value = new MappedText(span.from);
    for (const { 0: part, index } of word[0].matchAll(/"[^"]*"|'[^']*'|[^"']+/g)) {
      const quoteLength = /^["']/.test(part) ? 1 : 0;
      value.appendSlice(line, word.index + index + quoteLength, word.index + index + part.length - quoteLength);
    }
    return { value, span };
  });
}

/** Fails if `words` run a JavaScript file. The diagnostic has the file's path, and what the script would receive. */
function rejectNodeCommand(words: Argument[], span: Span, environment: Environment): void {
  const index = findScriptIndex(words.map(({ value }) => value.text));
  if (index < 0) return;
  const [path = "", ...scriptArguments] = words.slice(index).map((word) => requireValue(word).text);
  const scriptState = selectAssignedValues(environment.getChanges());
  throw new ParseAbort({
    ...createDiagnostic("node-command", span, normalizePath(path)),
    scriptArguments,
    scriptState,
  });
}

function failUnknownProgram({ value, span }: Argument): never {
  const flag = parseFlag(value.text);
  if (flag) fail("missing-continuation", span, flag);
  if (operations.has(value.text)) fail("cut-short", span, "{…}");
  const diagnostic = diagnoseLookalike(value.text.charAt(0), span);
  if (diagnostic) throw new ParseAbort(diagnostic);
  failUnknown(["aws", "SELECT", "INSERT", "UPDATE", "DELETE"], "unknown-command", span, value.text);
}

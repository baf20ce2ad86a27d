import { getOwnMember, type ImportContext } from "../common/context.ts";
import { EvaluationBudget } from "../common/limits.ts";
import type { Body, Expression } from "../syntax/hcl.ts";
import { type JsonObject, parseJsonValues, toObject, toText } from "../syntax/json.ts";
import { isTrue } from "./table-draft.ts";
import { FUNCTIONS } from "./terraform-functions.ts";
import { findUnresolved, UnresolvedValue } from "./unresolved-value.ts";

/** The names that are in scope for an expression: `each`, `count` and loop variables. */
export type Scope = JsonObject;

/** Returns ["a", "b", "c"] for the expression `a.b.c`, or undefined if the expression is not such a reference. */
function getReferencePath(expression: Expression): string[] | undefined {
  const path: string[] = [];
  let part = expression;
  for (; part.kind === "member" && part.key.kind === "literal"; part = part.of) path.push(String(part.key.value));
  return part.kind === "name" ? [part.name, ...path.reverse()] : undefined;
}

export function listEntries(collection: unknown): [unknown, unknown][] {
  return Array.isArray(collection) ? [...collection.entries()] : Object.entries(toObject(collection));
}

/** Evaluates the expressions of one Terraform module. A result that needs missing external input is an UnresolvedValue. */
export class TerraformEvaluator {
  readonly #definitions = new Map<string, Expression>();
  readonly #context: ImportContext;
  /** The values that are set from outside the expressions, by address: variables, resources and module outputs. */
  readonly values = new Map<string, unknown>();
  readonly budget: EvaluationBudget;
  /** False for a child module, whose variables are set by its caller and not by the `parameters` option. */
  readonly #isRoot: boolean;

  constructor(file: Body, context: ImportContext, parent?: TerraformEvaluator) {
    this.#context = context;
    this.budget = parent?.budget ?? new EvaluationBudget();
    this.#isRoot = !parent;
    for (const { type, labels, attributes } of file.blocks) {
      const fallback = attributes.get("default");
      if (type === "variable" && fallback) this.#definitions.set(`var.${labels[0]}`, fallback);
      if (type === "locals") for (const [name, value] of attributes) this.#definitions.set(`local.${name}`, value);
    }
  }

  #resolveReference(path: string[]): unknown {
    const address = path.join(".");
    // As on Terraform's command line, a variable is named without `var.`, and a list or a map is passed as JSON.
    const name = address.replace(/^var\./, "");
    const isChildVariable = !this.#isRoot && (this.values.has(address) || this.#definitions.has(address));
    const override = isChildVariable ? undefined : this.#context.getParameter(name);
    if (override !== undefined) return /^[[{]/.test(override) ? parseJsonValues(override)[0] : override;
    if (this.values.has(address)) return this.values.get(address);
    const definition = this.#definitions.get(address);
    if (definition) return this.evaluateExpression(definition, {});
    return address === "terraform.workspace" ? "default" : new UnresolvedValue(name);
  }

  #evaluateMember(expression: Extract<Expression, { kind: "member" }>, scope: Scope): unknown {
    const path = getReferencePath(expression);
    const [root = ""] = path ?? [];
    const hasMembers = ["var", "local"].includes(root) || this.values.has(path?.slice(0, 2).join(".") ?? "");
    if (path && !Object.hasOwn(scope, root) && (path.length === 2 || !hasMembers)) {
      return this.#resolveReference(path);
    }
    const [of, key] = [this.evaluateExpression(expression.of, scope), this.evaluateExpression(expression.key, scope)];
    return (
      findUnresolved([of, key]) ??
      (Array.isArray(of) ? of[Number(toText(key))] : getOwnMember(toObject(of), toText(key) ?? ""))
    );
  }

  #evaluateCall(name: string, args: Expression[], scope: Scope): unknown {
    if (name === "?") {
      const condition = this.evaluateExpression(args[0] as Expression, scope);
      return condition instanceof UnresolvedValue
        ? condition
        : this.evaluateExpression(args[isTrue(condition) ? 1 : 2] as Expression, scope);
    }
    const values = args.map((argument) => this.evaluateExpression(argument, scope));
    // A failed lookup evaluates to undefined here, whereas Terraform raises the error that `try` and `can` catch.
    if (name === "try") return values.find((value) => value !== undefined);
    if (name === "can") return findUnresolved(values) ?? values[0] !== undefined;
    // These consume the budget in advance: the result of `join` or `replace` can be as long as the product of its
    // arguments' lengths, and `jsonencode` serializes a shared value once for each reference.
    if (name === "join" || name === "replace") this.budget.consumeUnits(computeLengthProduct(values));
    if (name === "jsonencode") this.#consumeValueSize(values);
    const apply = getOwnMember(FUNCTIONS, name);
    return (
      findUnresolved(values) ??
      (apply ? apply(...values) : this.#resolveReference([/\s/.test(name) ? name : `${name}()`]))
    );
  }

  #consumeValueSize(value: unknown): void {
    this.budget.runStep(() =>
      typeof value === "object" ? Object.values(value ?? {}).map((part) => this.#consumeValueSize(part)) : value,
    );
  }

  #evaluateFor({ names, over, key, value, when }: Extract<Expression, { kind: "for" }>, scope: Scope): unknown {
    const collection = this.evaluateExpression(over, scope);
    if (collection instanceof UnresolvedValue) return collection;
    const entries: [unknown, unknown][] = [];
    for (const entry of listEntries(collection)) {
      const bound = entry.slice(-names.length);
      const inner = { ...scope, ...Object.fromEntries(names.map((name, index) => [name, bound[index]])) };
      const included = when ? this.evaluateExpression(when, inner) : true;
      if (included instanceof UnresolvedValue) return included;
      if (isTrue(included))
        entries.push([key && this.evaluateExpression(key, inner), this.evaluateExpression(value, inner)]);
    }
    return key ? buildObject(entries) : entries.map(([, member]) => member);
  }

  evaluateExpression(expression: Expression, scope: Scope): unknown {
    return this.budget.runStep(() => {
      const evaluateAll = (parts: Expression[]) => parts.map((part) => this.evaluateExpression(part, scope));
      switch (expression.kind) {
        case "literal":
          return expression.value;
        case "name":
          return Object.hasOwn(scope, expression.name) ? scope[expression.name] : new UnresolvedValue(expression.name);
        case "list":
          return evaluateAll(expression.items);
        case "object":
          return buildObject(expression.entries.map(evaluateAll));
        case "template": {
          const parts = evaluateAll(expression.parts);
          return parts.length === 1 ? parts[0] : (findUnresolved(parts) ?? parts.map(toText).join(""));
        }
        case "member":
          return this.#evaluateMember(expression, scope);
        case "call":
          return this.#evaluateCall(expression.name, expression.args, scope);
        case "for":
          return this.#evaluateFor(expression, scope);
      }
    });
  }

  /** Returns a block's attributes by name, and its nested blocks, including dynamic ones, as a list for each type. */
  evaluateBody({ attributes, blocks }: Body, scope: Scope): JsonObject {
    const members = new Map([...attributes].map(([name, value]) => [name, this.evaluateExpression(value, scope)]));
    for (const block of blocks) {
      const dynamic = block.type === "dynamic";
      const type = dynamic ? (block.labels[0] ?? "") : block.type;
      const evaluated = dynamic ? this.#expandDynamicBlock(block, type, scope) : [this.evaluateBody(block, scope)];
      const earlier = members.get(type) ?? [];
      members.set(type, findUnresolved([earlier, evaluated]) ?? this.budget.runStep(() => [earlier, evaluated].flat()));
    }
    return Object.fromEntries(members);
  }

  #expandDynamicBlock({ attributes, blocks }: Body, type: string, scope: Scope): JsonObject[] | UnresolvedValue {
    const [over, iterator] = [attributes.get("for_each"), attributes.get("iterator")];
    const collection = over && this.evaluateExpression(over, scope);
    if (collection instanceof UnresolvedValue) return collection;
    const name = iterator?.kind === "name" ? iterator.name : type;
    return listEntries(collection).flatMap(([key, value]) =>
      blocks.map((content) => this.evaluateBody(content, { ...scope, [name]: { key, value } })),
    );
  }
}

function computeLengthProduct(values: unknown[]): number {
  const lengths = values.map((value) => (typeof value === "string" || Array.isArray(value) ? value.length : 0));
  return lengths.reduce((product, length) => product * Math.max(1, length), 1);
}

function buildObject(entries: unknown[][]): JsonObject | UnresolvedValue {
  return (
    findUnresolved(entries.map(([key]) => key)) ??
    Object.fromEntries(entries.map(([key, value]) => [toText(key), value]))
  );
}

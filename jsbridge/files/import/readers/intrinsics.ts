import { getOwnMember, type ImportContext } from "../common/context.ts";
import { EvaluationBudget } from "../common/limits.ts";
import { isObject, type JsonObject, mapMembers, toList, toObject, toText } from "../syntax/json.ts";
import { isTrue } from "./table-draft.ts";
import { findUnresolved, UnresolvedValue } from "./unresolved-value.ts";

/** Evaluates CloudFormation's intrinsic functions. A result that needs missing external input is an UnresolvedValue. */
export class IntrinsicEvaluator {
  readonly #template: JsonObject;
  readonly #context: ImportContext;
  readonly #budget = new EvaluationBudget();

  constructor(template: JsonObject, context: ImportContext) {
    this.#template = template;
    this.#context = context;
  }

  #resolveExternal(name: string): string | UnresolvedValue {
    return this.#context.getParameter(name) ?? new UnresolvedValue(name);
  }

  #resolveRef(name: string): unknown {
    if (name === "AWS::NoValue") return undefined;
    const parameter = toObject(getOwnMember(toObject(this.#template.Parameters), name));
    const type = toText(parameter.Type) ?? "";
    // The default of an SSM parameter is its path in Parameter Store, not its value.
    const fallback = type.startsWith("AWS::SSM") ? undefined : toText(parameter.Default);
    const value = this.#context.getParameter(name) ?? fallback;
    if (value === undefined) return new UnresolvedValue(name);
    return type.includes("List") ? value.split(",").map((member) => member.trim()) : value;
  }

  #joinParts(parts: unknown[], separator: string): unknown {
    this.#budget.consumeUnits(parts.length * separator.length);
    return findUnresolved(parts) ?? parts.map(toText).join(separator);
  }

  #substituteVariables(text: unknown, variables: unknown): unknown {
    if (typeof text !== "string") return text;
    const parts = text.split(/\$\{([^{}]*)\}/).map((part, index) => {
      if (index % 2 === 0) return part;
      if (part.startsWith("!")) return `\${${part.slice(1)}}`;
      return this.#budget.runStep(() => getOwnMember(toObject(variables), part) ?? this.#resolveRef(part.trim()));
    });
    return this.#joinParts(parts, "");
  }

  evaluateCondition(name: unknown): boolean | UnresolvedValue {
    const value = this.evaluateValue(getOwnMember(toObject(this.#template.Conditions), toText(name) ?? ""));
    return value instanceof UnresolvedValue ? value : isTrue(value);
  }

  #evaluateCall(name: string, argument: unknown): unknown {
    if (name === "Fn::If") {
      const [condition, whenTrue, whenFalse] = toList(argument);
      const result = this.evaluateCondition(condition);
      return result instanceof UnresolvedValue ? result : this.evaluateValue(result ? whenTrue : whenFalse);
    }
    const args = Array.isArray(argument)
      ? argument.map((value) => this.evaluateValue(value))
      : [this.evaluateValue(argument)];
    return findUnresolved(args) ?? this.#applyFunction(name, args);
  }

  #applyFunction(name: string, args: unknown[]): unknown {
    const [first, second] = args;
    const text = toText(first) ?? "";
    switch (name) {
      case "Ref":
        return this.#resolveRef(text);
      case "Condition":
        return this.evaluateCondition(first);
      case "Fn::Sub":
        return this.#substituteVariables(first, second);
      case "Fn::Join":
        return this.#joinParts(toList(second), text);
      case "Fn::Split":
        return toText(second)?.split(text);
      case "Fn::Select":
        return toList(second)[Number(text)];
      case "Fn::FindInMap": {
        const path = args.slice(0, 3).map((key) => toText(key) ?? "");
        const found = path.reduce((map: unknown, key) => getOwnMember(toObject(map), key), this.#template.Mappings);
        return found ?? toObject(args[3]).DefaultValue ?? this.#resolveExternal(path.join("."));
      }
      case "Fn::Equals":
        return text === toText(second);
      case "Fn::Not":
        return !isTrue(first);
      case "Fn::And":
        return args.every(isTrue);
      case "Fn::Or":
        return args.some(isTrue);
      default:
        return this.#resolveExternal(args.map(toText).join(".") || name);
    }
  }

  evaluateValue(value: unknown): unknown {
    return this.#budget.runStep(() => {
      if (typeof value === "string" && value.includes("{{resolve:")) return this.#resolveExternal(value);
      if (Array.isArray(value)) return value.map((member) => this.evaluateValue(member));
      if (!isObject(value) || value instanceof UnresolvedValue) return value;
      const [name = "", ...others] = Object.keys(value);
      if (others.length === 0 && /^(Ref|Condition|Fn::.+)$/.test(name)) return this.#evaluateCall(name, value[name]);
      return mapMembers(value, (member) => this.evaluateValue(member));
    });
  }
}

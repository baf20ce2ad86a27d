/** Finds the values of a request that can become parameters, each with the attribute that it belongs to. */

import type { Body } from "../contract/index.ts";
import { isRecord } from "../values/index.ts";
import { splitTemplate } from "./placeholder.ts";

/** Returns the replacement for the text of one value of `attribute`. */
export type TextMapper = (attribute: string, text: string) => string;

/**
 * Matches a token of an expression or a PartiQL statement, and captures it as a value or a name. It captures neither for a
 * comment, a path's subscript, a function or a keyword that can stand between an attribute and its value.
 */
const TOKEN =
  /--.*|\/\*[\s\S]*?\*\/|(?<=[\w"\]])\[(?:\d+|'[^']*')\]|\w+(?=\s*\()|\b(?:AND|BETWEEN|IN)\b|(?<value>'(?:[^']|'')*'|(?<!'\s*):\w+|\?|(?<![\w.-])\d+(?:\.\d+)?(?![\w.]))|(?<name>"[^"]*"|#?\w+)/gi;
/** Matches a prefix that ends in a separator, such as `ORDER#`. It selects a type of item, and is the same in every request. */
const CONSTANT_PREFIX = /[#|:/]$/;
const EXPRESSION_MEMBERS = ["KeyConditionExpression", "FilterExpression", "UpdateExpression", "ConditionExpression"];

function mapMembers(record: Body, mapMember: (value: unknown, name: string) => unknown): Body {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, mapMember(value, name)]));
}

/** Returns the attribute that precedes each `:value` in the expressions of `request`. */
function findValueAttributes(request: Body): Map<string, string> {
  const attributes = new Map<string, string>();
  const expressions = EXPRESSION_MEMBERS.map((member) => request[member] ?? "").join(" ");
  let attribute = "";
  for (const { groups: { name, value } = {} } of expressions.matchAll(TOKEN)) {
    if (name) attribute = name.startsWith("#") ? String(Object(request.ExpressionAttributeNames)[name]) : name;
    if (value && !attributes.has(value)) attributes.set(value, attribute);
  }
  return attributes;
}

/** Rewrites the keys of a request, and the values in its expressions and statements. */
export class RequestValueMapper {
  readonly #keyNames: string[];
  readonly #mapText: TextMapper;

  /** `keyNames` are the attributes to rewrite in an item that is written whole. */
  constructor(keyNames: string[], mapText: TextMapper) {
    this.#keyNames = keyNames;
    this.#mapText = mapText;
  }

  /** Returns a copy of `request`, or of an action of a batch or a transaction, with its values rewritten. */
  mapRequest(request: Body): Body {
    const attributes = findValueAttributes(request);
    const statement = typeof request.Statement === "string" ? this.#mapStatement(request.Statement) : undefined;
    return mapMembers(request, (value, member) => {
      if (member === "Statement" && statement) return statement.text;
      if (member === "Parameters" && Array.isArray(value)) {
        return value.map((element, index) =>
          this.#mapValue(statement?.parameterAttributes[index] ?? "", element, true),
        );
      }
      if (member === "ExpressionAttributeValues" && isRecord(value)) {
        return mapMembers(value, (element, name) => this.#mapValue(attributes.get(name) ?? "", element, true));
      }
      return this.#mapMember(value, member);
    });
  }

  #mapMember(value: unknown, member: string): unknown {
    if (Array.isArray(value)) return value.map((element) => this.#mapMember(element, member));
    if (!isRecord(value)) return value;
    switch (member) {
      case "Key":
      case "Keys":
      case "KeyConditions":
        return mapMembers(value, (element, name) => this.#mapValue(name, element, true));
      case "Item":
        return mapMembers(value, (element, name) => this.#mapValue(name, element, this.#keyNames.includes(name)));
      case "RequestItems":
        // The names of its members are tables, which can be called "Item" or "Keys".
        return mapMembers(value, (element) => this.#mapMember(element, ""));
      default:
        return this.mapRequest(value);
    }
  }

  /** Rewrites an attribute value or a legacy condition. `isVariable` does not apply to the elements of a set or a document. */
  #mapValue(attribute: string, value: unknown, isVariable: boolean): unknown {
    if (Array.isArray(value)) return value.map((element) => this.#mapValue(attribute, element, isVariable));
    if (typeof value === "string") return this.#mapScalar(attribute, value, isVariable);
    if (!isRecord(value)) return value;
    return mapMembers(value, (element, type) =>
      this.#mapValue(attribute, element, isVariable && ["S", "N", "B", "AttributeValueList"].includes(type)),
    );
  }

  /** Text that looks like a placeholder is always rewritten, because only a parameter can hold it. No parameter is empty. */
  #mapScalar(attribute: string, text: string, isVariable: boolean): string {
    const isParameter =
      (isVariable && text !== "" && !CONSTANT_PREFIX.test(text)) || splitTemplate(text).placeholders.length > 0;
    return isParameter ? this.#mapText(attribute, text) : text;
  }

  /** Rewrites the literals of `statement`, and also returns the attribute that precedes each `?`. */
  #mapStatement(statement: string): { text: string; parameterAttributes: string[] } {
    const isInsert = /^\s*INSERT\b/i.test(statement);
    const parameterAttributes: string[] = [];
    let attribute = "";
    const text = statement.replace(
      TOKEN,
      (token, value: string | undefined, name: string | undefined, offset: number) => {
        const isVariable = !isInsert || this.#keyNames.includes(attribute);
        if (name) attribute = name.replaceAll('"', "");
        if (value === "?") parameterAttributes.push(attribute);
        if (value && /^\d/.test(value)) return this.#mapScalar(attribute, value, isVariable);
        if (!value?.startsWith("'")) return token;
        const content = value.slice(1, -1).replaceAll("''", "'");
        const isMemberName = /^\s*:/.test(statement.slice(offset + token.length));
        if (isMemberName) attribute = content;
        return `'${this.#mapScalar(attribute, content, isVariable && !isMemberName).replaceAll("'", "''")}'`;
      },
    );
    return { text, parameterAttributes };
  }
}

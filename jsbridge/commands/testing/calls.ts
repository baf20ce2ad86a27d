import fc from "fast-check";
import type { AttributeValue, Call } from "../../contract/index.ts";
import { parseScript } from "../parse.ts";

export function parseCalls(script: string): Call[] {
  return parseScript(script).map(({ operation, request }) => ({ operation, request }));
}

const SPECIAL_FRAGMENTS = [
  ..."'\"\\$`!#%^&|;<>(){}[],=: \n\r\t\0",
  "$(id)",
  "\r\n",
  "--",
  "file://",
  "“",
  "\u3000",
  "\ufeff",
  "😀",
  "a",
];
const specialText = fc.array(fc.constantFrom(...SPECIAL_FRAGMENTS), { maxLength: 6 }).map((pieces) => pieces.join(""));

const name = fc.oneof(specialText, fc.constantFrom("__proto__", "constructor", "id"));
const { value } = fc.letrec<{ value: AttributeValue }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    specialText.map((S) => ({ S })),
    fc.bigInt().map((number) => ({ N: String(number) })),
    fc.base64String().map((B) => ({ B })),
    fc.boolean().map((BOOL) => ({ BOOL })),
    fc.array(specialText, { maxLength: 2 }).map((SS) => ({ SS })),
    fc.array(tie("value"), { maxLength: 3 }).map((L) => ({ L })),
    fc.array(fc.tuple(name, tie("value")), { maxLength: 3 }).map((entries) => ({ M: Object.fromEntries(entries) })),
  ),
}));
const item = fc.array(fc.tuple(name, value), { maxLength: 3 }).map((entries) => Object.fromEntries(entries));

/** Requests whose strings consist of characters that need quoting or escaping. */
export const callWithSpecialCharacters: fc.Arbitrary<Call> = fc.oneof(
  fc.tuple(specialText, item, specialText).map(([TableName, Item, ConditionExpression]) => ({
    operation: "PutItem",
    request: { TableName, Item, ConditionExpression },
  })),
  fc
    .tuple(specialText, fc.array(value, { maxLength: 3 }), fc.boolean())
    .map(([Statement, Parameters, ConsistentRead]) => ({
      operation: "ExecuteStatement",
      request: { Statement, Parameters, ConsistentRead },
    })),
  fc
    .array(specialText, { maxLength: 3 })
    .map((TagKeys) => ({ operation: "UntagResource", request: { ResourceArn: "arn", TagKeys } })),
);

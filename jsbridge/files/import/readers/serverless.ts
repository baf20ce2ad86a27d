import { type FileContents, getOwnMember, type ImportContext } from "../common/context.ts";
import { EvaluationBudget } from "../common/limits.ts";
import { isObject, type JsonObject, mapMembers, parseJsonValues, toObject, toText } from "../syntax/json.ts";
import { parseYamlValues } from "../syntax/yaml.ts";
import { isTableResource, readTemplate } from "./cloudformation.ts";
import type { SiblingFiles } from "./sibling-files.ts";
import { findUnresolved, UnresolvedValue } from "./unresolved-value.ts";

/** Matches a Serverless variable, which starts with a source. `${AWS::Region}` and `${Name}` belong to CloudFormation. */
const VARIABLE = /\$\{\s*(?!AWS::)\w+(?::(?!:)|\()/g;
/** Matches `file(path)` or `file(path):member.path`. A JavaScript file would have to run, so it does not match. */
const FILE_SOURCE = /^file\(\s*["']?(.+\.(?:ya?ml|json))["']?\s*\)(?::(.*))?$/s;
const DEFAULTS: JsonObject = { "provider.stage": "dev", "provider.region": "us-east-1" };
const ALIASES: JsonObject = {
  "sls:stage": "opt:stage, self:provider.stage",
  "aws:region": "opt:region, self:provider.region",
};

/** Returns the offset of the first of `delimiters` outside nested brackets and quotes, or the length of `text`. */
function findTopLevelDelimiter(text: string, from: number, delimiters: string): number {
  let depth = 0;
  let quote = "";
  for (let offset = from; offset < text.length; offset++) {
    const character = text[offset] as string;
    if (quote) quote = character === quote ? "" : quote;
    else if (depth === 0 && delimiters.includes(character)) return offset;
    else if (`"'`.includes(character)) quote = character;
    else if ("{(".includes(character)) depth++;
    else if ("})".includes(character)) depth--;
  }
  return text.length;
}

/** Resolves the Serverless Framework's variables as `serverless deploy` would with no options. */
class VariableResolver {
  readonly #config: JsonObject;
  readonly #context: ImportContext;
  readonly #budget = new EvaluationBudget();
  readonly #resolving = new Set<string>();
  readonly #files: SiblingFiles;
  readonly #parsedFiles = new Map<string, unknown>();

  constructor(config: JsonObject, files: SiblingFiles, context: ImportContext) {
    this.#files = files;
    this.#config = { ...config, service: toObject(config.service).name ?? config.service };
    this.#context = context;
  }

  /** Returns the member of `root` at the dotted `path`. It resolves only the variables that lie on that path. */
  #findMember(root: unknown, path: string): unknown {
    let value = root;
    for (const key of path === "" ? [] : path.split(".")) {
      value = this.resolveShallow(value);
      if (!(value instanceof UnresolvedValue))
        value = Array.isArray(value) ? value[Number(key)] : getOwnMember(toObject(value), key);
    }
    return this.resolveShallow(value);
  }

  #resolveFile(path: string, memberPath: string): unknown {
    if (!this.#parsedFiles.has(path)) {
      const parse = path.endsWith(".json") ? parseJsonValues : parseYamlValues;
      this.#parsedFiles.set(path, this.#files.parseFile(path, parse)?.[0]);
    }
    return this.#findMember(this.#parsedFiles.get(path), memberPath.trim());
  }

  #resolveSelf(path: string): unknown {
    // A self-reference such as `stage: ${opt:stage, self:provider.stage}` commonly means the default value.
    if (this.#resolving.has(path)) return getOwnMember(DEFAULTS, path);
    this.#resolving.add(path);
    const value = this.#findMember(this.#config, path === "service.name" ? "service" : path);
    this.#resolving.delete(path);
    return value instanceof UnresolvedValue
      ? (getOwnMember(DEFAULTS, path) ?? value)
      : (value ?? getOwnMember(DEFAULTS, path));
  }

  #resolveParam(name: string): unknown {
    const stage = toText(this.#resolveVariable("sls:stage"));
    const paths = [stage, "default"].flatMap((scope) => [`params.${scope}.${name}`, `stages.${scope}.params.${name}`]);
    return paths.map((path) => this.#resolveSelf(path)).find((value) => value !== undefined);
  }

  #resolveSource(address: string): unknown {
    if (/^(["']).*\1$/s.test(address)) return address.slice(1, -1);
    if (/^(-?[\d.]+|true|false)$/.test(address)) return address;
    const override = this.#context.getParameter(address);
    if (override !== undefined) return override;
    if (address.startsWith("self:")) return this.#resolveSelf(address.slice("self:".length).trim());
    if (address.startsWith("param:")) return this.#resolveParam(address.slice("param:".length));
    const [, path, memberPath = ""] = FILE_SOURCE.exec(address) ?? [];
    if (path) return this.#resolveFile(path, memberPath);
    const alias = toText(getOwnMember(ALIASES, address));
    return alias && this.#resolveVariable(alias);
  }

  /** Returns the value of the first of the comma-separated `sources` that has one. `sources` is the text inside `${…}`. */
  #resolveVariable(sources: string): unknown {
    let missing: UnresolvedValue | undefined;
    for (let offset = 0; offset < sources.length; ) {
      const end = findTopLevelDelimiter(sources, offset, ",");
      const source = sources.slice(offset, end).trim();
      const address = this.expandValue(source);
      const value = typeof address === "string" && !source.startsWith("${") ? this.#resolveSource(address) : address;
      if (value !== undefined && value !== null && !(value instanceof UnresolvedValue)) return value;
      missing ??= value instanceof UnresolvedValue ? value : new UnresolvedValue(toText(address) ?? source);
      offset = end + 1;
    }
    return missing;
  }

  #interpolateText(text: string): unknown {
    const parts: unknown[] = [];
    let consumedLength = 0;
    for (const { index } of text.matchAll(VARIABLE)) {
      if (index < consumedLength) continue;
      const end = findTopLevelDelimiter(text, index + 2, "}");
      parts.push(text.slice(consumedLength, index), this.#resolveVariable(text.slice(index + 2, end)));
      consumedLength = end + 1;
    }
    const nonEmptyParts = [...parts, text.slice(consumedLength)].filter((part) => part !== "");
    return nonEmptyParts.length === 1
      ? nonEmptyParts[0]
      : (findUnresolved(nonEmptyParts) ?? nonEmptyParts.map(toText).join(""));
  }

  /** Resolves `value` if it is a string. If that gives a list or an object, its members may still have variables. */
  resolveShallow(value: unknown): unknown {
    return typeof value === "string" ? this.#budget.runStep(() => this.#interpolateText(value)) : value;
  }

  /** Resolves the variables at every depth of `source`. */
  expandValue(source: unknown): unknown {
    return this.#budget.runStep(() => {
      const value = typeof source === "string" ? this.#interpolateText(source) : source;
      if (Array.isArray(value)) return value.map((member) => this.expandValue(member));
      return isObject(value) && !(value instanceof UnresolvedValue)
        ? mapMembers(value, (member) => this.expandValue(member))
        : value;
    });
  }
}

/** Reads the tables of a serverless.yml, or of a resource file that one includes. */
export function readServerless(config: JsonObject, files: SiblingFiles, context: ImportContext): FileContents {
  const variables = new VariableResolver(config, files, context);
  const expandToObject = (value: unknown): JsonObject => {
    const expanded = variables.resolveShallow(value);
    if (expanded instanceof UnresolvedValue) context.addNote("otherFile", expanded.name);
    return toObject(expanded);
  };
  const parts = [variables.resolveShallow(config.resources ?? config)].flat().map(expandToObject);
  const mergeSection = (section: string) =>
    Object.fromEntries(parts.flatMap((part) => Object.entries(expandToObject(part[section]))));
  const template = {
    Parameters: variables.expandValue(mergeSection("Parameters")),
    Mappings: variables.expandValue(mergeSection("Mappings")),
    Conditions: variables.expandValue(mergeSection("Conditions")),
    Resources: mapMembers(mergeSection("Resources"), (value) => {
      const resource = expandToObject(value);
      return isTableResource(resource) ? variables.expandValue(resource) : resource;
    }),
  };
  return { ...readTemplate(template, context), format: "serverless" };
}

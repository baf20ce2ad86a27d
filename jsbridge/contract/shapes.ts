import { anyShape, type Shape } from "./common/shape.ts";

/** The shape of one member or element of a value. */
export function getChildShape(shape: Shape, member: string): Shape {
  if (shape.kind === "structure") return shape.members.get(member) ?? anyShape;
  return shape.kind === "list" || shape.kind === "map" ? shape.of : anyShape;
}

/** "SSESpecification" is "sse-specification" to the CLI. */
export function toKebabCase(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "-").toLowerCase();
}

export function toPascalCase(name: string): string {
  return name.replace(/(?:^|-+)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

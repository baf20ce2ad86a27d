/** The types, method names and request shapes that the engine and TypeScript share. `make contract` writes generated/. */
export type { Operation, Service, Shape, Structure } from "./common/shape.ts";
export { anyShape, attributeValue, item } from "./common/shape.ts";
export type * from "./common/values.ts";
export type * from "./design.ts";
export type * from "./dynamodb.ts";
export * from "./generated/index.ts";
export type * from "./methods.ts";
export * from "./shapes.ts";

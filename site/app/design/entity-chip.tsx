import type { Entity } from "../../../jsbridge/contract/index.ts";
import { joinClasses } from "../../ui/classes.ts";

/** The number of `entity-N` classes in design.css. */
const COLOUR_COUNT = 8;

/** Returns the colour classes for the entity `name`, by its index in `entities`. Repeated colours are outlined. */
export function getEntityClass(name: string | undefined, entities: Entity[]): string | undefined {
  const index = entities.findIndex((entity) => entity.name === name);
  return index < 0
    ? undefined
    : joinClasses(`entity entity-${index % COLOUR_COUNT}`, index >= COLOUR_COUNT && "entity-outlined");
}

export function EntityChip({ name }: { name: string }) {
  return <span class="entity-chip">{name}</span>;
}

import type { FileContents, ImportContext } from "../common/context.ts";
import { isObject, type JsonObject, toList, toObject, toText } from "../syntax/json.ts";
import { getRequestedWarmThroughput } from "./table-description.ts";
import { convertResources, type TerraformResource } from "./terraform-tables.ts";

/** Matches the attributes that the provider computes, and that no configuration sets. */
const COMPUTED_ATTRIBUTE = /^(id|arn|region|tags_all|stream_(arn|label))$/;

/** Reports whether `document` is the output of `terraform show -json`, for a state or a plan, or a state file. */
export function isTerraformState({ terraform_version, format_version, lineage }: JsonObject): boolean {
  return typeof terraform_version === "string" && (format_version ?? lineage) !== undefined;
}

/** Reports whether `value` is what the provider records for a block that the configuration omits. */
function isUnsetBlock(value: unknown): boolean {
  return Array.isArray(value) && value.every((block) => toObject(block).enabled === false);
}

/** Returns the attributes of a table or an index that its configuration sets. */
function omitComputed(attributes: JsonObject): JsonObject {
  const entries = Object.entries(attributes).filter(
    ([name, value]) => !COMPUTED_ATTRIBUTE.test(name) && !isUnsetBlock(value),
  );
  const warm = toObject([attributes.warm_throughput].flat()[0]);
  const isWarmRequested = getRequestedWarmThroughput({
    WarmThroughput: {
      ReadUnitsPerSecond: warm.read_units_per_second,
      WriteUnitsPerSecond: warm.write_units_per_second,
    },
    ProvisionedThroughput: {
      ReadCapacityUnits: attributes.read_capacity,
      WriteCapacityUnits: attributes.write_capacity,
    },
  });
  return {
    ...Object.fromEntries(entries),
    warm_throughput: isWarmRequested && warm,
    global_secondary_index: toList(attributes.global_secondary_index).filter(isObject).map(omitComputed),
  };
}

/** Returns the managed resources of `module` and of its descendants. */
function listResources(module: JsonObject): TerraformResource[] {
  const managed = toList(module.resources)
    .map(toObject)
    .filter(({ mode }) => mode !== "data");
  const resources = managed.flatMap((resource) => {
    // A state file nests a resource's instances, whereas `terraform show` lists each as a resource.
    const instances = Array.isArray(resource.instances) ? resource.instances.map(toObject) : [resource];
    return instances.map(({ values, attributes, index, index_key }) => ({
      type: toText(resource.type) ?? "",
      label: [resource.name, index ?? index_key].flatMap((part) => toText(part) ?? []).join("-"),
      values: omitComputed(toObject(values ?? attributes)),
    }));
  });
  return [...resources, ...toList(module.child_modules).map(toObject).flatMap(listResources)];
}

/** Reads the tables and items of a state or a plan, in which Terraform has already evaluated every expression. */
export function readTerraformState(document: JsonObject, context: ImportContext): FileContents {
  const { root_module = document } = toObject(document.planned_values ?? document.values);
  return convertResources(listResources(toObject(root_module)), context);
}

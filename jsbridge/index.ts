/** The public API of the package `dynascope`. */

import { connect, type OpenOptions, type Transport } from "./client/index.ts";
import { Client } from "./client.ts";
import type { Settings } from "./contract/index.ts";
import { runTask, type TaskArgs, type TaskName, type TaskResult } from "./tasks.ts";

export type {
  Database,
  ErrorName,
  LongRunningOptions,
  Outcome,
  Progress,
  RequestBatch,
  SdkConfig,
  SerializedError,
  Step,
} from "./client/index.ts";
export { simulate, watch } from "./client/index.ts";
// The types are listed by name, because the contract also has internal ones.
export type {
  ActiveFault,
  Advice,
  Answer,
  Args,
  AttributeValue,
  AutoScaling,
  Bill,
  BillingMode,
  BillLine,
  Body,
  Bucket,
  ByUse,
  Call,
  CallText,
  CapacityReport,
  Charge,
  Collection,
  Condition,
  ConsumedCapacity,
  CostRequest,
  CreateTableReply,
  CreateTableRequest,
  Design,
  DesignRequirements,
  EngineMethods,
  Entity,
  EntryLocation,
  FaultKind,
  FaultSpec,
  GeneratedAttribute,
  GeneratorDiagnostic,
  GeneratorSpec,
  HotKey,
  IndexChange,
  IndexDefinition,
  IndexOutline,
  IndexRejection,
  IndexReport,
  IndexSummary,
  Item,
  KeyAttribute,
  KeyDistribution,
  KeyedSummary,
  KeySampling,
  KeySchema,
  KeyType,
  Layout,
  Limits,
  Load,
  LoadReport,
  MaintenanceCost,
  Measurement,
  MethodName,
  PageReply,
  Partition,
  PartitionPage,
  PartitionPageRequest,
  PartitionReport,
  Pattern,
  PatternStep,
  PendingWrite,
  Placement,
  Plan,
  PlanCosts,
  Position,
  PriceList,
  Prices,
  Problem,
  ProjectionType,
  Proof,
  Proposal,
  ProposedDesign,
  PutItemReply,
  PutItemRequest,
  QueryRequest,
  Question,
  ReadCost,
  Region,
  RequestCost,
  ReturnedItem,
  Rewrite,
  Scaling,
  ScanRequest,
  Series,
  Settings,
  SimulationReport,
  Source,
  Split,
  Status,
  Surge,
  TableChange,
  TableSummary,
  Throttle,
  Throughput,
  Trace,
  Units,
  Visit,
  Workload,
  Write,
} from "./contract/index.ts";
export type { Client, OpenOptions };

/** A client whose tasks run on this thread. */
class LocalClient extends Client {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    super(transport);
    this.#transport = transport;
  }

  runTask<Name extends TaskName>(name: Name, ...args: TaskArgs<Name>): Promise<TaskResult<Name>> {
    return runTask(this, name, args) as Promise<TaskResult<Name>>;
  }

  async copy(settings?: Settings): Promise<Client> {
    return new LocalClient(await this.#transport.copy(settings));
  }
}

/** Opens a database on this thread. The first call loads the engine, which all databases then share. */
export async function open(options?: OpenOptions): Promise<Client> {
  return new LocalClient(await connect(options));
}

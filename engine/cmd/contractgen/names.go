package main

import (
	"reflect"

	"github.com/dynascope/dynascope/engine/internal/advice"
	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/cost"
	"github.com/dynascope/dynascope/engine/internal/entity"
	"github.com/dynascope/dynascope/engine/internal/exercise"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/generate"
	"github.com/dynascope/dynascope/engine/internal/impliedtable"
	"github.com/dynascope/dynascope/engine/internal/inspect"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/pattern"
	"github.com/dynascope/dynascope/engine/internal/planner"
	"github.com/dynascope/dynascope/engine/internal/proposal"
	"github.com/dynascope/dynascope/engine/internal/protocol"
	"github.com/dynascope/dynascope/engine/internal/recording"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/simulate"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

// typeMapping overrides how one Go type appears in TypeScript.
type typeMapping struct {
	goType reflect.Type
	// name is the name to declare the type under. If it is empty, every use of the type is replaced by definition.
	name string
	// definition is the TypeScript type of a Go type that writes its own JSON, and comment replaces its doc comment.
	definition, comment string
}

func declareAs[T any](name string) typeMapping {
	return typeMapping{goType: reflect.TypeFor[T](), name: name}
}

func replaceWith[T any](definition string) typeMapping {
	return typeMapping{goType: reflect.TypeFor[T](), definition: definition}
}

// typeMappings lists the types whose TypeScript form does not follow from their Go declaration. A type that has a name
// here is generated even if no method uses it.
var typeMappings = []typeMapping{
	// Types that write their own JSON.
	replaceWith[attr.Item]("Item"),
	replaceWith[attr.Value]("AttributeValue"),
	replaceWith[wire.Raw]("Body"),
	replaceWith[impliedtable.CreateRequest]("CreateTableRequest"),
	replaceWith[trace.IndexName]("string | null"),
	replaceWith[trace.Outcomes]("string"),
	{
		goType: reflect.TypeFor[key.Key](), name: "Position", definition: "string",
		comment: "A point in a table's or index's order: lower-case hex, starting with the 32 digits of the partition key's hash.\n" +
			`Positions of one table or index compare as plain strings. "" comes before every position and "g" after.`,
	},

	// Names that the npm package has released. Users' programs import them, so they stay when a Go type is renamed.
	declareAs[advice.Advice]("Advice"),
	declareAs[advice.Call]("CallText"),
	declareAs[advice.Change]("TableChange"),
	declareAs[advice.Cost]("ReadCost"),
	declareAs[advice.IndexOutline]("IndexOutline"),
	declareAs[advice.Proof]("Proof"),
	declareAs[advice.Rewrite]("Rewrite"),
	declareAs[advice.KeyDistribution]("KeyDistribution"),
	declareAs[advice.MaintenanceCost]("MaintenanceCost"),
	declareAs[api.Call]("Call"),
	declareAs[apierror.Problem]("Problem"),
	declareAs[cost.Bill]("Bill"),
	declareAs[cost.Line]("BillLine"),
	declareAs[cost.PlanCosts]("PlanCosts"),
	declareAs[cost.PriceList]("PriceList"),
	declareAs[cost.Prices]("Prices"),
	declareAs[cost.Region]("Region"),
	declareAs[cost.RequestCost]("RequestCost"),
	declareAs[core.CostRequest]("CostRequest"),
	declareAs[core.LimitSettings]("Limits"),
	declareAs[core.Settings]("Settings"),
	declareAs[core.Status]("Status"),
	declareAs[core.PartitionPageRequest]("PartitionPageRequest"),
	declareAs[entity.Entity]("Entity"),
	declareAs[generate.AttributeTemplate]("GeneratedAttribute"),
	declareAs[generate.Diagnostic]("GeneratorDiagnostic"),
	declareAs[generate.GeneratorSpec]("GeneratorSpec"),
	declareAs[inspect.Collection]("Collection"),
	declareAs[inspect.IndexSummary]("IndexSummary"),
	declareAs[inspect.KeyAttribute]("KeyAttribute"),
	declareAs[inspect.KeyedSummary]("KeyedSummary"),
	declareAs[inspect.Layout]("Layout"),
	declareAs[inspect.Partition]("Partition"),
	declareAs[inspect.Placement]("Placement"),
	declareAs[inspect.TableSummary]("TableSummary"),
	declareAs[inspect.PartitionPage]("PartitionPage"),
	declareAs[partition.Bucket]("Bucket"),
	declareAs[pattern.Pattern]("Pattern"),
	declareAs[planner.Condition]("Condition"),
	declareAs[planner.IndexRejection]("IndexRejection"),
	declareAs[planner.Plan]("Plan"),
	declareAs[planner.QuerySpec]("Question"),
	declareAs[simulate.CapacityReport]("CapacityReport"),
	declareAs[simulate.HotKey]("HotKey"),
	declareAs[simulate.LoadReport]("LoadReport"),
	declareAs[simulate.PartitionReport]("PartitionReport"),
	declareAs[simulate.Report]("SimulationReport"),
	declareAs[simulate.Scaling]("Scaling"),
	declareAs[simulate.Series]("Series"),
	declareAs[simulate.IndexReport]("IndexReport"),
	declareAs[store.PendingWrite]("PendingWrite"),
	declareAs[trace.Charge]("Charge"),
	declareAs[trace.IndexChange]("IndexChange"),
	declareAs[trace.EntryLocation]("EntryLocation"),
	declareAs[trace.ReturnedItem]("ReturnedItem"),
	declareAs[trace.Source]("Source"),
	declareAs[trace.Split]("Split"),
	declareAs[trace.Throttle]("Throttle"),
	declareAs[trace.Trace]("Trace"),
	declareAs[trace.Units]("Units"),
	declareAs[trace.Visit]("Visit"),
	declareAs[trace.Write]("Write"),
	declareAs[workload.AutoScaling]("AutoScaling"),
	declareAs[workload.KeySampling]("KeySampling"),
	declareAs[workload.Load]("Load"),
	declareAs[workload.Measurement]("Measurement"),
	declareAs[workload.Surge]("Surge"),
	declareAs[workload.Workload]("Workload"),

	// Go names that are ambiguous without their package. All TypeScript names share one namespace.
	declareAs[advice.Kind]("AdviceKind"),
	declareAs[apierror.Hint]("ProblemHint"),
	declareAs[core.OpenRequest]("EngineOptions"),
	declareAs[core.Options]("FixedOptions"),
	declareAs[entity.AttributeDescription]("EntityAttribute"),
	declareAs[entity.CountsPage]("EntityCountsPage"),
	declareAs[entity.Description]("EntityDescription"),
	declareAs[entity.KeyDescription]("EntityKey"),
	declareAs[entity.Map]("EntityMap"),
	declareAs[entity.RelationshipDescription]("EntityRelationship"),
	declareAs[entity.Matches]("EntityMatches"),
	declareAs[entity.Spec]("EntitySpec"),
	declareAs[exercise.Command]("ExerciseCommand"),
	declareAs[exercise.Failure]("ExerciseFailure"),
	declareAs[exercise.FailureCode]("ExerciseFailureCode"),
	declareAs[exercise.Goal]("ExerciseGoal"),
	declareAs[exercise.GoalKind]("ExerciseGoalKind"),
	declareAs[exercise.GoalResult]("ExerciseGoalResult"),
	declareAs[exercise.Verdict]("ExerciseVerdict"),
	declareAs[fault.Choice]("FaultChoice"),
	declareAs[fault.Effect]("FaultEffect"),
	declareAs[fault.Fault]("ActiveFault"),
	declareAs[fault.Kind]("FaultKind"),
	declareAs[fault.Spec]("FaultSpec"),
	declareAs[inspect.Attribute]("SampledAttribute"),
	declareAs[inspect.Item]("CollectionItem"),
	declareAs[partition.Count]("ItemTotals"),
	declareAs[pattern.Access]("PatternAccess"),
	declareAs[pattern.Failure]("PatternFailure"),
	declareAs[pattern.FailureCode]("PatternFailureCode"),
	declareAs[pattern.Report]("PatternReport"),
	declareAs[pattern.Result]("PatternResult"),
	declareAs[pattern.Step]("PatternStep"),
	declareAs[pattern.StepResult]("PatternStepResult"),
	declareAs[pattern.Totals]("PatternTotals"),
	declareAs[proposal.Design]("ProposedDesign"),
	declareAs[proposal.Extension]("DesignExtension"),
	declareAs[proposal.Index]("ProposedIndex"),
	declareAs[proposal.Kind]("ProposedDesignKind"),
	declareAs[proposal.Proof]("QueryProof"),
	declareAs[proposal.Reason]("ProposalReason"),
	declareAs[proposal.ReasonCode]("ProposalReasonCode"),
	declareAs[proposal.Requirements]("DesignRequirements"),
	declareAs[proposal.Table]("ProposedTable"),
	declareAs[recording.File]("ReportFile"),
	declareAs[recording.Finding]("RequestFinding"),
	declareAs[recording.FindingKind]("RequestFindingKind"),
	declareAs[recording.Group]("RequestGroup"),
	declareAs[recording.Report]("RequestReport"),
	declareAs[recording.Shape]("RecordedShape"),
	declareAs[recording.Totals]("RequestTotals"),
	declareAs[recording.Verdict]("ReportVerdict"),
	declareAs[protocol.Config]("ServerConfig"),
	declareAs[protocol.Options]("ServerOptions"),
	declareAs[schema.IndexKind]("IndexKind"),
	declareAs[simulate.Progress]("SimulationProgress"),
	declareAs[simulate.Throttle]("ThrottleCount"),
	declareAs[trace.Method]("AccessMethod"),
	declareAs[trace.ChargeReason]("ChargeReason"),
	declareAs[trace.StopReason]("StopReason"),
}

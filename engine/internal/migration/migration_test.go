package migration_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/migration"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// parseConfiguration builds a configuration from the notation of enginetest.Definition.
func parseConfiguration(notation string) migration.TableConfiguration {
	return migration.TableConfiguration{Definition: enginetest.ExpandDefinition(notation)}
}

func mustPlan(t enginetest.T, current *migration.TableConfiguration, requested migration.TableConfiguration) migration.TableMigrationPlan {
	t.Helper()
	plan, err := migration.Plan(migration.TableMigration{Current: current, Requested: requested})
	if err != nil {
		t.Fatalf("Plan: %v", err)
	}
	return plan
}

func TestOnlyImmutableMembersRebuildTheTable(t *testing.T) {
	current := parseConfiguration("Things a b lsi=First,c lsi=Second,d gsi=Global,e")
	for notation, expected := range map[string][]migration.RebuildReason{
		"Things a b lsi=Second,d lsi=First,c provisioned=5/5":            nil,
		"Stuff a b lsi=First,c lsi=Second,d gsi=Global,e":                {migration.NameChanged},
		"Things f b lsi=First,c lsi=Second,d gsi=Global,e":               {migration.KeysChanged},
		"Things a b:N lsi=First,c lsi=Second,d gsi=Global,e":             {migration.KeysChanged},
		"Things a b lsi=First,c:N lsi=Second,d gsi=Global,e":             {migration.LocalIndexesChanged},
		"Things a b lsi=First,c,KEYS_ONLY lsi=Second,d gsi=Global,e":     {migration.LocalIndexesChanged},
		"Things a b lsi=First,c lsi=Second,d lsi=Third,f gsi=Global,e":   {migration.LocalIndexesChanged},
		"Stuff a c lsi=First,c lsi=Renamed,d gsi=Global,e gsi=Another,f": {migration.NameChanged, migration.KeysChanged, migration.LocalIndexesChanged},
	} {
		plan := mustPlan(t, &current, parseConfiguration(notation))
		if !slices.Equal(plan.RebuildReasons, expected) {
			t.Errorf("%s: RebuildReasons = %v, expected %v", notation, plan.RebuildReasons, expected)
		}
		if rebuilds := len(plan.Steps) == 1 && plan.Steps[0].Rebuild == "Things"; rebuilds != (expected != nil) {
			t.Errorf("%s: unexpected steps %s", notation, wire.Marshal(nil, plan.Steps))
		}
	}
}

func TestInPlaceUpdatesAreOrdered(t *testing.T) {
	current := parseConfiguration("Things a gsi=Retained,b gsi=Changed,c gsi=Deleted,d")
	current.TimeToLive = "until"
	requested := parseConfiguration("Things a provisioned=1/2 gsi=Retained,b gsi=Changed,c:N")
	requested.TimeToLive = "expires"
	plan := mustPlan(t, &current, requested)

	const capacity = `ProvisionedThroughput:{ReadCapacityUnits:1,WriteCapacityUnits:2}`
	expected := []string{
		`UpdateTable {TableName:Things,GlobalSecondaryIndexUpdates:[{Delete:{IndexName:Changed}}]}`,
		`UpdateTable {TableName:Things,GlobalSecondaryIndexUpdates:[{Delete:{IndexName:Deleted}}]}`,
		`UpdateTable {TableName:Things,BillingMode:PROVISIONED,` + capacity + `,GlobalSecondaryIndexUpdates:[{Update:{IndexName:Retained,` + capacity + `}}]}`,
		`UpdateTable {TableName:Things,AttributeDefinitions:[{AttributeName:c,AttributeType:N}],GlobalSecondaryIndexUpdates:[{Create:` +
			`{IndexName:Changed,KeySchema:[{AttributeName:c,KeyType:HASH}],Projection:{ProjectionType:ALL},` + capacity + `}}]}`,
		`UpdateTimeToLive {TableName:Things,TimeToLiveSpecification:{Enabled:false,AttributeName:until}}`,
		`UpdateTimeToLive {TableName:Things,TimeToLiveSpecification:{Enabled:true,AttributeName:expires}}`,
	}
	var actual []string
	for _, step := range plan.Steps {
		actual = append(actual, step.Operation+" "+strings.ReplaceAll(string(step.Request), `"`, ""))
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("steps:\n%s\nexpected:\n%s", strings.Join(actual, "\n"), strings.Join(expected, "\n"))
	}
	if !slices.Equal(plan.RecreatedIndexes, []string{"Changed"}) {
		t.Errorf("RecreatedIndexes = %v, expected [Changed]", plan.RecreatedIndexes)
	}
}

func TestOmittedMembersEqualTheirDefaults(t *testing.T) {
	current := migration.TableConfiguration{Definition: wire.Raw(`{"TableName":"Things"}`)}
	requested := migration.TableConfiguration{Definition: wire.Raw(`{"TableName":"Things","BillingMode":"PROVISIONED",
		"TableClass":"STANDARD","DeletionProtectionEnabled":false,"StreamSpecification":{"StreamEnabled":false}}`)}
	if plan := mustPlan(t, &current, requested); len(plan.Steps) > 0 {
		t.Errorf("steps = %s, expected none", wire.Marshal(nil, plan.Steps))
	}
}

func TestMalformedDefinitionsAreRejected(t *testing.T) {
	manyIndexes := slices.Concat([]byte(`{"GlobalSecondaryIndexes":[{}`), bytes.Repeat([]byte(",{}"), 1000), []byte("]}"))
	for expected, definition := range map[string]wire.Raw{
		"requested.definition is required": nil,
		"/KeySchema":                       wire.Raw(`{"KeySchema":"a"}`),
		"more than 1000 secondary indexes": manyIndexes,
	} {
		_, err := migration.Plan(migration.TableMigration{Requested: migration.TableConfiguration{Definition: definition}})
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected it to contain %q", err, expected)
		}
	}
}

package core

import "github.com/dynascope/dynascope/engine/internal/migration"

// The argument and the result of PlanMigration.
type (
	TableMigration     = migration.TableMigration
	TableMigrationPlan = migration.TableMigrationPlan
)

// PlanMigration returns the steps that turn a table's current configuration into the requested one, without running
// them. The result does not depend on the contents of the database. Tags, SSESpecification, ResourcePolicy and WarmThroughput
// are not compared: they take effect only in a table or an index that the plan creates.
func (*DB) PlanMigration(request TableMigration) (TableMigrationPlan, error) {
	return migration.Plan(request)
}

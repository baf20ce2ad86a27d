// Package engine is an in-memory DynamoDB that reports what each request cost, and why.
//
// [Open] returns a [DB]. [DB.Call] runs any DynamoDB operation in DynamoDB's own JSON, and [DB.CallWithTrace] also
// returns a [Trace]: the partitions that the request accessed and the terms of its consumed capacity. To use an AWS SDK
// instead, serve the DB with package [github.com/dynascope/dynascope/engine/server], or in a test with package
// [github.com/dynascope/dynascope/engine/servertest].
//
// For tests, [DB.InjectFault] makes requests fail as they do in production, [DB.RestoreCheckpoint] resets the data, and
// [DB.RecordRequests] reports what a piece of code cost.
//
// Every method is safe for concurrent use, and every result belongs to the caller. A DB starts no goroutine and holds
// no resource but memory, so there is nothing to close.
//
// Replication lag, time to live and throttling follow the database's clock, which is the wall clock by default. With
// [Options.ManualClock] and a fixed [Options.StartTime], the same requests always produce the same responses.
package engine

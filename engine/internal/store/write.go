package store

import (
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// Admit returns a throttling error unless the table has write capacity for c. If SetNewItem has been called, each GSI
// that c writes to must have capacity too.
func (r *Request) Admit(c *Change) error {
	r.Trace.RecordMethod(trace.MethodWrite)
	err := r.checkCapacity(c.Table.Primary(), schema.Write, c.Key)
	for i := 1; r.Settings.Throttle && i < len(c.indexChanges); i++ {
		if ix := c.Table.Indexes[i]; ix.Kind == schema.Global {
			c.visitCosts(i, Standard, func(k key.Key, _ cost) {
				if err == nil {
					err = r.checkCapacity(ix, schema.Write, k)
				}
			})
		}
	}
	return err
}

// ChargeUnwritten consumes write capacity for a change that was evaluated but not committed. reason states whether its
// condition failed or it was only a condition check. If the item does not exist, the charge is the minimum of one block.
func (r *Request) ChargeUnwritten(c *Change, reason trace.ChargeReason, factor float64) {
	r.Recording.addChange(c)
	bytes := c.Bytes()
	if c.oldEntry == nil {
		bytes = 0
	}
	r.charge(c.Table.Primary(), c.Key, newCost(schema.Write, reason, bytes, factor))
}

// Commit applies the admitted change c, writes its stream record and consumes its capacity. factor is StandardFactor or
// TransactionalFactor. If c would exceed the item collection limit or the storage limit, Commit only returns an error.
//
// A request may prepare changes to several different items and then commit them in order. If one fails, Do rolls back
// the earlier ones.
func (r *Request) Commit(c *Change, factor float64) error {
	if before, after := c.LocalBytes(); c.Table.HasLocalIndex() && after > before &&
		c.Table.MeasureCollection(c.Key)+after-before > r.Settings.Limits.ItemCollectionBytes {
		return apierror.New(apierror.CollectionSizeName, "Collection size exceeded.")
	}
	if err := r.checkChangeLimits(c); err != nil {
		return err
	}
	r.applyWithRollback(c)
	r.updateWriteTime(c)
	if c.isEffective() {
		r.recordEdit(c.measureReplacedBytes() + entryOverheadBytes)
		r.logChange(c, false)
	}
	r.Recording.addChange(c)
	r.consumeWriteCapacity(c, factor)
	return nil
}

// logChange adds the applied change c to its table's recovery log and stream, if it has them. expired is true if time to
// live caused c.
func (r *Request) logChange(c *Change, expired bool) {
	if c.Table.Definition.Recovery.Days != 0 {
		r.appendRecoveryRecord(c)
	}
	r.appendStreamRecord(c, expired)
}

// consumeWriteCapacity charges each index for its part of c, and adds the effects of c to the trace.
func (r *Request) consumeWriteCapacity(c *Change, factor float64) {
	var effects []trace.IndexChange
	for i, ix := range c.Table.Indexes {
		var units float64
		var vectorBytes int
		c.visitCosts(i, factor, func(k key.Key, writeCost cost) {
			if ix.Kind == schema.Vector {
				vectorBytes += r.chargeVectorBytes(ix, k, writeCost.reason, 1, writeCost.bytes)
			} else {
				r.charge(ix, k, writeCost)
				units += writeCost.units()
			}
			if r.Trace != nil {
				r.traceVisit(ix, k).Bytes += writeCost.bytes
			}
		})
		if r.Trace != nil && len(r.Trace.Writes) < trace.MaxWrites {
			effects = append(effects, c.indexChanges[i].describe(ix))
			effects[i].Units = units
			effects[i].VectorBytes = vectorBytes
		}
	}
	if effects != nil {
		r.Trace.Writes = append(r.Trace.Writes, trace.Write{Table: c.Table.Name(), Effects: effects})
	}
}

// applyWithRollback applies c, unless it changes nothing, and logs it so that Do can revert it. A bulk change and a
// change of a definition need no log, because their rollback restores the whole state.
func (r *Request) applyWithRollback(c *Change) {
	if !c.isEffective() {
		return
	}
	if !r.InBulk() && r.schemaRollbackPoint == nil {
		r.rollbackLog = append(r.rollbackLog, rollbackRecord{change: c})
	}
	r.applyChange(c)
}

// applyChange applies c, and queues it for the replicas and GSIs if they lag.
func (r *Request) applyChange(c *Change) {
	c.queued = r.enqueueIfLagging(c)
	r.applyAndSplit(c)
}

// applyAndSplit applies c to the indexes, and splits the partitions that become too large.
func (r *Request) applyAndSplit(c *Change) {
	r.applyToIndexes(c)
	for i, ix := range c.Table.Indexes {
		if after := c.indexChanges[i].after; after != nil && ix.Kind != schema.Local {
			r.splitForSize(ix, after.Key)
		}
	}
}

// applyToIndexes updates the index entries and everything derived from them: the collection size, the expiry schedule,
// the revision, the stored bytes and the keys to save. If c is queued, it leaves the asynchronous indexes unchanged.
func (r *Request) applyToIndexes(c *Change) {
	t := c.Table
	for i, ix := range t.Indexes {
		// An entry is replaced even if its projection is unchanged, so that it does not retain the old item.
		if !c.queued || !ix.IsAsynchronous() {
			ix.replaceEntry(c.indexChanges[i].before, c.indexChanges[i].after)
		}
	}
	if before, after := c.LocalBytes(); t.HasLocalIndex() && after != before {
		t.resizeCollection(c.Key, after-before)
	}
	r.updateExpiry(c)
	t.itemsRevision = r.advanceRevision()
	r.state.storedBytes += c.storedBytesDelta()
	r.saver.markDirty(t, c.Key)
}

package api

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

const (
	maxTransactionActions = 100
	maxTransactionBytes   = 4 << 20
)

// transaction holds the actions of a TransactWriteItems, TransactGetItems or ExecuteTransaction request, and a
// cancellation reason for each. A read is also represented as a mutation, for its table, key and projection.
type transaction struct {
	actions []*mutation
	reasons []cancellationReason
	// cancelled is set once any action has failed.
	cancelled bool
	bytes     int
}

// cancellationReason is the error of one action of a transaction, or of one statement of a batch.
type cancellationReason struct {
	Code    string `json:"Code"`
	Message string `json:"Message,omitzero"`
	Item    any    `json:"Item,omitzero"`
}

func buildCancellationReason(apiErr *apierror.Error) cancellationReason {
	code := strings.TrimSuffix(apiErr.Name, "Exception")
	if apiErr.Name == apierror.ValidationName || apiErr.Name == apierror.ThrottlingName {
		code += "Error"
	}
	return cancellationReason{code, apiErr.Message, apiErr.Members["Item"]}
}

// addAction appends m. If err is not nil, it becomes m's cancellation reason and cancels the transaction.
func (tx *transaction) addAction(m *mutation, err error) {
	tx.actions = append(tx.actions, m)
	tx.reasons = append(tx.reasons, cancellationReason{Code: "None"})
	if err != nil {
		tx.cancel(len(tx.actions)-1, err)
	}
}

// cancel cancels the transaction, with err as the reason for the action at actionIndex. DynamoDB reports only the first
// ValidationError.
func (tx *transaction) cancel(actionIndex int, err error) {
	tx.cancelled = true
	reason := buildCancellationReason(apierror.From(err))
	if isValidationError(reason) && slices.ContainsFunc(tx.reasons, isValidationError) {
		return
	}
	tx.reasons[actionIndex] = reason
}

func isValidationError(reason cancellationReason) bool { return reason.Code == "ValidationError" }

// buildCancellationError returns the TransactionCanceledException, or nil if no action has failed.
func (tx *transaction) buildCancellationError() error {
	if !tx.cancelled {
		return nil
	}
	codes := make([]string, len(tx.reasons))
	for i, reason := range tx.reasons {
		codes[i] = reason.Code
	}
	apiErr := apierror.New("TransactionCanceledException", "Transaction cancelled, please refer cancellation reasons for specific reasons "+formatList(codes))
	apiErr.Members = wire.Object{"CancellationReasons": tx.reasons}
	return apiErr
}

// validate returns an error if the transaction exceeds the size limit, targets an item twice or has been cancelled.
func (tx *transaction) validate() error {
	switch {
	case tx.bytes > maxTransactionBytes:
		return apierror.Validation("Transaction payload size cannot exceed 4MB. Payload Size: " + strconv.Itoa(tx.bytes))
	case !tx.cancelled && hasDuplicateItem(tx.actions):
		return apierror.Validation("Transaction request cannot include multiple operations on one item")
	}
	return tx.buildCancellationError()
}

// hasDuplicateItem reports whether two of mutations target the same item. It ignores nil elements.
func hasDuplicateItem(mutations []*mutation) bool {
	for i, m := range mutations {
		for _, earlier := range mutations[:i] {
			if m != nil && earlier != nil && m.targetsSameItem(earlier) {
				return true
			}
		}
	}
	return false
}

// executeWriteTransaction commits tx, unless its idempotency token shows that it is a replay, and writes the response.
// actionList is the request member that holds the actions.
func (c *call) executeWriteTransaction(tx *transaction, actionList *wire.Node) error {
	if err := tx.validate(); err != nil {
		return err
	}
	token := c.buildIdempotencyToken(actionList, tx.actions)
	if c.Faults != nil {
		c.SelectFault(listTableNames(tx.actions), schema.Write, 0)
	}
	replayed, err := c.replayTransaction(token, tx.actions)
	if replayed && c.Faults != nil {
		err = c.checkReplayFault(tx)
	}
	if err == nil && !replayed {
		err = c.commitTransaction(tx, token)
	}
	if err != nil {
		return err
	}
	c.writeConsumedCapacityList(true)
	if metrics := c.groupCollectionMetrics(tx.actions); len(metrics) > 0 {
		c.response.WriteMember("ItemCollectionMetrics", metrics)
	}
	return nil
}

// checkReplayFault returns the error that the request's fault causes for tx, which is a replay and so admits no write.
func (c *call) checkReplayFault(tx *transaction) error {
	for i, m := range tx.actions {
		if err := c.CheckFault(m.table.Primary(), schema.Write); err != nil {
			tx.cancel(i, err)
		}
	}
	return tx.buildCancellationError()
}

// commitTransaction prepares every action against the current items. It commits them and stores token only if all succeed.
func (c *call) commitTransaction(tx *transaction, token idempotencyToken) error {
	changes := make([]*store.Change, len(tx.actions))
	for i, m := range tx.actions {
		if change, err := m.prepareChange(&c.Request, store.Transactional); err != nil {
			tx.cancel(i, err)
		} else {
			changes[i] = change
		}
	}
	for i, change := range changes {
		switch m := tx.actions[i]; {
		case change == nil:
		case m.kind == mutationCheck || tx.cancelled:
			// A cancelled transaction still consumes capacity for the actions that would have succeeded.
			c.ChargeUnwritten(change, trace.ChargeConditionCheck, store.Transactional)
		default:
			err := c.Commit(change, store.Transactional)
			if err != nil && apierror.From(err).Name != apierror.CollectionSizeName {
				return err
			}
			if err != nil {
				tx.cancel(i, err)
			}
		}
	}
	if tx.cancelled {
		return tx.buildCancellationError()
	}
	c.saveIdempotencyToken(token, changes)
	return nil
}

// itemResponse is one element of the Responses member of a read transaction or a batch of statements.
type itemResponse struct {
	Error *cancellationReason `json:"Error,omitzero"`
	Table string              `json:"TableName,omitzero"`
	Item  attr.Item           `json:"Item,omitzero"`
}

// executeReadTransaction reads the item of every action. Response i contains the result of project(i, item).
func (c *call) executeReadTransaction(tx *transaction, project func(i int, item attr.Item) attr.Item) error {
	if err := tx.validate(); err != nil {
		return err
	}
	for i, m := range tx.actions {
		if err := c.AdmitGet(m.table, m.key); err != nil {
			tx.cancel(i, err)
		}
	}
	if tx.cancelled {
		return tx.buildCancellationError()
	}
	responses := make([]itemResponse, len(tx.actions))
	for i, m := range tx.actions {
		item := c.GetAdmitted(m.table, m.key, store.Transactional, nil)
		tx.bytes += item.Size()
		// An item that has none of the projected attributes is omitted, whereas GetItem returns an empty item.
		item = project(i, item)
		if item != attr.EmptyItem {
			responses[i].Item = item
		}
	}
	if err := tx.validate(); err != nil {
		return err
	}
	c.response.WriteMember("Responses", responses)
	c.writeConsumedCapacityList(true)
	return nil
}

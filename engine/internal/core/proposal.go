package core

import (
	"github.com/dynascope/dynascope/engine/internal/entity"
	"github.com/dynascope/dynascope/engine/internal/proposal"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// The types of a design proposal.
type (
	Proposal        = proposal.Proposal
	DesignExtension = proposal.Extension
)

// ProposalRequest has the requirements to propose a design for.
type ProposalRequest struct {
	// Requirements is decoded strictly: an unknown member is an error.
	Requirements wire.Raw `json:"requirements" ts:"DesignRequirements"`
}

// ProposeDesign derives tables, keys and indexes from entities and queries, and proves and prices them on generated
// items. It does not read or change the database.
func (db *DB) ProposeDesign(request ProposalRequest) (Proposal, error) {
	requirements, err := proposal.ParseRequirements(request.Requirements)
	if err != nil {
		return Proposal{}, err
	}
	return proposal.Propose(&db.engine.server, requirements)
}

// ExtendDesign adds the entities and patterns of a proposal to the design document.
func (db *DB) ExtendDesign(extension DesignExtension) (Status, error) {
	document := Document{Name: entity.DesignDocument}
	err := db.runRequest(func(r *store.Request) (err error) {
		document.Text, err = extension.BuildDocument(r)
		return err
	})
	if err != nil {
		return Status{}, err
	}
	return db.SetDocument(document)
}

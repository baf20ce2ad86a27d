package core

import (
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/entity"
	"github.com/dynascope/dynascope/engine/internal/generate"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// The types that specify generated items. The JavaScript API calls a GeneratorSpec a recipe.
type (
	GeneratorSpec       = generate.GeneratorSpec
	AttributeTemplate   = generate.AttributeTemplate
	EntityGeneratorSpec = generate.EntityGeneratorSpec
)

// GenerateRequest selects Count of a recipe's items, starting at index From.
type GenerateRequest struct {
	// Recipe specifies the table and all its generated items.
	Recipe GeneratorSpec `js:"recipe"`
	From   int           `js:"from"`
	Count  int           `js:"count"`
}

// Generate writes the selected items to their table. It must be called between Begin and Commit.
func (db *DB) Generate(request GenerateRequest) error {
	if !db.data.InBulk() {
		return newNotInBulkError()
	}
	if request.From < 0 {
		return apierror.Validation("from must not be negative, but is " + strconv.Itoa(request.From))
	}
	return db.withTable(request.Recipe.Table, func(r *store.Request, t *store.Table) error {
		g, err := generate.New(request.Recipe, t.Definition)
		for i := request.From; err == nil && i < min(request.From+request.Count, int(g.Count)); i++ {
			err = g.WriteItem(r, t, i)
		}
		return err
	})
}

func newNotInBulkError() error {
	return apierror.Validation("Items are generated only within an all-or-nothing change.")
}

// StartEntityGeneration prepares to generate items for the entities of the design document. It must be called between
// Begin and Commit.
func (db *DB) StartEntityGeneration(spec EntityGeneratorSpec) error {
	if !db.data.InBulk() {
		return newNotInBulkError()
	}
	return db.withTable(spec.Table, func(r *store.Request, _ *store.Table) error {
		model, err := entity.ReadModel(r)
		if err == nil {
			db.entityGenerator, err = generate.NewEntityGenerator(r, model, spec)
		}
		return err
	})
}

// EntityBatchRequest limits one batch of the generation in progress to Count items.
type EntityBatchRequest struct {
	Count int `js:"count"`
}

// StepEntityGeneration writes the next items of the generation in progress.
func (db *DB) StepEntityGeneration(request EntityBatchRequest) (batch generate.GeneratedBatch, err error) {
	if db.entityGenerator == nil {
		return batch, apierror.Validation("No generation is in progress: call startEntityGeneration first.")
	}
	err = db.runRequest(func(r *store.Request) error {
		batch, err = db.entityGenerator.Write(r, request.Count)
		return err
	})
	return batch, err
}

// Preview holds either the first items of a recipe with their sizes in bytes, or the recipe's error.
type Preview struct {
	Items      []attr.Item          `json:"items"`
	Sizes      []int                `json:"sizes"`
	Diagnostic *generate.Diagnostic `json:"mistake,omitzero"`
}

// PreviewRequest selects the first Count items of a recipe, 20 at most.
type PreviewRequest struct {
	Recipe GeneratorSpec `js:"recipe"`
	Count  int           `js:"count"`
}

// PreviewGeneratedItems returns a recipe's first items and their sizes, without storing them.
func (db *DB) PreviewGeneratedItems(request PreviewRequest) (preview Preview, err error) {
	const maxPreviewItems = 20
	err = db.withTable(request.Recipe.Table, func(_ *store.Request, t *store.Table) error {
		g, err := generate.New(request.Recipe, t.Definition)
		for i := 0; err == nil && i < min(request.Count, int(g.Count), maxPreviewItems); i++ {
			var item attr.Item
			item, err = g.GenerateItem(i)
			if err == nil {
				preview.Items = append(preview.Items, item)
				preview.Sizes = append(preview.Sizes, t.MeasureItem(item))
			}
		}
		if err != nil {
			diagnostic, _ := apierror.From(err).Members["mistake"].(*generate.Diagnostic)
			preview = Preview{Diagnostic: diagnostic}
		}
		return nil
	})
	return preview, err
}

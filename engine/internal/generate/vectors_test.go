package generate_test

import (
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

const vectorTable = "id vector=Near,v,8,COSINE vector=Far,v,8,EUCLIDEAN,tenant"

func TestTemplatesFillVectorIndexes(t *testing.T) {
	db := openWithItems(t, vectorTable, `{count: 50, itemBytes: 500}`, 7)
	summary := getTableSummary(db)
	for _, ix := range summary.VectorIndexes {
		if ix.ItemCount != 50 {
			t.Errorf("%s has %d entries, expected 50", ix.Name, ix.ItemCount)
		}
	}
	if count := len(countValues(db, "v")); count != 50 || summary.Bytes != 50*500 {
		t.Errorf("%d distinct vectors and %d bytes, expected 50 and 25,000", count, summary.Bytes)
	}
	preview, _ := db.PreviewGeneratedItems(core.PreviewRequest{Recipe: core.GeneratorSpec{Table: "Things", Count: 1, ItemBytes: 500}, Count: 1})
	if preview.Sizes[0] != 500 {
		t.Errorf("previewed size = %d, expected 500", preview.Sizes[0])
	}
}

func TestEmptyTemplateOmitsVector(t *testing.T) {
	db := openWithItems(t, vectorTable, `{count: 5, attributes: [{name: "v", type: "S", template: ""}]}`, 5)
	if count := len(countValues(db, "v")); count != 0 {
		t.Errorf("%d vectors, expected 0", count)
	}
}

func TestEntitiesFillVectorIndexes(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("Things " + vectorTable)
	design := `{"entities": [{"table": "Things", "name": "Note", "keys": {"id": "{noteId}"},
		"attributes": {"v": "L"}}]}`
	if _, err := db.SetDocument(core.Document{Name: "design", Text: design}); err != nil {
		t.Fatal(err)
	}
	mustGenerateEntities(t, db, `"counts": {"Note": 30}`)
	if count := len(countValues(db, "v")); count != 30 {
		t.Errorf("%d distinct vectors, expected 30", count)
	}
}

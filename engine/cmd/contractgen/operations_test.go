package main

import (
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/wire"
)

var testRequests = []wire.Description{{Name: "Scan", Kind: "structure", Members: []wire.Description{
	{Name: "Unlisted", Kind: "integer", Required: true},
	{Name: "Hidden", Kind: "string"},
	{Name: "Cloud", Kind: "string"},
	{Name: "Tags", Kind: "list", Element: &wire.Description{Kind: "structure", Members: []wire.Description{
		{Name: "Color", Kind: "string", Choices: []string{"B", "A"}},
	}}},
}}}

func TestClientModelRefinesTheEngineShapes(t *testing.T) {
	model := clientModel{
		streamOperations: "Scan",
		structureNames:   map[string]string{"Scan.Tags": "Tag"},
		memberOrder:      map[string]string{"Scan": "Tags Added"},
		choiceOrder:      map[string]string{"Color": "A"},
		addedMembers:     map[string][]wire.Description{"Scan": {{Name: "Added", Kind: "boolean"}}},
		omittedMembers:   "Scan.Hidden",
		uncheckedMembers: "Cloud",
		required:         map[string]bool{"Scan.Tags": true, "Scan.Unlisted": false},
	}
	operations, err := model.buildOperations(testRequests)
	if err != nil {
		t.Fatal(err)
	}
	var code strings.Builder
	for _, d := range append(declareShapes(operations), declareRequestTypes(operations)...) {
		code.WriteString(d.code + "\n")
	}
	for _, expected := range []string{
		`const ColorEnum = defineEnum("A", "B");` + "\n" + `const TagShape = defineStructure("Tag", {Color: ColorEnum});`,
		`defineOperation("dynamodbstreams", "Scan", ` +
			`{Tags: defineList(TagShape), Added: booleanShape, Unlisted: integerShape, Cloud: anyShape}, ["Tags"])`,
		`type Tag = {Color?: "A" | "B";};`,
		`export type ScanRequest = {Tags: Tag[];Added?: boolean;Unlisted: number;Cloud?: unknown;};`,
	} {
		if !strings.Contains(code.String(), expected) {
			t.Errorf("expected\n%s\nin\n%s", expected, &code)
		}
	}
}

func TestRejectsOutdatedClientModel(t *testing.T) {
	for expected, model := range map[string]clientModel{
		"Scan: the client model lists Removed": {memberOrder: map[string]string{"Scan": "Removed"}},
		"both the client model and the engine declare Cloud": {
			memberOrder:  map[string]string{"Scan": "Cloud"},
			addedMembers: map[string][]wire.Description{"Scan": {{Name: "Cloud", Kind: "string"}}},
		},
	} {
		if _, err := model.buildOperations(testRequests); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("expected an error with %q, got %v", expected, err)
		}
	}
}

//go:build !js

package main

import (
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/partition"
)

func translateTestPackage(t *testing.T, name string, mappings ...typeMapping) ([]declaration, error) {
	source, err := loadSource(modulePath+"/engine/cmd/contractgen/testdata/"+name,
		modulePath+"/engine/internal/attr", modulePath+"/engine/internal/partition")
	if err != nil {
		t.Fatal(err)
	}
	return translateSource(source, mappings)
}

func TestTranslatesMethodsAndTypes(t *testing.T) {
	declarations, err := translateTestPackage(t, "valid", replaceWith[attr.Item]("Item"), declareAs[partition.Count]("Totals"))
	if err != nil {
		t.Fatal(err)
	}
	files, err := renderModules(declarations)
	if err != nil {
		t.Fatal(err)
	}
	for module, fragments := range map[string][]string{
		"partition": {"export interface Totals "},
		"methods": {
			`import { type Match, type Query } from "./valid.ts";`,
			"EngineMethods {\n/** Returns the first match. */\nfind(args: Query): Match | null;\n}",
			"OwnerMethods {\n/** Undoes every `find`. */\nreset(args: Record<string, never>): null;\n}",
			`(["find"])`,
		},
		"valid": {
			`import { type Item } from "../common/values.ts";`,
			"/**\n * A direction.\n * - \"up\": The default.\n */\nexport type Order = \"up\" | \"down\";",
			"export interface Page {size?: number;}",
			"/** Reads up to `limit` rows. Limit is checked. */\nexport interface Query extends Page {\n" +
				"/** A count. */\nlimit?: number;time: number;order: Order;side: 'left' | 'right';}",
			`export type Match = {parent: Match | null;note?: string;} & (` +
				`{kind: "rows";items: Item[];totals: Record<string, [boolean, boolean]>;} | ` +
				`{kind: "count";totals: Record<string, [boolean, boolean]>;});`,
		},
	} {
		text := files["contract/generated/"+module+".ts"]
		for _, fragment := range fragments {
			if !strings.Contains(text, fragment) {
				t.Errorf("%s.ts lacks\n%s\nin\n%s", module, fragment, text)
			}
		}
	}
}

func TestReportsEveryUntranslatableDeclaration(t *testing.T) {
	_, err := translateTestPackage(t, "invalid")
	for _, expected := range []string{
		`method "read" is declared twice`,
		"invalid.go:12:2: declareMethod needs",
		"field Untagged has no name",
		"has no TypeScript equivalent",
		"type Custom writes its own JSON",
		`unknown ts option "optinal"`,
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("expected an error with %q, got %v", expected, err)
		}
	}
}

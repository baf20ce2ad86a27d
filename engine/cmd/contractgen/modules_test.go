package main

import (
	"strings"
	"testing"
)

func TestHashDependsOnCodeAndABIVersionOnly(t *testing.T) {
	hash := func(comment, memberType, abiVersion string) string {
		members := []objectMember{{name: "a", typeExpression: "string"}, {name: "b", typeExpression: memberType, comment: comment}}
		return computeHash([]declaration{{code: renderComment(comment) + renderMembers(members)}}, abiVersion)
	}
	original := hash("", "string", "1")
	for _, comment := range []string{"One line.", "Two lines,\nwith */ inside."} {
		if hash(comment, "string", "1") != original {
			t.Errorf("the comment %q changed the hash", comment)
		}
	}
	if hash("", "number", "1") == original {
		t.Error("a member's type did not change the hash")
	}
	if hash("", "string", "2") == original {
		t.Error("the ABI version did not change the hash")
	}
}

func TestRejectsDuplicateExportedNames(t *testing.T) {
	_, err := renderModules([]declaration{{module: "first", name: "Kind"}, {module: "second", name: "Kind"}})
	if err == nil || !strings.Contains(err.Error(), "both first and second declare Kind") {
		t.Errorf("expected an error that names both modules, got %v", err)
	}
}

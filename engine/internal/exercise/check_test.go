package exercise_test

import (
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

// site/lessons/check-answer.test.ts tests every goal, through the exercises of the lessons.

func checkAnswer(t *testing.T, db enginetest.DB, argument string) (string, error) {
	t.Helper()
	var request core.CheckAnswerRequest
	if err := core.DecodeJSON([]byte(argument), &request); err != nil {
		t.Fatal(err)
	}
	verdict, err := db.CheckAnswer(request)
	return string(core.AppendJSON(nil, verdict)), err
}

func TestCheckLeavesDatabaseUnchanged(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("Users id:S")
	db.MustSend("PutItem", `{TableName: "Users", Item: {id: "a"}}`)
	verdict, err := checkAnswer(t, db, `{
		"exercise": {"table": "Users", "goals": [{"kind": "keepsItem", "key": {"id": {"S": "a"}}}, {"kind": "noScan"}]},
		"commands": [{"operation": "DeleteTable", "request": {"TableName": "Users"}, "pageCount": 1}]}`)
	const expected = `{"solved":false,"goals":[{"failure":{"code":"itemDeleted","amount":0.0,"name":""}},{}]}`
	if err != nil || verdict != expected {
		t.Errorf("verdict = %s, %v; expected %s", verdict, err, expected)
	}
	if reply := string(db.MustSend("Scan", `{TableName: "Users"}`)); !strings.Contains(reply, `"Count":1`) {
		t.Errorf("Scan after the check = %s; expected 1 item", reply)
	}
}

func TestCheckRejectsInvalidExercise(t *testing.T) {
	db := enginetest.Open(t)
	db.CreateTable("Users id:S")
	for exercise, expected := range map[string]string{
		`{"table": "Orders"}`:                             "table does not exist: Orders",
		`{"table": "Users", "goals": [{"kind": "fast"}]}`: "unknown kind: fast",
	} {
		_, err := checkAnswer(t, db, `{"exercise": `+exercise+`, "commands": [{"operation": "ListTables", "request": {}, "pageCount": 1}]}`)
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error = %v; expected %q", exercise, err, expected)
		}
	}
}

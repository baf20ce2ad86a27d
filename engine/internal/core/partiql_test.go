package core_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

func openScores(t enginetest.T) enginetest.DB {
	db := enginetest.Open(t)
	db.CreateTable("Scores pk sk:N gsi=ByTeam,team,n:N")
	for i := range 24 {
		optional := []string{``, `, team: "t0"`, `, team: "t1", l: [1]`}[i%3]
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Scores", Item: {pk: "p%d", sk: %d, n: %d%s}}`, i%4, i/4, i%5, optional))
	}
	return db
}

func marshalJSON(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

// conditionGenerator generates random conditions, each both as PartiQL and as an expression.
type conditionGenerator struct {
	*rand.Rand
	values map[string]any
}

func (g *conditionGenerator) randomValue(attribute string) (literal, placeholder string) {
	placeholder, n := fmt.Sprint(":v", len(g.values)), g.IntN(6)
	if attribute == "pk" || attribute == "team" {
		text := fmt.Sprint(attribute[:1], n%4)
		g.values[placeholder] = map[string]string{"S": text}
		return "'" + text + "'", placeholder
	}
	g.values[placeholder] = map[string]string{"N": fmt.Sprint(n)}
	return fmt.Sprint(n), placeholder
}

func (g *conditionGenerator) randomComparison(attribute string, kindCount int) (statement, expression string) {
	a, placeholderA := g.randomValue(attribute)
	switch kind := g.IntN(kindCount); kind {
	case 0, 1:
		return attribute + " = " + a, attribute + " = " + placeholderA
	case 2:
		b, placeholderB := g.randomValue(attribute)
		return fmt.Sprintf("%s IN [%s, %s]", attribute, a, b), fmt.Sprintf("%s IN (%s, %s)", attribute, placeholderA, placeholderB)
	default:
		comparator := []string{" < ", " <= ", " > ", " >= ", " <> "}[kind-3]
		return a + comparator + attribute, placeholderA + comparator + attribute
	}
}

func (g *conditionGenerator) randomCondition(depth int) (statement, expression string) {
	if depth == 0 || g.IntN(3) == 0 {
		return g.randomComparison([]string{"pk", "sk", "sk", "n", "team"}[g.IntN(5)], 8)
	}
	a, x := g.randomCondition(depth - 1)
	if g.IntN(8) == 0 {
		return "NOT " + a, "NOT " + x
	}
	b, y := g.randomCondition(depth - 1)
	join := []string{" AND ", " OR "}[g.IntN(2)]
	return "(" + a + join + b + ")", "(" + x + join + y + ")"
}

// readAll follows the pages of a read. It returns the items, and the message of the first error.
func readAll(db enginetest.DB, operation string, request map[string]any) (items []string, errorMessage string) {
	for {
		var page struct {
			Items            []json.RawMessage
			Item             json.RawMessage
			NextToken        any
			LastEvaluatedKey any
			Message          string
		}
		_ = json.Unmarshal(db.Call(operation, marshalJSON(request), false).Body, &page)
		for _, item := range append(page.Items, page.Item) {
			if item != nil {
				items = append(items, string(item))
			}
		}
		if page.NextToken == nil && page.LastEvaluatedKey == nil {
			return items, page.Message
		}
		request["NextToken"], request["ExclusiveStartKey"] = page.NextToken, page.LastEvaluatedKey
	}
}

func translateStatement(t *testing.T, db enginetest.DB, statement string) (operation string, request map[string]any) {
	call, err := db.TranslateStatement(core.Statement{Statement: statement})
	if err != nil {
		t.Fatal(err)
	}
	if call == nil {
		return "", nil
	}
	_ = json.Unmarshal(core.AppendJSON(nil, call.Request), &request)
	return call.Operation, request
}

// For any plan and page size, a SELECT returns the same items as a Scan with the same filter. Its translated request
// returns them in the same order.
func TestSelectMatchesNativeAPI(t *testing.T) {
	db, countByOperation := openScores(t), map[string]int{}
	for seed := range uint64(3000) {
		g := &conditionGenerator{rand.New(rand.NewPCG(seed, 1)), map[string]any{}}
		source, partitionKey, scan := "Scores", "pk", map[string]any{"TableName": "Scores"}
		if g.IntN(4) == 0 {
			source, partitionKey, scan["IndexName"] = "Scores.ByTeam", "team", "ByTeam"
		}
		where, filter := g.randomCondition(2)
		if g.IntN(4) > 0 {
			a, x := g.randomComparison(partitionKey, 3)
			where, filter = a+" AND "+where, x+" AND "+filter
		}
		statement := "SELECT * FROM " + source + " WHERE " + where
		actual, errorMessage := readAll(db, "ExecuteStatement", map[string]any{"Statement": statement, "Limit": 1 + g.IntN(8)})
		if strings.HasPrefix(errorMessage, "Overlapping") || strings.HasPrefix(errorMessage, "Filter Expression can only") {
			continue
		}
		scan["FilterExpression"], scan["ExpressionAttributeValues"] = filter, g.values
		expected, scanError := readAll(db, "Scan", scan)
		if errorMessage+scanError != "" || !slices.Equal(slices.Sorted(slices.Values(actual)), slices.Sorted(slices.Values(expected))) {
			t.Fatalf("seed %d: %s\nreturns %v %s\nexpected %v %s", seed, statement, actual, errorMessage, expected, scanError)
		}
		operation, request := translateStatement(t, db, statement)
		countByOperation[operation]++
		if operation == "" {
			continue
		}
		if native, errorMessage := readAll(db, operation, request); errorMessage != "" || !slices.Equal(native, actual) {
			t.Fatalf("seed %d: %s\nreturns %v\nbut %s %s returns %v %s", seed, statement, actual, operation, marshalJSON(request), native, errorMessage)
		}
	}
	for _, operation := range []string{"GetItem", "Query", "Scan", ""} {
		if countByOperation[operation] < 20 {
			t.Errorf("only %d statements were translated to %q", countByOperation[operation], operation)
		}
	}
}

// A write statement and its translated request both succeed or both fail, and leave the same items.
func TestWriteStatementsMatchNativeAPI(t *testing.T) {
	byStatement, native := openScores(t), openScores(t)
	changes := []string{"SET n = n + 1", "SET team = 't0' REMOVE l", "SET l = list_append(l, [2])", `SET "a b" = set_add("a b", <<1>>), name = {'k': NULL}`}
	for seed := range uint64(600) {
		g := &conditionGenerator{rand.New(rand.NewPCG(seed, 2)), map[string]any{}}
		pk, sk := g.IntN(4), g.IntN(7)
		condition, _ := g.randomComparison([]string{"n", "team"}[g.IntN(2)], 8)
		where := fmt.Sprintf(" WHERE pk = 'p%d' AND sk = %d AND %s", pk, sk, condition)
		statement := []string{
			fmt.Sprintf("INSERT INTO Scores VALUE {'pk': 'p%d', 'sk': %d, 'n': 0}", pk, sk),
			"UPDATE Scores " + changes[g.IntN(len(changes))] + where,
			"DELETE FROM Scores" + where,
		}[g.IntN(3)]
		operation, request := translateStatement(t, native, statement)
		actual := byStatement.Call("ExecuteStatement", marshalJSON(map[string]any{"Statement": statement}), false).Status
		expected := native.Call(operation, marshalJSON(request), false).Status
		const all = `{TableName: "Scores"}`
		if actual != expected || string(byStatement.MustSend("Scan", all)) != string(native.MustSend("Scan", all)) {
			t.Fatalf("seed %d: %s (%d) differs from %s %s (%d)", seed, statement, actual, operation, marshalJSON(request), expected)
		}
	}
}

func TestTranslateStatement(t *testing.T) {
	db := openScores(t)
	for statement, expected := range map[string]string{
		`SELECT n, "status" FROM Scores WHERE pk = 'a' AND sk > 1 AND (n = 1 OR n = 2) ORDER BY sk DESC`: `Query ` +
			`{"ExpressionAttributeNames":{"#status":"status"},` +
			`"ExpressionAttributeValues":{":n":{"N":"1"},":n2":{"N":"2"},":pk":{"S":"a"},":sk":{"N":"1"}},` +
			`"FilterExpression":"n = :n OR n = :n2","KeyConditionExpression":"pk = :pk AND sk \u003e :sk",` +
			`"ProjectionExpression":"n, #status","ScanIndexForward":false,"TableName":"Scores"}`,
		"SELECT * FROM Scores WHERE pk IN ['a', 'b']":           " null",
		"SELECT l[0] FROM Scores":                               " null",
		"SELECT * FROM Scores WHERE attribute_exists(n) = TRUE": " null",
		"SELECT * FROM Scores WHERE pk = ?":                     " null",
		"SELECT * FROM Nowhere":                                 " null",
	} {
		if operation, request := translateStatement(t, db, statement); operation+" "+string(marshalJSON(request)) != expected {
			t.Errorf("%s\nis translated to %s %s", statement, operation, marshalJSON(request))
		}
	}
}

// A printed statement has no form that DynamoDB rejects.
func TestPrintedStatementsAreAccepted(t *testing.T) {
	db := openScores(t)
	db.CreateTable("Games pk gsi=ByRound,cup+region,round:N")
	for request, expected := range map[string]string{
		`{"TableName":"arn:aws:dynamodb:us-east-1:000000000000:table/Scores"}`:                               `SELECT * FROM "Scores"`,
		`{"TableName":"Scores","FilterExpression":"n = :n","ExpressionAttributeValues":{":n":{"N":"-0.0"}}}`: "SELECT * FROM \"Scores\"\nWHERE \"n\" = 0.0",
		`{"TableName":"Games","IndexName":"ByRound"}`:                                                        "multi-attribute-key",
	} {
		printed, err := db.PrintPartiQL(core.PrintRequest{Operation: "Scan", Request: []byte(request)})
		if err != nil {
			t.Fatal(err)
		}
		actual := printed.Text
		if printed.Inexpressible != nil {
			actual = string(printed.Inexpressible.Reason)
		}
		if actual != expected {
			t.Errorf("%s: got %q, expected %q", request, actual, expected)
		}
	}
}

func TestStatementLimits(t *testing.T) {
	db := openScores(t)
	const where = "SELECT * FROM Scores WHERE "
	for statement, expected := range map[string]string{
		where + strings.Repeat("(", 8000):                            "nested more than",
		where + strings.Repeat("NOT ", 2000):                         "nested more than",
		where + strings.Repeat("size(", 1600):                        "nested more than",
		where + "n = " + strings.Repeat("[", 8000):                   "Nesting Levels",
		where + "n" + strings.Repeat(".a", 32) + " = 1":              "too many nesting levels",
		where + "n = 1" + strings.Repeat(" OR n = 1", 150):           "operator count: 301",
		where + "n IN [1" + strings.Repeat(", 1", 100) + "]":         "number of operands: 101",
		where + "n = 1" + strings.Repeat(" AND pk IN ['a','a']", 99): "Overlapping",
		where + strings.Repeat(" ", 8192):                            "less than or equal to 8192",
	} {
		if _, errorMessage := readAll(db, "ExecuteStatement", map[string]any{"Statement": statement}); !strings.Contains(errorMessage, expected) {
			t.Errorf("%.60s…: got %.200q, expected %q", statement, errorMessage, expected)
		}
	}
}

func FuzzStatement(f *testing.F) {
	for _, seed := range []string{
		`SELECT n, l[0], "a"['b'] FROM "Scores" WHERE pk IN ['p0', 'p1'] AND (sk < 1 OR sk BETWEEN 2 AND 3) ORDER BY pk DESC, sk;`,
		`SELECT * FROM Scores.ByTeam WHERE team = 't0' AND NOT begins_with(pk, 'p') = FALSE AND size(l) IS NOT NULL -- c`,
		`INSERT INTO Scores VALUE {'pk': 'é', 'sk': -.1e2, 'm': {'k': [<<'a'>>, TRUE, NULL]}} /* c */`,
		`UPDATE Scores SET n = (n - 1), s = set_add(s, <<1>>) REMOVE l[0] WHERE pk = 'p0' AND sk = 0 RETURNING MODIFIED NEW *`,
		`DELETE FROM Scores WHERE pk = 'p0' AND sk = 0 AND n IS MISSING`,
		`SELECT m[k], COUNT(*) FROM Scores AS s WHERE n % 2 IN <<(1), -0.0>> OR date IS VARCHAR(9) LIMIT 1`,
		`EXISTS(SELECT * FROM Scores WHERE pk = 'p0' AND sk = 0 AND n <> ?)`,
	} {
		f.Add(seed)
	}
	scores := openScores(f)
	f.Fuzz(func(t *testing.T, statement string) {
		db, statementRequest := scores.Copy(), map[string]any{"Statement": statement}
		if _, err := db.TranslateStatement(core.Statement{Statement: statement}); err != nil {
			t.Fatal(err)
		}
		for _, call := range []struct {
			operation string
			request   any
		}{
			{"ExecuteTransaction", map[string]any{"TransactStatements": []any{statementRequest}}},
			{"BatchExecuteStatement", map[string]any{"Statements": []any{statementRequest}}},
			{"ExecuteStatement", statementRequest},
		} {
			if response := db.Call(call.operation, marshalJSON(call.request), true); response.Status > 400 || !json.Valid(response.Body) || !json.Valid(response.Trace) {
				t.Fatalf("%s: %s", call.operation, response.Body)
			}
		}
		if err := db.Audit(); err != nil {
			t.Fatal(err)
		}
	})
}

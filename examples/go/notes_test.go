package notes_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/dynascope/dynascope/engine"
	"github.com/dynascope/dynascope/engine/servertest"

	"example.com/notes"
)

// newStore returns a store in which Ada has two notes, and the database behind it. Each test has its own.
func newStore(t *testing.T) (notes.Store, *engine.DB) {
	t.Parallel()
	server := servertest.NewServer(t)
	store := notes.Store{Client: dynamodb.New(dynamodb.Options{
		BaseEndpoint: &server.URL,
		Region:       "us-east-1",
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
		// A short backoff keeps the tests of retries quick.
		Retryer: retry.AddWithMaxBackoffDelay(retry.NewStandard(), time.Millisecond),
	})}
	_, err := store.Client.CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName:   new(notes.TableName),
		BillingMode: types.BillingModePayPerRequest,
		KeySchema: []types.KeySchemaElement{
			{AttributeName: new("author"), KeyType: types.KeyTypeHash},
			{AttributeName: new("title"), KeyType: types.KeyTypeRange},
		},
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: new("author"), AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: new("title"), AttributeType: types.ScalarAttributeTypeS},
		},
	})
	expectNoError(t, err)
	expectNoError(t, store.AddNote(t.Context(), "Ada", "Engines"))
	expectNoError(t, store.AddNote(t.Context(), "Ada", "Looms"))
	return store, server.DB
}

func expectNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectTitles(t *testing.T, store notes.Store, expected ...string) {
	t.Helper()
	titles, err := store.ListTitles(t.Context(), "Ada")
	if err != nil || !slices.Equal(titles, expected) {
		t.Fatalf("got %q, %v, expected %q", titles, err, expected)
	}
}

func TestDuplicateTitleIsRejected(t *testing.T) {
	store, _ := newStore(t)
	err := store.AddNote(t.Context(), "Ada", "Looms")
	if _, ok := errors.AsType[*types.ConditionalCheckFailedException](err); !ok {
		t.Errorf("got %v, expected a ConditionalCheckFailedException", err)
	}
}

func TestListTitlesCostsHalfAUnit(t *testing.T) {
	store, db := newStore(t)
	report, err := db.RecordRequests(func() { expectTitles(t, store, "Engines", "Looms") })
	expectNoError(t, err)
	if report.ReadUnits != 0.5 || len(report.Findings) > 0 {
		t.Errorf("unexpected cost:\n%s", report.Markdown())
	}
}

func TestListTitlesRetriesAndFollowsPages(t *testing.T) {
	store, db := newStore(t)
	expectNoError(t, db.InjectFault(engine.Fault{Kind: engine.FaultThrottling, Operation: "Query", Count: 2}))
	expectNoError(t, db.InjectFault(engine.Fault{Kind: engine.FaultShortPage}))
	report, err := db.RecordRequests(func() { expectTitles(t, store, "Engines", "Looms") })
	expectNoError(t, err)
	if report.ErrorCount != 2 || report.RequestCount != 4 {
		t.Errorf("got %+v, expected two throttled requests and two pages", report.Totals)
	}
}

func TestNewNoteIsListedAfterTheReplicationLag(t *testing.T) {
	store, db := newStore(t)
	expectNoError(t, db.Configure(engine.Settings{Lag: time.Hour}))
	expectNoError(t, store.AddNote(t.Context(), "Ada", "Numbers"))
	expectTitles(t, store, "Engines", "Looms")
	expectNoError(t, db.Advance(time.Hour))
	expectTitles(t, store, "Engines", "Looms", "Numbers")
}

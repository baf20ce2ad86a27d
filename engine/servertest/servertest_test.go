package servertest_test

import (
	"net/http"
	"testing"

	"github.com/dynascope/dynascope/engine/servertest"
)

func TestServerUsesItsDBAndStopsWithTheTest(t *testing.T) {
	var url string
	t.Run("owner", func(t *testing.T) {
		server := servertest.NewServer(t)
		url = server.URL
		response, err := http.Post(url+"/_dynascope/checkpoint", "", nil)
		if err != nil {
			t.Fatal(err)
		}
		if err := server.DB.RestoreCheckpoint(); err != nil {
			t.Errorf("after the response %s: %v", response.Status, err)
		}
	})
	if _, err := http.Get(url); err == nil {
		t.Errorf("%s responds after its test has ended", url)
	}
}

package server_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/dynascope/dynascope/engine"
	"github.com/dynascope/dynascope/engine/server"
)

func ExampleNew() {
	db, err := engine.Open(engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	handler, err := server.New(db, server.Options{})
	if err != nil {
		log.Fatal(err)
	}
	endpoint := httptest.NewServer(handler)
	defer endpoint.Close()

	// An AWS SDK whose endpoint is endpoint.URL sends this request.
	request, _ := http.NewRequest("POST", endpoint.URL, strings.NewReader("{}"))
	request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	request.Header.Set("X-Amz-Target", "DynamoDB_20120810.ListTables")
	response, err := endpoint.Client().Do(request)
	if err != nil {
		fmt.Println(err)
		return
	}
	body, _ := io.ReadAll(response.Body)
	fmt.Printf("%s %s\n", response.Status, body)
	// Output: 200 OK {"TableNames":[]}
}

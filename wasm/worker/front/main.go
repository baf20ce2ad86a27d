//go:build js && wasm

// Command front is the Worker's HTTP router. It issues and checks sandbox ids, limits the creation of sandboxes, and
// handles CORS. It is stateless: each sandbox is a Durable Object, and the script forwards requests to that object,
// so no body is copied into Go.
package main

import (
	"net/http"

	"github.com/syumai/workers"
)

func main() {
	routes := http.NewServeMux()
	routes.Handle("POST /sandboxes", handlerFunc(createSandbox))
	routes.Handle("POST /sandboxes/{$}", handlerFunc(createSandbox))
	routes.Handle("/sandboxes/{id}", newForwardingHandler("endpoint"))
	routes.Handle("/sandboxes/{id}/{$}", newForwardingHandler("endpoint"))
	routes.Handle("/sandboxes/{id}/_dynascope/{route}", newForwardingHandler("_dynascope/"))
	routes.Handle("DELETE /sandboxes/{id}", newForwardingHandler("delete"))
	routes.Handle("DELETE /sandboxes/{id}/{$}", newForwardingHandler("delete"))
	routes.Handle("GET /sandboxes/{id}/about", newForwardingHandler("about"))
	routes.Handle("GET /sandboxes/{id}/download", newForwardingHandler("download"))

	workers.ServeNonBlock(withRawResponse(withCommonHeaders(routes)))
	workers.Ready()
	select {}
}

// withCommonHeaders sets the privacy and CORS headers of every response, and responds to preflight requests. Like
// DynamoDB, it allows any origin. That is safe because access depends on the id in the URL and never on a cookie.
func withCommonHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Robots-Tag", "noindex")
		if r.Header.Get("Origin") == "" {
			next.ServeHTTP(w, r)
			return
		}
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Access-Control-Expose-Headers", "x-amzn-RequestId,x-amzn-ErrorType,x-amzn-ErrorMessage,Date")
		if r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		header["Access-Control-Allow-Headers"] = r.Header["Access-Control-Request-Headers"]
		header["Access-Control-Allow-Methods"] = r.Header["Access-Control-Request-Method"]
		header.Set("Access-Control-Max-Age", "172800")
	})
}

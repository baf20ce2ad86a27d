//go:build js && wasm

package main

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"

	"github.com/syumai/workers/cloudflare"
)

// A sandbox's id is a random secret of at least 128 bits, followed by checkDigitCount hexadecimal digits.
//
// The name of its Durable Object is the hash of the secret, so Cloudflare never lists or stores the id. The check digits
// are a prefix of the Durable Object's id, which only this deployment can compute. An id that was never issued
// therefore fails the check without starting an object.
const checkDigitCount = 8

var errSandboxNotFound = apiError{http.StatusNotFound, "SandboxNotFoundException",
	"There is no such sandbox. It may have expired or been deleted."}

type sandbox struct {
	id string
	// objectID is the DurableObjectId of the object that holds the sandbox.
	objectID string
}

// deriveSandbox computes the ids that belong to secret. It does not check that the sandbox exists.
func deriveSandbox(secret string) sandbox {
	objectID := cloudflare.GetBinding("SANDBOXES").Call("idFromName", hashToHex(secret)).Call("toString").String()
	return sandbox{secret + objectID[:checkDigitCount], objectID}
}

func hashToHex(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// routeRequest tells the script (../src/forward.ts) to send the request to the sandbox's Durable Object, with action as
// the URL path. Go does not wait for the response, because each waiting goroutine takes tens of kilobytes of a memory
// that never shrinks.
func (s sandbox) routeRequest(w http.ResponseWriter, action string) {
	w.Header().Set("X-Route-Object", s.objectID)
	w.Header().Set("X-Route-Action", action)
}

// createSandbox handles POST /sandboxes.
func createSandbox(w http.ResponseWriter, r *http.Request) error {
	if err := consumeCreationQuotas(r); err != nil {
		return err
	}
	created := deriveSandbox(strings.ToLower(rand.Text()))
	created.routeRequest(w, "create")
	w.Header().Set("X-Route-Endpoint", r.URL.Scheme+"://"+r.URL.Host+"/sandboxes/"+created.id)
	return nil
}

// newForwardingHandler returns a handler that checks the id in the path and routes the request to that sandbox. If the
// pattern has the wildcard {route}, its value follows action.
func newForwardingHandler(action string) handlerFunc {
	return func(w http.ResponseWriter, r *http.Request) error {
		id := r.PathValue("id")
		target := deriveSandbox(id[:max(0, len(id)-checkDigitCount)])
		if target.id != id {
			return errSandboxNotFound
		}
		target.routeRequest(w, action+url.PathEscape(r.PathValue("route")))
		return nil
	}
}

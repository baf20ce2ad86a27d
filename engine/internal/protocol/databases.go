package protocol

import (
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/core"
)

// maxIsolatedDatabases is the number of access keys and Regions that Config.Isolate serves.
const maxIsolatedDatabases = 1000

// credentialScope identifies an isolated database. Its zero value is that of an unsigned request.
type credentialScope struct {
	AccessKeyID string `json:"accessKeyId"`
	Region      string `json:"region"`
}

// parseAuthorization returns the scope of a Signature Version 4 header, which has
// "Credential=<access key>/<date>/<Region>/<service>/aws4_request". The part before the date may be absent.
func parseAuthorization(header string) credentialScope {
	rest, _, isSigned := strings.Cut(header, "/aws4_request")
	if !isSigned {
		return credentialScope{}
	}
	// An access key for local use may itself contain a slash, so the parts are read from the end.
	rest, _ = cutLastSegment(rest)
	rest, region := cutLastSegment(rest)
	rest, _ = cutLastSegment(rest)
	_, accessKeyID, _ := strings.Cut(rest, "=")
	return credentialScope{accessKeyID, region}
}

func cutLastSegment(path string) (rest, segment string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

// databaseSet is the databases of a server.
type databaseSet struct {
	// list starts with the database of unsigned requests, which is the only one without Config.Isolate.
	list []*core.DB
	// template is what each isolated database starts as. It is nil without Config.Isolate.
	template *core.DB
	indexes  map[credentialScope]int
	// scopes are those of the isolated databases, oldest first.
	scopes []credentialScope
}

func newDatabaseSet(db *core.DB, isolate bool) databaseSet {
	set := databaseSet{list: []*core.DB{db}}
	if isolate {
		set.template = db.Copy()
		set.indexes = map[credentialScope]int{{}: 0}
	}
	return set
}

// selectIndex returns the index of the database that a URL's query names, or else that of the scope signed. It creates
// the database on first use.
func (set *databaseSet) selectIndex(signed credentialScope, query string) (int, error) {
	if set.template == nil {
		return 0, nil
	}
	scope := credentialScope{getQueryParameter(query, "accessKeyId"), getQueryParameter(query, "region")}
	if scope == (credentialScope{}) {
		scope = signed
	} else if scope.AccessKeyID == "" || scope.Region == "" {
		return 0, newSelectionError()
	}
	if index, found := set.indexes[scope]; found {
		return index, nil
	}
	index := len(set.list)
	if index > maxIsolatedDatabases {
		return 0, apierror.New("DatabaseLimitExceededException", "--isolate serves at most "+strconv.Itoa(maxIsolatedDatabases)+
			" pairs of an access key and a Region. Use one for each worker, or restart the server.")
	}
	set.list = append(set.list, set.template.Copy())
	scope = credentialScope{strings.Clone(scope.AccessKeyID), strings.Clone(scope.Region)}
	set.scopes = append(set.scopes, scope)
	set.indexes[scope] = index
	return index, nil
}

func newSelectionError() error {
	return apierror.Validation("With --isolate, name the database: add ?accessKeyId=KEY&region=REGION to the URL, or sign the request.")
}

// getQueryParameter returns the percent-decoded value of the parameter name in a URL's query, or "" if it is absent.
func getQueryParameter(query, name string) string {
	for query != "" {
		var parameter string
		parameter, query, _ = strings.Cut(query, "&")
		if key, value, _ := strings.Cut(parameter, "="); strings.EqualFold(key, name) {
			return decodePercent(value)
		}
	}
	return ""
}

// decodePercent decodes a query's value as URLSearchParams does, so an invalid escape stays as it is.
func decodePercent(text string) string {
	decoded := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		character := text[i]
		if character == '+' {
			character = ' '
		} else if character == '%' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				character = byte(value)
				i += 2
			}
		}
		decoded = append(decoded, character)
	}
	return string(decoded)
}

package core

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/number"
)

var errMalformedValues = apierror.Validation("values must be the JSON text of an array of strings, one for each key attribute")

// DuplicateKeysRequest is the argument of FindDuplicateKeys.
type DuplicateKeysRequest struct {
	// Values is the JSON text of an array with the attribute values of each key in turn. A value is the letter of its
	// type (S, N or B) followed by its text, as in ["Sorder","N1.5","Sorder","N1.50"]. The array is text, and flat,
	// because decoding it by reflection would slow down a large import.
	Values string `js:"values"`
	// HasSortKey is true if each key has two values instead of one.
	HasSortKey bool `js:"hasSortKey"`
}

// DuplicateKey identifies a key that equals an earlier one.
type DuplicateKey struct {
	Index int `json:"index"`
	// FirstIndex is the index of the first key that it equals.
	FirstIndex int `json:"firstIndex"`
}

// FindDuplicateKeys lists, in order, the keys that would address the same item as an earlier key. It reads no table.
// Invalid numbers and binary values are compared as text, so that the write reports them with their item.
func (*DB) FindDuplicateKeys(request DuplicateKeysRequest) ([]DuplicateKey, error) {
	keys, err := parseCanonicalKeys(request)
	if err != nil {
		return nil, err
	}
	var duplicates []DuplicateKey
	firstIndexes := make(map[string]int, len(keys))
	for index, key := range keys {
		if firstIndex, found := firstIndexes[key]; found {
			duplicates = append(duplicates, DuplicateKey{Index: index, FirstIndex: firstIndex})
		} else {
			firstIndexes[key] = index
		}
	}
	return duplicates, nil
}

// parseCanonicalKeys returns one string for each key in request. Two strings are equal exactly if their keys are.
func parseCanonicalKeys(request DuplicateKeysRequest) ([]string, error) {
	// The values are substrings of request.Values, and the keys of one buffer, so that no key allocates.
	reader := keyValueReader{
		text:    request.Values,
		decoder: jsontext.NewDecoder(bytes.NewBufferString(request.Values), jsontext.AllowInvalidUTF8(true)),
	}
	if token, _ := reader.decoder.ReadToken(); token.Kind() != '[' {
		return nil, errMalformedValues
	}
	var buffer strings.Builder
	buffer.Grow(len(request.Values))
	keys := make([]string, 0, strings.Count(request.Values, ",")+1)
	var key []byte
	for reader.decoder.PeekKind() != ']' {
		var err error
		key, err = reader.appendKey(key[:0], request.HasSortKey)
		if err != nil {
			return nil, err
		}
		start := buffer.Len()
		buffer.Write(key)
		keys = append(keys, buffer.String()[start:])
	}
	return keys, nil
}

// keyValueReader reads the elements of DuplicateKeysRequest.Values.
type keyValueReader struct {
	text    string
	decoder *jsontext.Decoder
}

// appendKey reads one key and appends its canonical form to dst, which must be empty.
func (r *keyValueReader) appendKey(dst []byte, hasSortKey bool) ([]byte, error) {
	partitionKey, err := r.readValue()
	if err != nil {
		return nil, err
	}
	dst = appendCanonicalValue(dst, partitionKey)
	if !hasSortKey {
		return dst, nil
	}
	sortKey, err := r.readValue()
	// The length of the partition key delimits it, so that ("a", "bc") differs from ("ab", "c").
	partitionKeyLength := uint32(len(dst))
	return binary.LittleEndian.AppendUint32(appendCanonicalValue(dst, sortKey), partitionKeyLength), err
}

// readValue reads the next element, which must be a string.
func (r *keyValueReader) readValue() (string, error) {
	start := int(r.decoder.InputOffset())
	token, err := r.decoder.ReadToken()
	if err != nil || token.Kind() != '"' {
		return "", errMalformedValues
	}
	source := r.text[start:r.decoder.InputOffset()]
	if strings.Contains(source, `\`) {
		return token.String(), nil
	}
	return source[strings.IndexByte(source, '"')+1 : len(source)-1], nil
}

// appendCanonicalValue appends the stored form of value, which is a type letter followed by text. A string, or a value
// that is invalid for its type, is appended unchanged after a zero byte.
func appendCanonicalValue(dst []byte, value string) []byte {
	if text, ok := strings.CutPrefix(value, "N"); ok {
		if extended, err := number.AppendParsed(append(dst, 'N'), text); err == nil {
			return extended
		}
	}
	if text, ok := strings.CutPrefix(value, "B"); ok {
		if extended, err := base64.StdEncoding.AppendDecode(append(dst, 'B'), []byte(text)); err == nil {
			return extended
		}
	}
	return append(append(dst, 0), value...)
}

package partiqlprint

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// object lists the non-null members of a JSON object in source order, which a Go map would lose.
type object []member

type member struct {
	name string
	// value is JSON text.
	value []byte
}

// get returns the JSON text of the named member, or nil.
func (o object) get(name string) []byte {
	for _, member := range o {
		if member.name == name {
			return member.value
		}
	}
	return nil
}

// splitContainer returns the JSON text of each name and value directly inside text, or nil unless text starts with the
// delimiter opening.
func splitContainer(text []byte, opening jsontext.Kind) (parts [][]byte) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != opening {
		return nil
	}
	for {
		// ReadValue fails at the closing delimiter.
		part, err := decoder.ReadValue()
		if err != nil {
			return parts
		}
		parts = append(parts, bytes.Clone(part))
	}
}

func parseArray(text []byte) [][]byte { return splitContainer(text, '[') }

func parseObject(text []byte) (members object) {
	parts := splitContainer(text, '{')
	for i := 1; i < len(parts); i += 2 {
		if string(parts[i]) != "null" {
			members = append(members, member{parseString(parts[i-1]), parts[i]})
		}
	}
	return members
}

// parseString decodes a JSON string. It returns "" for any other text.
func parseString(text []byte) string {
	decoded, _ := jsontext.AppendUnquote(nil, text)
	return string(decoded)
}

// readString returns the named request member, or "" if it is absent. It rejects a member that is not a string.
func (p *printer) readString(name string) string {
	text := p.request.get(name)
	if text != nil && text[0] != '"' {
		p.reject(ReasonMalformed, name)
	}
	return parseString(text)
}

// readItem returns the attributes of the named request member, and validates their values.
func (p *printer) readItem(name string) object {
	attributes := parseObject(p.request.get(name))
	for _, attribute := range attributes {
		p.parseValue(attribute)
	}
	return attributes
}

// parseValue parses an attribute value as the engine does, and rejects it by its name if it is invalid.
func (p *printer) parseValue(entry member) attr.Value {
	var value attr.Value
	if err := wire.Unmarshal(entry.value, &value); err != nil {
		p.reject(ReasonMalformed, entry.name)
		return attr.Null
	}
	return value
}

// definePlaceholders adds ExpressionAttributeNames and ExpressionAttributeValues to p.scope and p.values.
func (p *printer) definePlaceholders() {
	for _, entry := range parseObject(p.request.get("ExpressionAttributeNames")) {
		if err := p.scope.DefineName(entry.name, parseString(entry.value)); err != nil {
			p.reject(ReasonMalformed, entry.name)
		}
	}
	for _, entry := range parseObject(p.request.get("ExpressionAttributeValues")) {
		p.values[entry.name] = entry.value
		if err := p.scope.DefineValue(entry.name, p.parseValue(entry)); err != nil {
			p.reject(ReasonMalformed, entry.name)
		}
	}
}

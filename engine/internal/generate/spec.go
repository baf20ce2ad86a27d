// Package generate builds deterministic test items from attribute templates and a seed.
//
// An item depends only on the GeneratorSpec and its own position, so generation can be split into batches at any
// position. The placeholders of the table's key are the digits of two mixed-radix counters, one for the item collection
// and one for the sort key within it. Keys are therefore distinct, and a spec with too few possible keys is rejected
// before any item is built.
//
// An EntityGenerator instead follows the design: it writes each entity's items, with references to parents that exist.
package generate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/schema"
)

const (
	maxItems         = 1_000_000
	maxTemplateBytes = 64 << 10
	maxPlaceholders  = 256
	// defaultCollectionSize is the number of items per partition key if the spec does not set PartitionKeys.
	defaultCollectionSize = 10
)

// GeneratorSpec specifies seeded items. They are added to the table, and no existing item is overwritten.
type GeneratorSpec struct {
	Table string `js:"table"`
	// Count is the number of items, an integer from 0 to a million.
	Count float64 `js:"count"`
	Seed  int64   `js:"seed"`
	// Attributes are the templates. Key attributes of the table and its indexes that are omitted get numbered values,
	// and indexed vectors random ones.
	Attributes []AttributeTemplate `js:"attributes" ts:",optional"`
	// PartitionKeys is how many item collections share the items. The default is a tenth of Count, or all the keys
	// that the template lists.
	PartitionKeys float64 `js:"partitionKeys" ts:",optional"`
	// Skewed draws the partition keys of the table and its GSIs by Zipf's law instead of uniformly.
	Skewed bool `js:"skewed" ts:",optional"`
	// ItemBytes is the size to which smaller items are padded, with an attribute named `padding`.
	ItemBytes int `js:"itemBytes" ts:",optional"`
}

// AttributeTemplate is the template of one attribute. An item for which the template yields no text lacks the
// attribute.
type AttributeTemplate struct {
	Name string `js:"name"`
	Type string `js:"type" ts:"KeyType | 'BOOL'"`
	// Template is text with placeholders: `{id}`, `{001..}`, `{1..500}`, `{a|b}`, `{2025-01-01..2025-12-31}`, `{uuid}`.
	Template string `js:"template"`
}

// DiagnosticKind classifies an error in a recipe.
type DiagnosticKind string

// The kinds of error that a preview reports.
const (
	InvalidCount       DiagnosticKind = "count"
	InvalidSize        DiagnosticKind = "size"
	InvalidAttribute   DiagnosticKind = "attribute"
	TooLong            DiagnosticKind = "too-long"
	InvalidPlaceholder DiagnosticKind = "placeholder"
	WrongType          DiagnosticKind = "wrong-type"
	TooFewKeys         DiagnosticKind = "too-few-keys"
)

// Diagnostic is the kind of an error in a recipe, with the values that a localized message needs.
type Diagnostic struct {
	Kind      DiagnosticKind `json:"kind"`
	Attribute string         `json:"attribute"`
	Text      string         `json:"text"`
	Max       int            `json:"most"`
}

// toError returns a ValidationException with message, which carries d as its member "mistake".
func (d Diagnostic) toError(message string) error {
	return &apierror.Error{Name: apierror.ValidationName, Message: message, Members: map[string]any{"mistake": &d}}
}

// isValidCount reports whether count is an integer from 0 to maxItems. The counts of a GeneratorSpec are floats, because
// the bridge would silently truncate a JavaScript number to fit an int.
func isValidCount(count float64) bool {
	return count >= 0 && count <= maxItems && count == math.Trunc(count)
}

func newCountError(name string, value float64) error {
	message := name + " must be an integer from 0 to " + strconv.Itoa(maxItems) + ", not " + strconv.FormatFloat(value, 'g', 15, 64)
	return Diagnostic{Kind: InvalidCount, Max: maxItems}.toError(message)
}

// placeholderRole determines how a placeholder gets its value. The first attribute that uses the placeholder sets it.
type placeholderRole uint8

const (
	rolePartitionKey placeholderRole = iota
	roleSortKey
	roleIndexPartitionKey
	roleOther
)

// parsedTemplate is the parsed form of an AttributeTemplate. A placeholder follows each of its literals except the
// last.
type parsedTemplate struct {
	name         string
	valueType    attr.Type
	literals     []string
	placeholders []*placeholder
	// fieldIndex is the index of the attribute in Generator.fields.
	fieldIndex int
}

// Generator builds the items of one GeneratorSpec.
type Generator struct {
	GeneratorSpec
	templates    []parsedTemplate
	placeholders []*placeholder
	// vectors are the indexed vector attributes that get random values.
	vectors []*schema.VectorDefinition
	// collectionCount is the number of partition keys in use, and sortKeyCount the number of possible sort keys in
	// each. Consecutive items of a collection take sort keys that are stride apart.
	collectionCount, sortKeyCount, stride uint64
	padding                               attr.Field
	paddingIndex                          int

	// text and the fields below are buffers that are reused for every item.
	text, arena []byte
	fields      []attr.Field
}

// New validates spec against table, and returns its Generator.
func New(spec GeneratorSpec, table *schema.Table) (*Generator, error) {
	switch {
	case !isValidCount(spec.Count):
		return nil, newCountError("count", spec.Count)
	case !isValidCount(min(spec.PartitionKeys, maxItems)):
		return nil, newCountError("partitionKeys", spec.PartitionKeys)
	case spec.ItemBytes < 0 || spec.ItemBytes > attr.MaxItemSize:
		return nil, Diagnostic{Kind: InvalidSize, Max: attr.MaxItemSize}.toError("itemBytes must be from 0 to 409600")
	}
	g := &Generator{GeneratorSpec: spec}
	for i, ix := range table.Indexes {
		for k, key := range ix.Keys() {
			role := rolePartitionKey
			if k >= len(ix.PartitionKey) {
				role = roleSortKey
			}
			if i > 0 {
				role += roleIndexPartitionKey
			}
			if err := g.addTemplate(g.resolveKeyTemplate(key), role); err != nil {
				return nil, err
			}
		}
	}
	for _, attribute := range spec.Attributes {
		if err := g.addTemplate(attribute, roleOther); err != nil {
			return nil, err
		}
	}
	g.vectors = g.listVectorsWithoutTemplate(table)
	g.preparePadding()
	g.assignFieldIndexes()
	return g, g.computeKeyCounts()
}

// resolveKeyTemplate returns the spec's template for the key attribute key, or a default one that numbers its values.
func (g *Generator) resolveKeyTemplate(key schema.Attribute) AttributeTemplate {
	for _, attribute := range g.Attributes {
		if attribute.Name == key.Name {
			return AttributeTemplate{key.Name, key.Type.String(), attribute.Template}
		}
	}
	template := "{0000001..}"
	if key.Type != attr.N && !strings.ContainsAny(key.Name, "{}") {
		template = key.Name + "#" + template
	}
	return AttributeTemplate{key.Name, key.Type.String(), template}
}

func (g *Generator) hasAttribute(name string) bool {
	return slices.ContainsFunc(g.templates, func(c parsedTemplate) bool { return c.name == name })
}

// addTemplate parses the template of attribute and assigns role to its new placeholders. It does nothing if the
// attribute already has a template.
func (g *Generator) addTemplate(attribute AttributeTemplate, role placeholderRole) error {
	if g.hasAttribute(attribute.Name) {
		return nil
	}
	c := parsedTemplate{name: attribute.Name, valueType: attr.ParseType(attribute.Type), literals: []string{""}}
	switch {
	case attr.CheckName(c.name) != nil || !c.valueType.IsOrdered() && c.valueType != attr.BOOL:
		return Diagnostic{Kind: InvalidAttribute, Attribute: c.name}.toError("An attribute needs a name and the type S, N, B or BOOL: " + c.name)
	case len(attribute.Template) > maxTemplateBytes || len(g.placeholders)+len(g.templates)+strings.Count(attribute.Template, "{") > maxPlaceholders:
		return Diagnostic{Kind: TooLong, Attribute: c.name}.toError("A recipe may have 256 attributes and placeholders, and a template 64 KB: " + c.name)
	}
	for rest, found := attribute.Template, true; found; {
		var text string
		text, rest, found = strings.Cut(rest, "{")
		c.literals[len(c.literals)-1] += text
		if strings.HasPrefix(rest, "{") {
			// "{{" is a literal brace.
			c.literals[len(c.literals)-1] += "{"
			rest = rest[1:]
		} else if found {
			body, after, closed := strings.Cut(rest, "}")
			p, ok := parsePlaceholder(body)
			if !ok || !closed {
				text = "{" + rest[:len(rest)-len(after)]
				return Diagnostic{InvalidPlaceholder, c.name, text, 0}.toError("The template of " + c.name + " has an invalid placeholder: " + text)
			}
			c.literals = append(c.literals, "")
			c.placeholders = append(c.placeholders, g.internPlaceholder(p, role))
			rest = after
		}
	}
	g.templates = append(g.templates, c)
	return nil
}

// internPlaceholder returns the existing placeholder with the name of p. If there is none, it registers p with role and
// returns it.
func (g *Generator) internPlaceholder(p *placeholder, role placeholderRole) *placeholder {
	for _, existing := range g.placeholders {
		if p.name != "" && p.name == existing.name {
			return existing
		}
	}
	p.role = role
	g.placeholders = append(g.placeholders, p)
	return p
}

// preparePadding selects an unused name for the padding attribute, and builds a value long enough for any item.
func (g *Generator) preparePadding() {
	g.padding.Name = "padding"
	for g.hasAttribute(g.padding.Name) {
		g.padding.Name += "_"
	}
	g.padding.Value = attr.String(buildFiller(g.ItemBytes))
}

// assignFieldIndexes allocates g.fields, and gives each template and the padding an index in it. They are in the order
// of their names, so that attr.NewItem need not sort each item's fields.
func (g *Generator) assignFieldIndexes() {
	names := []string{g.padding.Name}
	for _, c := range g.templates {
		names = append(names, c.name)
	}
	slices.Sort(names)
	for i := range g.templates {
		g.templates[i].fieldIndex = slices.Index(names, g.templates[i].name)
	}
	g.paddingIndex = slices.Index(names, g.padding.Name)
	g.fields = make([]attr.Field, len(names))
}

// countCombinations returns the product of the sizes of the placeholders that have role, capped at unboundedSize.
func (g *Generator) countCombinations(role placeholderRole) uint64 {
	product := uint64(1)
	for _, p := range g.placeholders {
		if p.role == role {
			product = min(product, unboundedSize/p.size+1) * p.size
		}
	}
	return min(product, unboundedSize)
}

// computeKeyCounts sets collectionCount, sortKeyCount and stride. It returns an error if the templates cannot produce
// Count distinct keys.
func (g *Generator) computeKeyCounts() error {
	count, available := uint64(g.Count), g.countCombinations(rolePartitionKey)
	g.sortKeyCount = g.countCombinations(roleSortKey)
	g.stride = findCoprimeStride(g.sortKeyCount)
	g.collectionCount = uint64(min(g.PartitionKeys, math.MaxInt32))
	switch {
	case g.sortKeyCount == 1:
		g.collectionCount = available
	case g.collectionCount == 0 && available < unboundedSize:
		g.collectionCount = available
	case g.collectionCount == 0:
		g.collectionCount = max(count/defaultCollectionSize, (count+g.sortKeyCount-1)/g.sortKeyCount, 1)
	}
	g.collectionCount = min(g.collectionCount, available)
	if maxKeys := min(g.collectionCount, maxItems) * min(g.sortKeyCount, maxItems); maxKeys < count {
		return Diagnostic{Kind: TooFewKeys, Max: int(maxKeys)}.toError("The key templates can make only " + strconv.Itoa(int(maxKeys)) + " distinct keys")
	}
	return nil
}

package generate

import (
	"math/bits"
	"slices"
	"strconv"
	"unsafe"

	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/number"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/vector"
)

// splitMix64 is one step of the SplitMix64 generator: a pseudorandom value that depends only on x.
func splitMix64(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// sampleZipf maps random to a rank from 0 to size-1. It approximates Zipf's law by making each doubling of the rank
// equally likely.
func sampleZipf(random, size uint64) uint64 {
	upperBound := size >> (random % uint64(bits.Len64(size)))
	return upperBound/2 + splitMix64(random)%(upperBound-upperBound/2)
}

// findCoprimeStride returns a stride that is coprime with size, so its multiples visit every value below size before
// they repeat. It is close to size/φ, which spreads consecutive multiples over the whole range.
func findCoprimeStride(size uint64) uint64 {
	for stride := size * 618 / 1000; ; stride++ {
		a, b := size, stride
		for b != 0 {
			a, b = b, a%b
		}
		if a == 1 {
			return stride
		}
	}
}

// assignPlaceholders sets the value of every placeholder for the item at position.
func (g *Generator) assignPlaceholders(position uint64, skewed bool) {
	seed := splitMix64(uint64(g.Seed))
	random := splitMix64(seed + position)
	collection, sortKeyIndex := position%g.collectionCount, position/g.collectionCount
	if count := uint64(g.Count); skewed && g.sortKeyCount > 1 {
		collection, sortKeyIndex = sampleZipf(random, g.collectionCount), position
	} else if g.collectionCount < count {
		// Collections are filled one after another, so adjacent B-tree entries are also adjacent in memory.
		collection = position % count * g.collectionCount / count
		sortKeyIndex = position%count + position/count*((count-1)/g.collectionCount+1)
	}
	high, low := bits.Mul64(sortKeyIndex, g.stride)
	// Each counter is a mixed-radix number, and each key placeholder consumes one digit.
	counters := [...]uint64{rolePartitionKey: collection, roleSortKey: (bits.Rem64(high, low, g.sortKeyCount) + splitMix64(seed+collection)%g.sortKeyCount) % g.sortKeyCount}
	for _, p := range g.placeholders {
		random = splitMix64(random)
		size := p.size
		if size == unboundedSize && p.role == roleIndexPartitionKey {
			size = uint64(g.Count)/defaultCollectionSize + 1
		}
		switch {
		case size == unboundedSize && p.role == rolePartitionKey:
			p.valueIndex = collection
		case size == unboundedSize:
			p.valueIndex = position
		case p.role <= roleSortKey:
			p.valueIndex, counters[p.role] = counters[p.role]%size, counters[p.role]/size
		case p.role == roleIndexPartitionKey && g.Skewed:
			p.valueIndex = sampleZipf(random, size)
		default:
			p.valueIndex = random % size
		}
	}
}

// GenerateItem returns the item at position, without storing it.
func (g *Generator) GenerateItem(position int) (attr.Item, error) {
	return g.buildItem(uint64(position), g.Skewed)
}

// buildItem returns the item at position, padded to ItemBytes. skewed selects a Zipf distribution for the table's
// partition key.
func (g *Generator) buildItem(position uint64, skewed bool) (attr.Item, error) {
	g.assignPlaceholders(position, skewed)
	g.arena = g.arena[:0]
	paddingBytes := g.ItemBytes - len(g.padding.Name)
	for i := range g.templates {
		c := &g.templates[i]
		value, err := g.renderTemplate(c)
		if err != nil {
			return "", err
		}
		g.fields[c.fieldIndex] = attr.Field{Name: c.name, Value: value}
		if value != "" {
			paddingBytes -= len(c.name) + value.Size()
		}
	}
	fields, random := g.fields, splitMix64(uint64(g.Seed))-position
	for _, definition := range g.vectors {
		random = splitMix64(random) + 1
		fields = append(fields, attr.Field{Name: definition.Attribute, Value: generateVector(random, definition.Dimensions)})
		paddingBytes -= len(definition.Attribute) + definition.Dimensions*vector.BytesPerDimension
	}
	fields[g.paddingIndex] = attr.Field{Name: g.padding.Name, Value: g.padding.Value[:max(1+paddingBytes, 0)]}
	return attr.NewItem(slices.DeleteFunc(fields, func(field attr.Field) bool { return field.Value == "" })...), nil
}

// renderTemplate returns the value of c for the current placeholder values, or "" if its text is empty. The result
// points into g.arena, and is valid until the next item is built.
func (g *Generator) renderTemplate(c *parsedTemplate) (attr.Value, error) {
	g.text = append(g.text[:0], c.literals[0]...)
	for i, p := range c.placeholders {
		g.text = append(p.appendValue(g.text, uint64(g.Seed)), c.literals[i+1]...)
	}
	text, start, isValid := unsafeString(g.text), len(g.arena), true
	switch {
	case text == "":
	case c.valueType == attr.S:
		g.arena = attr.AppendString(g.arena, text)
	case c.valueType == attr.B:
		g.arena = append(g.arena, attr.Binary(text)...)
	case c.valueType == attr.BOOL:
		g.arena = append(g.arena, attr.Bool(text == "true")...)
		isValid = text == "true" || text == "false"
	default:
		var err error
		g.arena, err = number.AppendParsed(append(g.arena, byte(attr.N)), text)
		isValid = err == nil
	}
	if !isValid {
		return "", Diagnostic{WrongType, c.name, string(g.text), 0}.toError("The template of " + c.name + " produces " + text + ", which is not of type " + c.valueType.String())
	}
	return attr.Value(unsafeString(g.arena[start:])), nil
}

// unsafeString returns a string that shares the memory of bytes.
func unsafeString(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// WriteItem puts the item at position into t. It never overwrites: if the key exists, it retries with the item at a
// later position.
func (g *Generator) WriteItem(r *store.Request, t *store.Table, position int) error {
	const skewedAttempts, maxAttempts = 8, 200
	candidate, storedCount := uint64(position), uint64(t.Primary().Count().ItemCount)
	for attempt := range uint64(maxAttempts) {
		item, err := g.buildItem(candidate, g.Skewed && attempt < skewedAttempts)
		if err != nil {
			return err
		}
		if isInserted, err := api.Insert(r, t, item); isInserted || err != nil {
			return err
		}
		// The first retry continues from the position where an earlier run of the same spec ended.
		candidate = storedCount + attempt*(storedCount+uint64(g.Count)) + splitMix64(candidate)%(attempt*attempt+1)
	}
	return apierror.Validation("The key templates ran out of free keys after " + strconv.Itoa(position) + " items")
}

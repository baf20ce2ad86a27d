package generate

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/entity"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// row holds a value for each attribute of an entity, in the order of its Attributes.
type row []attr.Value

// join returns a text that is equal for two rows only if their values at positions are equal.
func (r row) join(positions []int) string {
	joined := make([]byte, 0, 128)
	for _, position := range positions {
		joined = append(binary.AppendUvarint(joined, uint64(len(r[position]))), r[position]...)
	}
	return string(joined)
}

// population is the items of one entity: those that exist, and those that are still to be written.
type population struct {
	entity                        *entity.Resolved
	count, writtenCount           int
	isRequested, isParent, skewed bool
	// rows holds every item so far, but only if isParent.
	rows []row
	// sources has the source of each attribute, or nil for a reference.
	sources   []*valueSource
	selectors []*parentSelector
	// constraints are the combinations of attributes that must not repeat, other than those that a sequence sets.
	constraints []uniqueConstraint
	// siblingCounter is the position of the attribute that numbers the items whose identities are otherwise equal, or -1.
	siblingCounter int
	siblingCounts  map[string]uint64

	random, nextCombination uint64
	// fields is a buffer that is reused for every item.
	fields []attr.Field
}

// uniqueConstraint holds the values, at positions, of every item so far.
type uniqueConstraint struct {
	positions []int
	isUsed    map[string]bool
}

func newPopulation(e *entity.Resolved, g *EntityGenerator, table *schema.Table) *population {
	p := &population{entity: e, skewed: g.spec.Skewed, random: uint64(g.spec.Seed), siblingCounter: -1, siblingCounts: map[string]uint64{}}
	for _, r := range e.Name {
		p.random = splitMix64(p.random) + uint64(r)
	}
	for position, attribute := range e.Attributes {
		var source *valueSource
		if !e.IsReference(attribute.Name) {
			minBytes := cmp.Or(g.spec.AttributeBytes[attribute.Name], e.Spec().AttributeBytes[attribute.Name])
			source = newValueSource(e, attribute, minBytes, attribute.Name == table.TimeToLive)
			source.dimensions = table.FindDimensions(attribute.Name)
			if attribute.Unique {
				source.sequence = g.getSequence(attribute.Name + "\x00" + source.stem)
			}
		} else if attribute.Unique {
			p.constraints = append(p.constraints, uniqueConstraint{[]int{position}, map[string]bool{}})
		}
		p.sources = append(p.sources, source)
	}
	p.constrainIdentity()
	return p
}

// constrainIdentity makes the identity the first constraint, unless a sequence already keeps it unique.
func (p *population) constrainIdentity() {
	var positions []int
	siblingCounter := -1
	for _, name := range p.entity.Identity {
		position := p.entity.IndexAttribute(name)
		positions = append(positions, position)
		switch source := p.sources[position]; {
		case source == nil:
		case source.sequence != nil:
			return
		case source.canCount():
			siblingCounter = position
		default:
			siblingCounter = -1
		}
	}
	p.siblingCounter = siblingCounter
	p.constraints = slices.Insert(p.constraints, 0, uniqueConstraint{positions, map[string]bool{}})
}

func (p *population) nextRandom() uint64 {
	p.random = splitMix64(p.random)
	return p.random
}

// omitsOptional reports whether an item lacks an optional attribute, as one in four does.
func (p *population) omitsOptional() bool { return p.nextRandom()%4 == 0 }

func (p *population) addExistingItem(item attr.Item) {
	valuesByName, values := p.entity.ReadValues(item), make(row, len(p.sources))
	for position, source := range p.sources {
		values[position] = valuesByName[p.entity.Attributes[position].Name]
		if source != nil && source.sequence != nil {
			source.sequence.isStored[values[position]] = true
		}
	}
	p.addRow(values)
}

func (p *population) addRow(values row) {
	for _, constraint := range p.constraints {
		constraint.isUsed[values.join(constraint.positions)] = true
	}
	if p.isParent && !slices.ContainsFunc(p.entity.Identity, func(name string) bool { return values[p.entity.IndexAttribute(name)] == "" }) {
		p.rows = append(p.rows, values)
	}
}

// predictRows returns the identities that the first count items of p will have.
func (p *population) predictRows(count int) []row {
	rows := make([]row, count)
	for i := range rows {
		rows[i] = make(row, len(p.sources))
	}
	for _, name := range p.entity.Identity {
		source := newValueSource(p.entity, *p.entity.FindAttribute(name), 0, false)
		for i := range rows {
			rows[i][p.entity.IndexAttribute(name)] = source.buildValue(uint64(i))
		}
	}
	return rows
}

// writeItem puts the next item into t. It retries with other values while the item's identity or key is in use.
func (p *population) writeItem(r *store.Request, t *store.Table) error {
	// After sampledAttempts, few combinations of parents are left, so the rest of the attempts enumerate them.
	const sampledAttempts, minAttempts = 8, 200
	maxAttempts := minAttempts + p.countParentCombinations(4*uint64(p.count+t.Primary().Count().ItemCount))
	for attempt := range maxAttempts {
		values := make(row, len(p.sources))
		if !p.selectParents(values, attempt >= sampledAttempts) || !p.assignValues(values, attempt) {
			continue
		}
		item, err := p.buildItem(values)
		if err != nil {
			return err
		}
		p.advanceSequences(values)
		isInserted, err := api.Insert(r, t, item)
		if err != nil {
			return err
		}
		if isInserted {
			p.addRow(values)
			p.writtenCount++
			return nil
		}
	}
	return apierror.Validation("Only " + strconv.Itoa(p.writtenCount) + " of " + strconv.Itoa(p.count) + " items of " + p.entity.Name +
		" can have an identity and a primary key of their own. Lower its count, or raise the counts of the entities that it refers to.")
}

// assignValues sets the attributes that no parent sets. It reports whether values satisfies the constraints.
func (p *population) assignValues(values row, attempt uint64) bool {
	for position, source := range p.sources {
		switch {
		case source == nil || values[position] != "" || position == p.siblingCounter || source.Optional && p.omitsOptional():
		case source.sequence != nil:
			values[position] = source.peekUnique()
		default:
			values[position] = source.sample(p.nextRandom(), uint64(p.count), attempt, p.skewed)
		}
	}
	if p.siblingCounter >= 0 {
		identity := p.constraints[0]
		siblings := values.join(identity.positions)
		for values[p.siblingCounter] == "" || identity.isUsed[values.join(identity.positions)] {
			values[p.siblingCounter] = p.sources[p.siblingCounter].buildValue(p.siblingCounts[siblings])
			p.siblingCounts[siblings]++
		}
	}
	return !slices.ContainsFunc(p.constraints, func(c uniqueConstraint) bool {
		isAbsent := len(c.positions) == 1 && values[c.positions[0]] == ""
		return !isAbsent && c.isUsed[values.join(c.positions)]
	})
}

// advanceSequences consumes the unique values that assignValues put in values.
func (p *population) advanceSequences(values row) {
	for position, source := range p.sources {
		if source != nil && source.sequence != nil && values[position] != "" {
			source.sequence.nextIndex++
		}
	}
}

func (p *population) buildItem(values row) (attr.Item, error) {
	p.fields = slices.Grow(p.fields[:0], len(values)+len(p.entity.Keys))
	for position, value := range values {
		if value != "" {
			p.fields = append(p.fields, attr.Field{Name: p.entity.Attributes[position].Name, Value: value})
		}
	}
	return p.entity.BuildFromFields(p.fields)
}

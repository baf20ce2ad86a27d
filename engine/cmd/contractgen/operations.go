package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/wire"
)

// clientModel is what clients know about requests beyond the engine's shapes. A member is identified by a path of the
// form "Structure.Member", and a list of names is one string with spaces between them.
type clientModel struct {
	// operationOrder lists operations in the order in which completion offers them.
	operationOrder   string
	streamOperations string
	// structureNames has, by path or by member name alone, the name of the structure that a member holds. The default
	// is the member's name.
	structureNames map[string]string
	// memberOrder has by structure, and choiceOrder by member name, the order of completion. The engine's own order is
	// that of DynamoDB's error messages. Names that are not listed come last.
	memberOrder, choiceOrder map[string]string
	// addedMembers has, by structure, the members that the engine ignores.
	addedMembers map[string][]wire.Description
	// omittedMembers are the paths that the engine reads although DynamoDB's API does not have them.
	omittedMembers string
	// uncheckedMembers are the names of members whose values clients pass on without a check.
	uncheckedMembers string
	// required has the paths for which clients differ from the engine's shape.
	required map[string]bool
}

// operation is a DynamoDB operation as clients see it.
type operation struct {
	service string
	input   *shape
}

// shape is the type of a request or of a part of one.
type shape struct {
	// kind is the Kind of a wire.Description, or "any".
	kind string
	// name is the name of a structure, or of the member that holds any other shape.
	name    string
	choices []string
	element *shape
	members []shapeMember
}

type shapeMember struct {
	name                                string
	shape                               *shape
	requiredByClients, requiredByEngine bool
}

// buildOperations applies the model to the engine's requests.
func (m *clientModel) buildOperations(requests []wire.Description) ([]operation, error) {
	requests, err := sortByList(requests, m.operationOrder, getDescriptionName)
	if err != nil {
		return nil, fmt.Errorf("operationOrder: %w", err)
	}
	var operations []operation
	for _, request := range requests {
		input, err := m.buildShape(request, request.Name, request.Name)
		if err != nil {
			return nil, err
		}
		service := "dynamodb"
		if listContains(m.streamOperations, request.Name) {
			service = "dynamodbstreams"
		}
		operations = append(operations, operation{service, input})
	}
	return operations, nil
}

// buildShape converts the description of the member at path, whose name is memberName, or of that member's elements.
func (m *clientModel) buildShape(description wire.Description, path, memberName string) (*shape, error) {
	if listContains(m.uncheckedMembers, memberName) {
		return &shape{kind: "any"}, nil
	}
	if description.Kind == "map" && description.Element.Kind == "attributeValue" {
		// Completion recognizes a map of attribute values by its identity with the item shape.
		return &shape{kind: "item"}, nil
	}
	result := &shape{kind: description.Kind, name: memberName}
	var err error
	switch description.Kind {
	case "string":
		result.choices, err = sortByList(description.Choices, m.choiceOrder[memberName], func(choice string) string { return choice })
	case "list", "map":
		result.element, err = m.buildShape(*description.Element, path, memberName)
	case "structure":
		result.name = cmp.Or(m.structureNames[path], m.structureNames[memberName], memberName)
		result.members, err = m.buildMembers(description.Members, result.name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

func (m *clientModel) buildMembers(descriptions []wire.Description, structureName string) ([]shapeMember, error) {
	descriptions = slices.Concat(descriptions, m.addedMembers[structureName])
	descriptions, err := sortByList(descriptions, m.memberOrder[structureName], getDescriptionName)
	if err != nil {
		return nil, err
	}
	var members []shapeMember
	for _, description := range descriptions {
		path := structureName + "." + description.Name
		if listContains(m.omittedMembers, path) {
			continue
		}
		memberShape, err := m.buildShape(description, path, description.Name)
		if err != nil {
			return nil, err
		}
		required, overridden := m.required[path]
		if !overridden {
			required = description.Required
		}
		members = append(members, shapeMember{description.Name, memberShape, required, description.Required})
	}
	return members, nil
}

func getDescriptionName(description wire.Description) string { return description.Name }

func listContains(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

// sortByList returns the elements that list names, in its order, followed by the others. It fails if list has a name
// that no element has, or if two elements have the same name.
func sortByList[Element any](elements []Element, list string, getName func(Element) string) ([]Element, error) {
	var sorted []Element
	remaining := slices.Clone(elements)
	for name := range strings.FieldsSeq(list) {
		hasName := func(element Element) bool { return getName(element) == name }
		index := slices.IndexFunc(remaining, hasName)
		if index < 0 {
			return nil, errors.New("the client model lists " + name + ", which the engine does not have")
		}
		sorted = append(sorted, remaining[index])
		remaining = slices.Delete(remaining, index, index+1)
		if slices.ContainsFunc(remaining, hasName) {
			return nil, errors.New("both the client model and the engine declare " + name)
		}
	}
	return append(sorted, remaining...), nil
}

// walkShapes calls visit for every part of root, and then for root.
func walkShapes(root *shape, visit func(*shape)) {
	if root.element != nil {
		walkShapes(root.element, visit)
	}
	for _, member := range root.members {
		walkShapes(member.shape, visit)
	}
	visit(root)
}

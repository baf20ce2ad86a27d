package main

import (
	"go/types"
	"regexp"
	"strings"
)

// capitalizedWord matches a capitalized word and the space before it. It includes a preceding full stop, so that the
// first word of a sentence is never taken for a Go name.
var capitalizedWord = regexp.MustCompile(`\.?\s[A-Z]\w*`)

// translateComment returns the doc comment of object without its Go names: "Count is the size of Items." becomes
// "The size of `items`." names maps the Go names that may occur inside a sentence to their names in JavaScript.
func (t *translator) translateComment(object types.Object, names map[string]string) string {
	comment := strings.TrimSpace(t.comments[object.Pos()])
	subject, predicate, _ := strings.Cut(comment, " ")
	if subject == object.Name() && predicate != "" {
		predicate = strings.TrimPrefix(strings.TrimPrefix(predicate, "is "), "are ")
		comment = strings.ToUpper(predicate[:1]) + predicate[1:]
	}
	return capitalizedWord.ReplaceAllStringFunc(comment, func(word string) string {
		if name, found := names[word[1:]]; found {
			return word[:1] + "`" + name + "`"
		}
		return word
	})
}

// renderComment returns text as a JSDoc comment that ends in a line break, or "" if text is empty.
func renderComment(text string) string {
	text = strings.ReplaceAll(strings.TrimSpace(text), "*/", `*\/`)
	switch {
	case text == "":
		return ""
	case strings.Contains(text, "\n"):
		return "/**\n * " + strings.ReplaceAll(text, "\n", "\n * ") + "\n */\n"
	default:
		return "/** " + text + " */\n"
	}
}

// jsDocComment matches what renderComment returns, and a line break before it.
var jsDocComment = regexp.MustCompile(`(?s)\n?/\*\*.*?\*/\n`)

func stripComments(code string) string { return jsDocComment.ReplaceAllString(code, "") }

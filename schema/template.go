package schema

import (
	"errors"
	"strings"
)

// Template is text in which ${NAME} stands for an environment variable.
type Template string

var (
	variable = lazyPattern(`\$\{[A-Za-z_]\w*\}`)
	// A literal secret may well have a $ in it, so only what looks meant is reported.
	almostVariable = lazyPattern(`\$\{|(^|/|/bot)\$[A-Z_][A-Z0-9_]*(/|$)`)
)

func variableName(reference string) string { return strings.Trim(reference, "${}") }

// Variables lists the names in it.
func (t Template) Variables() (names []string) {
	if !strings.Contains(string(t), "${") {
		return nil
	}
	for _, reference := range variable().FindAllString(string(t), -1) {
		names = append(names, variableName(reference))
	}
	return names
}

// Expand fails for a variable that is empty. Space around a value, such as the CR that a
// .env file can leave, is dropped.
func (t Template) Expand(getenv func(string) string) (text string, err error) {
	text = variable().ReplaceAllStringFunc(string(t), func(reference string) string {
		value := strings.TrimSpace(getenv(variableName(reference)))
		if value == "" && err == nil {
			err = errors.New(variableName(reference) + " is not set")
		}
		return value
	})
	return text, err
}

func (t Template) misspelt() bool {
	return strings.Contains(string(t), "$") && almostVariable().MatchString(variable().ReplaceAllString(string(t), "x"))
}

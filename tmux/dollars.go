package tmux

import (
	"regexp"
	"slices"
	"strings"
)

// tmux 3.4 prints a backslash before anything that looks like a variable, except in a capture.
// dollarProbe shows whether a server does.
var (
	dollarProbe = Line{{"display-message", "-p", "$a"}}
	dollar      = regexp.MustCompile(`\\(\$[A-Za-z_{])`)
)

// mendDollars takes those backslashes out. It calls probe only if there may be one.
func mendDollars(line Line, output []string, probe func() Result) {
	suspect := func(text string) bool { return strings.Contains(text, `\$`) }
	captures := func(c Command) bool { return c[0] == "capture-pane" }
	if slices.ContainsFunc(line, captures) || !slices.ContainsFunc(output, suspect) || !slices.ContainsFunc(probe().Output, suspect) {
		return
	}
	for i, text := range output {
		output[i] = dollar.ReplaceAllString(text, "$1")
	}
}

package apply

import (
	"context"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"tmux-ide/tmux"
)

// envLaunchPrefix starts the name of a hidden session variable, which holds a value that direnv had
// set in the launching shell. Panes do not inherit those; the loop and its jobs use them.
const envLaunchPrefix = "TMUX_IDE_LAUNCH_"

// environments holds a session's variables.
type environments struct {
	pane   map[string]string // what a new pane inherits
	launch map[string]string // what the launching shell had
}

// showEnvironment prints the session's variables. Only in the form for a
// shell is it plain where a value of several lines ends.
func showEnvironment(session string) tmux.Line {
	return tmux.Line{
		{"show-environment", "-s", "-g"},
		{"show-environment", "-s", "-t", session},
		{"show-environment", "-s", "-h", "-t", session},
		{"display-message", "-p", `TMUX="#{socket_path},#{pid},0"; export TMUX;`},
	}
}

// queryEnvironments returns empty environments if tmux fails, as the commands that use them then do too.
func queryEnvironments(ctx context.Context, runner tmux.Runner, session string) environments {
	lines, _ := tmux.Do(ctx, runner, showEnvironment(session)...)
	return parseEnvironments(lines)
}

// readEnvironment returns the launching shell's variables from the output of showEnvironment.
func readEnvironment(lines []string) map[string]string { return parseEnvironments(lines).launch }

func parseEnvironments(lines []string) environments {
	statement := regexp.MustCompile(`(?m)^(?:unset ([^=\n]+);$|([^=\n]+)="((?s:\\.|[^"\\])*)"; export )`)
	// tmux 3.4 and 3.5 write control characters as C does.
	escape := regexp.MustCompile(`(?s)\\([0-7]{3}|.)`)
	unquote := func(escaped string) string {
		if char, err := strconv.Unquote(`"` + escaped + `"`); err == nil {
			return char
		}
		return escaped[1:]
	}
	values := map[string]string{}
	for _, m := range statement.FindAllStringSubmatch(strings.Join(lines, "\n"), -1) {
		if m[1] != "" {
			delete(values, m[1])
		} else {
			values[m[2]] = escape.ReplaceAllStringFunc(m[3], unquote)
		}
	}
	launch := maps.Clone(values)
	for hiddenName, value := range values {
		name, isHidden := strings.CutPrefix(hiddenName, envLaunchPrefix)
		if isHidden {
			delete(launch, hiddenName)
			launch[name] = value
		}
	}
	return environments{pane: values, launch: launch}
}

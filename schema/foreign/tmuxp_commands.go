package foreign

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tmux-ide/schema"
	"tmux-ide/schema/internal/document"
)

const noPause = "each command starts when the last has ended; add sleep to one that must wait"

var pauses = map[string]string{"sleep_before": "-", "sleep_after": noPause, "suppress_history": "-"}

// typed lists the lines that tmuxp would type and enter. pane, which may be nil, gives the initial values of enter and
// sleep_before. A command's own value stays in effect for those after it.
func (p *Project) typed(commands, pane *schema.Node) (lines []*schema.Node) {
	enter, delay := pane.Get("enter"), p.scalar(pane, "sleep_before")
	if commands.Has("shell_command") {
		commands = commands.Get("shell_command")
	}
	all := each(commands)
	if len(all) == 1 && (all[0].Scalar == "blank" || all[0].Scalar == "pane") {
		return nil
	}
	for _, line := range all {
		if line.Has("cmd") {
			p.leftOver(line, "cmd enter", pauses)
			delay = cmp.Or(p.scalar(line, "sleep_before"), delay)
			line, enter = line.Get("cmd"), cmp.Or(line.Get("enter"), enter)
		}
		if enter.Says() && !isOn(enter.Scalar) {
			p.leaveOut([]*schema.Node{line}, "with enter: false it was typed but not run")
		} else {
			lines = append(lines, p.buildSleep(delay)...)
			lines = append(lines, line)
		}
	}
	return lines
}

// buildSleep returns the line that waits for delay, a number of seconds, or nothing if delay is nil or zero.
func (p *Project) buildSleep(delay *schema.Node) []*schema.Node {
	if delay == nil {
		return nil
	}
	seconds, err := strconv.ParseFloat(delay.Scalar, 64)
	if err != nil {
		p.Warn(delay, "sleep_before is not carried over", "it must be a number of seconds")
	}
	if err != nil || seconds <= 0 {
		return nil
	}
	return []*schema.Node{{Pos: delay.Pos, Kind: document.String, Scalar: "sleep " + strconv.FormatFloat(seconds, 'f', -1, 64)}}
}

// environment sets a pane's variables, the later maps over the earlier. It returns
// commands for those that refer to others, which only the pane's shell can expand.
func (p *Project) environment(pane *Pane, folder string, maps ...*schema.Node) (commands []string) {
	var all schema.Node
	for _, n := range maps {
		for _, field := range cmp.Or(n, &schema.Node{}).Fields {
			if !field.Value.IsScalar() || variable().FindString("$"+field.Key) != "$"+field.Key {
				p.warn(field.Pos, "the variable "+document.Quote(field.Key)+" is left out", "it needs a name of letters, digits and underscores, and a single value")
			} else {
				all.Put(field.Key, field.Value)
			}
		}
	}
	for _, field := range all.Fields {
		value := field.Value.Scalar
		if strings.HasPrefix(value, ".") {
			value = fromFolder(folder, value)
		}
		if usesVariable(value) || strings.HasPrefix(value, "~/") {
			p.Note(field.Value, "this is set by the pane's command, so that its shell expands it", "a variable that is not set is then empty")
			commands = append(commands, "export "+field.Key+"="+expanding(value))
		} else {
			pane.Env = append(pane.Env, [2]string{field.Key, value})
		}
	}
	return commands
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[A-Za-z_]\w*|\$\{[A-Za-z_]\w*\}`) })

func usesVariable(text string) bool { return variable().MatchString(text) }

// expanding quotes text for a shell, which is left to expand its variables and a leading ~, and nothing else.
func expanding(text string) string {
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		text = "$HOME/" + rest
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$", `\$`).Replace
	quoted, from := `"`, 0
	for _, match := range variable().FindAllStringIndex(text, -1) {
		quoted += escape(text[from:match[0]]) + text[match[0]:match[1]]
		from = match[1]
	}
	return quoted + escape(text[from:]) + `"`
}

func homeAsTilde(path string) string {
	first, rest, _ := strings.Cut(path, "/")
	if slices.Contains([]string{"$HOME", "${HOME}"}, first) {
		return "~/" + rest
	}
	return path
}

// fromFolder resolves a path that starts with a dot against the file's folder.
func fromFolder(folder, path string) string {
	if strings.HasPrefix(path, ".") {
		return filepath.Join(folder, path)
	}
	return homeAsTilde(path)
}

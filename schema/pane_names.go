package schema

import (
	"cmp"
	"fmt"
	"strconv"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/internal/rules"
)

// NameAt is what people call the terminal, given its index in ide.yml.
func (p *Pane) NameAt(index int) string {
	return cmp.Or(p.Title, p.ID, p.Type, "pane-"+strconv.Itoa(index+1))
}

// PaneOf returns the terminal that has the first of these names, or else the zero Pane. An
// agent comes before a shell that shares its title.
func (c *Config) PaneOf(names ...string) (found Pane) {
	for _, name := range names {
		for i, pane := range c.Terminals() {
			if name != "" && (pane.NameAt(i) == name || pane.ID == name) && (found.Agent == "" || found.Agent == AgentNone) {
				found = pane
			}
		}
		if found.Agent != "" {
			break
		}
	}
	return found
}

// checkNames reports the ids and agent names that are used twice, and the
// targets that name nothing.
func (l *layoutReader) checkNames() {
	ids, agents := map[string]int{}, map[string]int{}
	var previous *document.Node
	for _, t := range l.terminals {
		if t.ID != "" {
			l.claim(ids, t.ID, t.node.Get("id").Pos, "two panes have the id ", "an id must be unique")
		}
		if t.Title != "" && t.Agent != AgentNone {
			l.claim(agents, t.Title, t.node.Get("title").Pos, "two agents have the title ", "the title is an agent's name, so it must be unique")
		}
		if t.node != previous { // replicas share theirs
			l.resolve(t.node.Field("target"))
		}
		previous = t.node
	}
}

// claim records the line on which name is first used, and reports a later use.
func (l *layoutReader) claim(lines map[string]int, name string, at document.Pos, message, reason string) {
	first, taken := lines[name]
	switch {
	case !taken:
		lines[name] = at.Line
	case first == at.Line:
		l.fail(at, message+document.Quote(name), reason)
	default:
		l.fail(at, message+document.Quote(name), fmt.Sprintf("the other is on line %d; %s", first, reason))
	}
}

// resolve returns the title of the pane that a field names by title or id. When
// there is no such pane it warns, and returns the name as it is.
func (l *layoutReader) resolve(field document.Field) string {
	if field.Value == nil || field.Value.Kind == document.Invalid {
		return ""
	}
	name, byID := field.Value.Scalar, ""
	var titles []string
	for _, t := range l.terminals {
		if t.Title == name {
			return name
		}
		if t.ID == name {
			byID = cmp.Or(t.Title, name)
		}
		if t.Title != "" {
			titles = append(titles, t.Title)
		}
	}
	if byID != "" {
		return byID
	}
	hint := "give the title of a pane"
	if len(l.doc.Problems) < maxDiagnostics { // a guess is slow, and no more are shown
		hint = cmp.Or(rules.DidYouMean(name, titles), rules.DidYouMean(name+"-1", titles), hint)
	}
	l.warn(field.Value.Pos, field.Key+" "+document.Quote(name)+" names no pane", hint)
	return name
}

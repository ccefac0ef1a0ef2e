package schema

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
	"sync"

	"tmux-ide/schema/internal/document"
)

// panes expands one declared pane into the siblings that share its size.
func (l *layoutReader) panes(n *document.Node, size Percent) []Pane {
	switch {
	case n.Kind == document.Invalid || len(l.terminals) > MaxPanes:
		return nil
	case n.Has("rows"):
		return l.container(n, size)
	}
	pane := l.terminal(n)
	if pane.Type != "" && l.dropWidgets {
		return nil
	}
	pane.Size = size
	panes := []Pane{pane}
	if replicas := n.Get("replicas"); replicas != nil && replicas.Kind != document.Invalid {
		panes = replicate(pane, n.Int("replicas"))
	}
	for _, p := range panes {
		l.terminals = append(l.terminals, terminal{p, n})
	}
	if len(l.terminals) > MaxPanes {
		l.fail(n.Pos, "there are too many panes", fmt.Sprintf("the limit is %d, counting replicas", MaxPanes))
	}
	return panes
}

func (l *layoutReader) container(n *document.Node, size Percent) []Pane {
	for _, field := range n.Fields {
		if field.Key != "rows" && field.Key != "size" {
			l.fail(field.Pos, "a pane with rows cannot have "+field.Key, "only size goes beside rows: move this to one of the panes inside")
		}
	}
	rows := l.rows(n.List("rows"))
	if len(rows) == 0 {
		return nil
	}
	return []Pane{{Size: size, Rows: rows}}
}

var restartDefaults = sync.OnceValue(func() *document.Node { return configRules().Defaults("#RestartDefaults") })

func (l *layoutReader) terminal(n *document.Node) Pane {
	pane := Pane{
		ID:        n.Text("id"),
		Title:     n.Text("title"),
		Command:   n.Text("command"),
		Dir:       n.Text("dir"),
		Focus:     n.Bool("focus"),
		Type:      n.Text("type"),
		Target:    n.Text("target"),
		Role:      Role(n.Text("role")),
		Specialty: specialtiesIn(n.Text("specialty")),
		Scope:     l.scope(n.List("scope")),
		Skill:     n.Text("skill"),
		Task:      n.Text("task"),
		Agent:     AgentKind(n.Text("agent")),
		Ready:     n.Text("ready"),
		Restart:   RestartPolicy(n.Text("restart")),
		Profile:   n.Text("profile"),
		Markers:   Markers{Done: n.Text("done_marker"), Blocked: n.Text("blocked_marker")},
	}
	if env := n.Get("env"); env != nil && len(env.Fields) > 0 {
		pane.Env = make(map[string]string, len(env.Fields))
		for _, variable := range env.Fields {
			pane.Env[variable.Key] = variable.Value.Scalar
		}
	}
	if n.Has("type") && n.Has("command") {
		l.fail(n.Field("command").Pos, "a pane cannot have both type and command", "a widget runs no command: remove one of them")
	}
	if pane.Ready != "" {
		l.checkPattern("ready", n.Get("ready"))
	}
	if pane.Agent != "" && pane.Agent != AgentNone && !n.Has("command") {
		l.warn(n.Field("agent").Pos, "this agent has no command, so the pane is a plain shell", "add the command that starts it")
		pane.Agent = AgentNone
	}
	l.identifyAgent(&pane, n)
	switch {
	case pane.Restart != "":
	case pane.Agent == AgentNone:
		pane.Restart = RestartPolicy(restartDefaults().Text("other"))
	default:
		pane.Restart = RestartPolicy(restartDefaults().Text("agent"))
	}
	return pane
}

func (l *layoutReader) checkPattern(key string, n *document.Node) {
	_, err := syntax.Parse(n.Scalar, syntax.Perl)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		l.fail(n.Pos, fmt.Sprintf("%s is not a valid pattern: %s in %s", key, fault.Code, document.Quote(fault.Expr)),
			"use RE2 syntax, with a backslash before punctuation that stands for itself")
	}
}

func specialtiesIn(text string) []string {
	var specialties []string
	for part := range strings.SplitSeq(strings.ToLower(text), ",") {
		if part = strings.TrimSpace(part); part != "" {
			specialties = append(specialties, part)
		}
	}
	return specialties
}

// replicate numbers even a single replica, so that scaling up renames nothing. They share their maps and lists.
func replicate(pane Pane, count int) []Pane {
	replicas := make([]Pane, count)
	for i := range replicas {
		replica := pane
		replica.Size /= Percent(count)
		replica.Focus = pane.Focus && i == 0
		if pane.Title != "" {
			replica.Title = fmt.Sprintf("%s-%d", pane.Title, i+1)
		}
		if pane.ID != "" {
			replica.ID = fmt.Sprintf("%s-%d", pane.ID, i+1)
		}
		replicas[i] = replica
	}
	return replicas
}

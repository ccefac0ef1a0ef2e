package foreign

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tmux-ide/schema"
	"tmux-ide/schema/internal/document"
)

// script joins the lines of a hook, which the other tool runs as a script, into one command.
func (p *Project) script(items []*schema.Node) string {
	lines, omitted, reason := p.splitAtInvalidItem(items)
	p.leaveOut(omitted, reason)
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = strings.TrimSpace(line.Scalar)
	}
	return Join(texts...)
}

// buildPaneCommand returns a command with one line for each line that the other tool types into a pane. The lines after
// one that is omitted, or not known to return to the prompt, become comments: they may be meant for another host.
func (p *Project) buildPaneCommand(items []*schema.Node) string {
	valid, omitted, reason := p.splitAtInvalidItem(items)
	pending := splitLines(valid)
	var output []string
	for len(pending) > 0 {
		statement, lineCount := readStatement(pending)
		output = append(output, statement)
		pending = pending[lineCount:]
		if !isKnownToReturn(statement) {
			reason = "it follows " + document.Quote(statement) + ", which is not known to return to the prompt, so it may be " +
				"meant for that program; remove the # if it should run in the pane's own shell"
			break
		}
	}
	for _, line := range slices.Concat(pending, splitLines(omitted)) {
		if !isCommand(line) {
			p.leaveOut([]*schema.Node{line}, reason)
			continue
		}
		text := strings.TrimSpace(line.Scalar)
		if text != "" && !strings.HasPrefix(text, "#") {
			p.Warn(line, "this command is commented out", reason)
			text = "# " + text
		}
		output = append(output, text)
	}
	return strings.Join(output, "\n")
}

// splitAtInvalidItem drops blank items, and splits the rest at the first one that is not a command or depends on ERB.
// reason explains why the items in omitted must not run.
func (p *Project) splitAtInvalidItem(items []*schema.Node) (valid, omitted []*schema.Node, reason string) {
	items = slices.DeleteFunc(slices.Clone(items), func(n *schema.Node) bool {
		return n.IsScalar() && (!n.Says() || strings.TrimSpace(n.Scalar) == "")
	})
	index := slices.IndexFunc(items, func(n *schema.Node) bool { return !isCommand(n) || p.isConditional(n) })
	switch {
	case index < 0:
		return items, nil, ""
	case isCommand(items[index]):
		return items[:index], items[index:], "ERB decides whether it, or a command before it, runs"
	case items[index].IsScalar():
		return items[:index], items[index+1:], "it follows one that has ERB in it"
	}
	p.Warn(items[index], "this is not a command, and is left out", `put quotes around one that has ": " in it`)
	return items[:index], items[index+1:], "it follows one that is left out"
}

func isCommand(item *schema.Node) bool { return item.IsScalar() && !templated(item.Scalar) }

// splitLines returns a node for each line of each command, at the command's position. Other items are unchanged.
func splitLines(items []*schema.Node) []*schema.Node {
	var lines []*schema.Node
	for _, item := range items {
		if !isCommand(item) {
			lines = append(lines, item)
			continue
		}
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(item.Scalar))
		for line := range strings.SplitSeq(text, "\n") {
			lines = append(lines, &schema.Node{Pos: item.Pos, Kind: document.String, Scalar: line})
		}
	}
	return lines
}

// readStatement returns the first lines that a shell reads before it runs anything: one, or more for a loop, a
// here-document or a continuation.
func readStatement(lines []*schema.Node) (statement string, lineCount int) {
	for _, line := range lines {
		statement += line.Scalar + "\n"
		lineCount++
		// The statement is complete if a following line is parsed as a statement of its own.
		file, err := syntax.NewParser().Parse(strings.NewReader(statement+"true"), "")
		if err == nil && len(file.Stmts) > 0 && int(file.Stmts[len(file.Stmts)-1].Pos().Offset()) == len(statement) {
			return strings.TrimSuffix(statement, "\n"), lineCount
		}
	}
	return lines[0].Scalar, 1 // it is invalid in bash, so no other line is known to be part of it
}

func (p *Project) leaveOut(lines []*schema.Node, why string) {
	for _, line := range lines {
		p.Warn(line, "this command is left out", why)
	}
}

// Join makes one command of several, on one line if a semicolon is safe after each.
func Join(commands ...string) string {
	commands = slices.DeleteFunc(commands, func(c string) bool { return c == "" })
	for _, command := range commands[:max(len(commands)-1, 0)] {
		last := command[strings.LastIndexByte(command, ' ')+1:]
		if strings.ContainsAny(command, "#\n") || strings.ContainsAny(last[max(len(last)-1, 0):], `&;|\({`) || slices.Contains([]string{"do", "then", "else", "in"}, last) {
			return strings.Join(commands, "\n")
		}
	}
	return strings.Join(commands, "; ")
}

package prompt

import (
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/redact"
)

// page is a list of paragraphs of Markdown.
type page []string

func (p page) String() string { return strings.Join(p, "\n\n") + "\n" }

func (p *page) section(heading string, paragraphs ...string) {
	*p = append(*p, "## "+oneLine(heading))
	p.add(paragraphs...)
}

func (p *page) add(paragraphs ...string) {
	for _, text := range paragraphs {
		if text = strings.TrimSpace(Typable(text)); text != "" {
			*p = append(*p, text)
		}
	}
}

func (p *page) document(doc schema.Doc) {
	if doc.Trouble != "" {
		p.section(doc.Path, "This file is left out, so read it yourself: "+doc.Trouble+".")
	} else if doc.Text != "" {
		p.section(doc.Path, doc.Text)
	}
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + ": " + text
}

// formatCommand quotes a command that file declares. If that masks a secret, it says where the runnable command is.
func formatCommand(command, file string) string {
	redacted := redact.Command(command)
	if redacted == command {
		return code(command)
	}
	return "(with " + redact.Mask + " for a secret that is in " + file + ") " + code(redacted)
}

func code(command string) string {
	if strings.ContainsAny(command, "`\n") {
		fence := "```"
		for strings.Contains(command, fence) {
			fence += "`"
		}
		return "\n" + fence + "\n" + command + "\n" + fence
	}
	return "`" + command + "`"
}

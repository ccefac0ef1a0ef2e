package foreign

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"tmux-ide/schema"
	"tmux-ide/schema/internal/document"
)

// mask stands in for each character of an ERB tag that prints. It is for private use, and plain text to YAML.
const mask = "\ue000"

const maxTags = 1_000

func templated(text string) bool { return strings.Contains(text, mask) }

// erbBlock is the range of lines from a tag that opens a Ruby block, such as an if, to the tag that ends it.
type erbBlock struct{ firstLine, lastLine int }

var (
	blockStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(^|;)\s*(if|unless|case|while|until|for|begin)\b|(\bdo|\{)\s*(\|[^|]*\|)?\s*$`)
	})
	blockEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(^|;)\s*(end\b|\})`) })
)

// trackBlock records the blocks that code, the content of a tag at line, opens or ends.
func (p *Project) trackBlock(code string, line int) {
	if strings.HasPrefix(code, "#") {
		return
	}
	code = strings.Trim(code, "-")
	depth := len(blockStart().FindAllString(code, -1)) - len(blockEnd().FindAllString(code, -1))
	for range depth {
		p.blocks = append(p.blocks, erbBlock{firstLine: line, lastLine: math.MaxInt})
	}
	for i := len(p.blocks) - 1; i >= 0 && depth < 0; i-- {
		if p.blocks[i].lastLine == math.MaxInt {
			p.blocks[i].lastLine = line
			depth++
		}
	}
}

// isConditional reports whether ERB decides if, or how often, some line of item is in the file.
func (p *Project) isConditional(item *schema.Node) bool {
	lastLine := item.Line + strings.Count(item.Scalar, "\n")
	return slices.ContainsFunc(p.blocks, func(block erbBlock) bool {
		return block.firstLine <= lastLine && item.Line <= block.lastLine
	})
}

// readTemplate parses a tmuxinator file with its ERB masked, so that every position stays as it is.
func (p *Project) readTemplate(text string) {
	if strings.Count(text, "<%") > maxTags {
		p.doc.Report(document.Error, document.Pos{}, "the file has too many ERB tags", fmt.Sprintf("the limit is %d", maxTags))
		return
	}
	var masked strings.Builder
	var problems []document.Problem
	at, line := document.Pos{Line: 1}, "" // the line so far
	write := func(part string) {
		masked.WriteString(part)
		at.Line += strings.Count(part, "\n")
		line += part
		line = line[strings.LastIndexByte(line, '\n')+1:]
	}
	for {
		before, rest, _ := strings.Cut(text, "<%")
		code, after, closed := strings.Cut(rest, "%>")
		if !closed {
			write(text)
			break
		}
		write(before)
		at.Column, text = utf8.RuneCountInString(line)+1, after
		prints, filler := strings.HasPrefix(code, "="), " "
		problem := document.Problem{Pos: at, Severity: document.Warning, Message: "ERB is not run, so the lines that this controls are taken once, as they stand"}
		if !prints {
			p.trackBlock(code, at.Line)
			problem.Hint = "commands among them become comments"
		}
		next, _, _ := strings.Cut(after, "\n")
		if prints {
			problem.Message, problem.Hint = "ERB is not run, so the value that holds this is left out", "write the value in ide.yml"
			if strings.TrimSpace(line+next) != "" {
				filler = mask
			}
		}
		if !strings.HasPrefix(code, "#") && (!prints || !strings.HasPrefix(strings.TrimSpace(line), "#")) {
			problems = append(problems, problem)
		}
		for i, part := range strings.Split("<%"+code+"%>", "\n") {
			if i > 0 {
				write("\n")
				filler = " "
			}
			write(strings.Repeat(filler, utf8.RuneCountInString(part)))
		}
	}
	p.doc = document.YAML([]byte(masked.String()))
	p.doc.Problems = append(p.doc.Problems, problems...)
}

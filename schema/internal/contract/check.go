package contract

import (
	"strconv"
	"strings"

	"tmux-ide/schema/internal/document"
)

const checkWord = `[*_]*(?:(?:automated|automatic|executable|shell) )?checks?(?: command| \d+| ?\([^)]*\))?[*_]*`

var (
	// A line's label may do without its colon. Further on, it must start a sentence or be
	// capitalised, or "the health check: `/ready`" would be run.
	firstLabel = pattern(`(?i)^` + checkWord + `(?:(\s*[:：][*_]*)|$|(?: [-–—])? )\s*[*_]*`)
	laterLabel = pattern(`(?:(?:([.;!])\s|\s[-–—|]\s|\s?\(|<br ?/?>)\s*(?i:` + checkWord + `)|\s[*_]*Check[*_]*) ?[:：][*_]*\s*[*_]*`)
	// lookalike is the label of what someone may take for a check.
	lookalike = pattern(`(?i)\bchecks?\b[^´.]{0,20}[:：][*_\s]*´|^[*_]*(?:run|command|cmd|verify|verification|test)[*_]* ?:[*_\s]*´[^´]+´\.?$`)
	// succeeds is all that may follow a command without changing what it means.
	succeeds = pattern(`(?i)^(?:[^\pL\d]|must|should|pass(?:es)?|succeeds?|exits?|returns?|with|code|status|0|zero)*$`)
	noCheck  = pattern(`(?i)^(?:none|manual(?:ly)?|n/a)\b[^´]*$`)
)

// startsCheck tells a label from an instruction such as "Check that it is blue".
func startsCheck(text string) bool {
	m := firstLabel().FindStringSubmatch(text)
	if m == nil {
		return false
	}
	command, after := codeSpan(text[len(m[0]):])
	return m[1] != "" || m[0] == text || command != "" && succeeds().MatchString(after)
}

// takeCheck reads the check with which text ends, if it does, and returns what is before it.
func (r *reader) takeCheck(l line, text string) (before string) {
	rest, starts := "", startsCheck(text)
	if starts {
		rest = text[len(firstLabel().FindString(text)):]
	} else if at := laterLabel().FindStringSubmatchIndex(text); at != nil && strings.Count(text[:at[0]], "`")%2 == 0 {
		before, rest = text[:max(at[0], at[3])], text[at[1]:]
	} else {
		if len(r.open) > 0 && lookalike().MatchString(text) {
			r.notRun(l)
		}
		return text
	}
	switch command, after := codeSpan(rest); {
	case noCheck().MatchString(rest):
	case !starts && rest != "" && (command == "" || !succeeds().MatchString(after)):
		if len(r.open) > 0 {
			r.notRun(l)
		}
		return text
	case rest == "":
		r.label, r.owed = &l, true
	default:
		r.inline(l, rest)
	}
	return before
}

// listed reads one of the commands that follow a label with none of its own.
func (r *reader) listed(l line) bool {
	switch label := r.label; {
	case label == nil:
		return false
	case l.block && (r.owed || l.info != "" && shellOf(l.info) != ""):
		if shell := shellOf(l.info); shell == "" {
			r.doc.Report(document.Error, l.Pos, "a check is a shell command, and this is "+l.info, "put it in a file, and give the command that runs that")
		} else if r.doc.AdmitCommand(l.Pos, l.text) {
			r.check(l, script(shell, l.text))
		}
	case !l.block && strings.HasPrefix(l.text, "`") && !declares(l):
		r.inline(l, l.text)
	default:
		if r.label = nil; len(r.open) == 0 {
			return false // it was a title
		}
		if r.owed {
			r.check(*label, "")
		} else if l.item && l.indent >= label.indent && strings.Contains(l.text, "`") && !declares(l) && !startsCheck(l.text) {
			r.notRun(l)
		}
		return false
	}
	r.owed = false
	return true
}

// inline reads a command in backticks.
func (r *reader) inline(l line, text string) {
	command, after := codeSpan(text)
	r.doc.AdmitCommand(l.Pos, command)
	switch r.check(l, strings.TrimPrefix(command, "$ ")); {
	case command == "" || succeeds().MatchString(after):
	case strings.Contains(after, "`"):
		r.doc.Report(document.Error, l.Pos, "this check has more than one piece in backticks",
			"give each command a Check line of its own; put two backticks around one that holds a backtick")
	default:
		r.doc.Report(document.Warning, l.Pos, strconv.Quote(strings.TrimSpace(after))+" is ignored: a check passes if its command exits with 0",
			"have the command test for that, or move the words to a line of their own")
	}
}

func (r *reader) check(l line, command string) {
	if len(r.open) == 0 {
		r.doc.Report(document.Error, l.Pos, "this check is under no assertion", "put it right below a line such as - VAL-001: what must hold")
		return
	}
	if command == "" {
		r.doc.Report(document.Error, l.Pos, "this check has no command in backticks", "write it as Check: `make test`; for a note to the validator, use another word")
	}
	e := r.open[len(r.open)-1].entry
	e.checks = append(e.checks, command)
}

func (r *reader) notRun(l line) {
	r.doc.Report(document.Warning, l.Pos, "this is not run as a check, but left to the validator", "to have it run, write Check: `command` on a line of its own")
}

package prompt

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"tmux-ide/schema"
)

func TestLineIsOneSafeLine(t *testing.T) {
	frame := len(Line(&schema.Task{ID: "007"}))
	rapid.Check(t, func(t *rapid.T) {
		title := strings.Repeat(rapid.String().Draw(t, "text")+"\x1b\n世\xff", rapid.IntRange(1, 40).Draw(t, "repeats"))
		line := Line(&schema.Task{ID: "007", Title: title})
		framed := strings.HasPrefix(line, "Task 007: ") && strings.Contains(line, "tmux-ide dispatch 007") && strings.HasSuffix(line, "tmux-ide task done 007")
		if !framed || !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) || len(line) > frame+maxTitle {
			t.Fatalf("bad line %q", line)
		}
	})
}

func brief(panes ...schema.Pane) Brief {
	config := &schema.Config{Windows: []schema.Window{{Rows: []schema.Row{{Panes: panes}}}}}
	return Brief{Board: &schema.Board{}, Config: config, Library: &schema.Library{}}
}

func TestRetryIsToldOfTheWorkAndNotOfAFailedStart(t *testing.T) {
	aborted, failed := schema.Attempt{Outcome: schema.OutcomeAborted}, schema.Attempt{Outcome: schema.OutcomeFailed}
	rejected := schema.Attempt{Outcome: schema.OutcomeDone, Ruling: schema.Ruling{Reason: "no tests"}}
	for want, before := range map[string][]schema.Attempt{
		"":                                {aborted},
		"the last error":                  {aborted, failed},
		"rejected: no tests":              {rejected, aborted},
		"tmux-ide events has the reason.": {failed, aborted},
	} {
		task := &schema.Task{ID: "007", Status: schema.InProgress, LastError: "the last error", Attempts: append(before, schema.Attempt{})}
		_, rest, _ := strings.Cut(brief().Task(task), "## An earlier attempt failed\n\n")
		if got, _, _ := strings.Cut(rest, "\n"); got != want {
			t.Errorf("it is told %q, want %q", got, want)
		}
	}
}

func TestPlannerIsToldOfAgentsThatHaveNoTitle(t *testing.T) {
	b := brief(schema.Pane{ID: "lead", Agent: schema.AgentExec}, schema.Pane{ID: "api", Agent: schema.AgentExec}, schema.Pane{Agent: schema.AgentExec})
	b.Agent = "lead"
	if got, err := b.Duty(Duty{Kind: Planning}); err != nil || !strings.Contains(got, "## The team\n\n- api: teammate\n- pane-3: teammate\n\n") {
		t.Errorf("got %v and:\n%s", err, got)
	}
}

func TestDescriptionLosesNoLineBreakOrEscape(t *testing.T) {
	got := brief().Task(&schema.Task{ID: "007", Description: "one\rtwo\r\nprint \x1b[2J"})
	if !strings.Contains(got, "\n\none\ntwo\nprint ␛[2J\n\n") {
		t.Errorf("got %q", got)
	}
}

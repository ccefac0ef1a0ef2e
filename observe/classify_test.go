package observe

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tmux-ide/observe/screen"
	"tmux-ide/schema"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// showing makes a screen from text with the cursor marked in it.
func showing(text string) *screen.Screen {
	before, _, _ := strings.Cut(text, screen.Cursor)
	above := strings.Split(before, "\n")
	cursor := fmt.Sprint(len([]rune(above[len(above)-1])), len(above)-1)
	return screen.Parse(append([]string{cursor}, strings.Split(strings.Replace(text, screen.Cursor, "", 1), "\n")...))
}

const (
	claudeIdle   = "────\n❯\u00a0‸\n────\n  ? for shortcuts"
	claudeDialog = " Do you want to proceed?\n ‸❯ 1. Yes\n esc to cancel"
	claudeLimit  = "∷ You've hit your limit · resets 3pm\n" + claudeIdle
)

func TestClassify(t *testing.T) {
	ago := func(d time.Duration) time.Time { return noon.Add(-d) }
	claude := func(e *evidence) { e.profile = (*schema.Config)(nil).Profile("claude") }
	reported := func(state AgentState) func(*evidence) {
		return func(e *evidence) { e.Run.Report = Report{State: state, At: ago(time.Minute)} }
	}
	ready := func(e *evidence) { e.Identity.Ready = `^>>> $` }
	awaited := func(e *evidence) {
		e.Delivery, e.sent = Delivery{At: ago(2 * time.Second), Receipt: ReceiptAwaited}, "Do the thing "
	}
	type setups = []func(*evidence)
	for _, test := range []struct {
		name, screen string
		given        setups
		want         string
	}{
		{"no evidence", "‸", nil, "unknown"},
		{"no evidence yet", "‸", setups{func(e *evidence) { e.Run.At = ago(time.Second) }}, "starting"},
		{"reported idle", "> ‸", setups{reported(Idle)}, "idle"},
		{"reported idle, with a draft", "> half a‸", setups{reported(Idle)}, "idle draft"},
		{"reported blocked at its prompt", ">>> ‸", setups{ready, reported(Blocked)}, "blocked"},
		{"the pane option", "‸", setups{func(e *evidence) { e.AgentOption = "working:1798895748" }}, "working"},
		{"a pane option that is no state", "‸", setups{func(e *evidence) { e.AgentOption = "happy" }}, "unknown"},
		{"ready", "hello\n>>> ‸", setups{ready}, "idle"},
		{"ready, with a draft", ">>> so far‸", setups{ready}, "idle draft"},
		{"ready, with a draft and the cursor at its start", ">>> ‸so far", setups{ready}, "idle draft"},
		{"an old prompt", ">>> \nthinking\n‸", setups{ready}, "working"},
		{"exited, leaving its prompt", ">>> ‸", setups{ready, func(e *evidence) { e.Run.Exit = &Exit{Status: 137} }}, "dead"},
		{"left its pane to a shell", "$ ‸", setups{reported(Idle), func(e *evidence) { e.atShell = true }}, "dead"},
		{"idle by its screen alone", claudeIdle, setups{claude}, "idle"},
		{"busy by its status file", claudeIdle, setups{claude, func(e *evidence) { e.self.clues = []Clue{{State: Working}} }}, "working"},
		{"a dialog in mid-turn", claudeDialog, setups{claude, func(e *evidence) { e.self.clues = []Clue{{State: Working}} }}, "blocked"},
		{"a dialog despite its word", claudeDialog, setups{claude, reported(Idle)}, "blocked"},
		{"idle by its file, on a strange screen", "‸", setups{claude, reported(Idle), func(e *evidence) { e.self.clues = []Clue{{State: Idle}} }}, "unknown"},
		{"talking about a dialog", "● It asked: Do you want to proceed? esc to cancel\n" + claudeIdle, setups{claude}, "idle"},
		{"limited", claudeLimit, setups{claude, func(e *evidence) { e.Delivery.Limited = ago(time.Hour) }}, "limited"},
		{"a limit that has passed", claudeLimit, setups{claude, func(e *evidence) { e.Delivery.Limited = ago(22 * time.Hour) }}, "idle"},
		{"an old limit", "∷ You've hit your limit\n❯ again\n● Done.\n" + claudeIdle, setups{claude}, "idle"},
		{"no receipt yet", claudeIdle, setups{claude, awaited}, "working"},
		{"a receipt from a hook", claudeIdle, setups{claude, awaited, func(e *evidence) { e.self.prompted, e.LastOutput = ago(time.Second), noon }}, "idle received"},
		{"our text, unsent", "────\n❯\u00a0Do the\n  thing ‸\n────", setups{claude, awaited}, "working draft unsent"},
		{"our text, unsent after the timeout", "────\n❯\u00a0Do the thing ‸\n────",
			setups{claude, awaited, func(e *evidence) { e.Delivery.Receipt = ReceiptUnconfirmed }}, "idle draft unsent"},
		{"our text, unsent at a generic prompt", ">>> Do the thing‸", setups{ready, awaited}, "working draft unsent"},
		{"its input, before its first hook", claudeIdle,
			setups{claude, func(e *evidence) { e.Run.At, e.LastOutput = ago(time.Second), noon }}, "starting"},
		{"its input, after its first hook", claudeIdle,
			setups{claude, func(e *evidence) { e.Run.At, e.LastOutput, e.self.confirms = ago(time.Second), noon, true }}, "idle"},
		{"a half-drawn screen is no receipt", "‸",
			setups{claude, awaited, func(e *evidence) { e.Identity.Agent, e.LastOutput = schema.AgentClaude, noon }}, "unknown"},
		{"our text, and a person's", "────\n❯\u00a0Do the thing and‸\n────", setups{claude, awaited}, "working draft"},
		{"input that it has not read", "‸", setups{reported(Idle), awaited, func(e *evidence) { e.terminal.Unread = true }}, "working"},
	} {
		t.Run(test.name, func(t *testing.T) {
			pane := &Pane{Screen: showing(test.screen), Run: Run{Start: Start{At: ago(time.Hour)}, Begun: true}}
			e := &evidence{Pane: pane, now: noon, limitTime: time.Minute}
			for _, setup := range test.given {
				setup(e)
			}
			agent := e.classify()
			got := string(agent.State)
			for i, flag := range []bool{agent.Draft, agent.Received, agent.Unsent} {
				if flag {
					got += " " + []string{"draft", "received", "unsent"}[i]
				}
			}
			if got != test.want {
				t.Errorf("got %q (%s), want %q", got, agent.Evidence, test.want)
			}
		})
	}
}

func TestLimitEnd(t *testing.T) {
	for clock, want := range map[string]time.Duration{
		"3pm": 3*time.Hour + time.Minute, "12:00\nPM": time.Minute, "11:30 AM": 23*time.Hour + 31*time.Minute, "": 7 * time.Second,
	} {
		if got := limitEnd(clock, noon, 7*time.Second).Sub(noon); got != want {
			t.Errorf("a limit until %q lasts %v, want %v", clock, got, want)
		}
	}
}

func TestMarkersIgnoreOurEcho(t *testing.T) {
	const sent = "Task 001: when you have finished, print\nAGENT_DONE\non a line of its own"
	for output, want := range map[string]int{
		"working\nAGENT_DONE":        1,
		"working\n● AGENT_DONE: all": 1,
		"AGENT_DONE_SOON":            -1,
		"I will print AGENT_DONE":    -1,
		sent:                         -1,
		sent + "\nAGENT_DONE":        3,
		"│ Task 001: when you have fini\n│ shed, print\n│ AGENT_DONE\n│ on a line of its own": -1,
		"> Task 001: when you have finished, print\nAGENT_DONE":                               -1,
	} {
		if got := findMarker("AGENT_DONE", strings.Split(output, "\n"), sent); got != want {
			t.Errorf("in %q the marker is on line %d, want %d", output, got, want)
		}
	}
}

func TestHeartbeats(t *testing.T) {
	for _, test := range []struct {
		name    string
		state   AgentState
		seconds []int // after noon; it was spoken to at second 5
		want    bool
	}{
		{"one report, then a long task", Working, []int{10}, false},
		{"repeats while working", Working, []int{10, 40}, true},
		{"regular while idle", Idle, []int{10, 20, 30}, true},
		{"idle after each message", Idle, []int{0, 6, 12}, false},
		{"idle after each line that a person types", Idle, []int{10, 12, 50}, false},
		{"blocked", Blocked, []int{10, 20, 30}, false},
	} {
		runs := Runs(t.TempDir())
		for _, second := range test.seconds {
			if err := runs.WriteReport("x", test.state, noon.Add(time.Duration(second)*time.Second)); err != nil {
				t.Fatal(err)
			}
		}
		if got := runs.Read(Start{Incarnation: "x", Command: "c"}).Report.Beats(noon.Add(5 * time.Second)); got != test.want {
			t.Errorf("%s: beats is %v", test.name, got)
		}
	}
}

package plan

import (
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/schema"
	"tmux-ide/tmux/suspend"
)

// Each case starts its timeout at startedAt, and reports whether the planner takes it for expired.
func TestTimeoutsExcludeSuspendedTime(t *testing.T) {
	startedAt := time.Unix(1_800_000_000, 0)
	task := &schema.Task{ID: "001", Attempts: []schema.Attempt{{Number: 1}}}
	cases := map[string]func(*planner, *agent) bool{
		"stall": func(p *planner, a *agent) bool {
			a.pane.Agent.State = observe.Idle
			p.watchForStall(task, a)
			return len(p.Actions) > 0
		},
		"hang": func(p *planner, a *agent) bool { return p.frozen(a, startedAt) },
		"heartbeat": func(p *planner, a *agent) bool {
			a.pane.Agent.Clues = []observe.Clue{{Source: observe.SourceReport}}
			a.pane.Run.Report = observe.Report{State: observe.Working, At: startedAt, Earlier: [2]time.Time{startedAt.Add(-time.Second)}}
			return p.missesHeartbeats(a)
		},
		"duty": func(p *planner, a *agent) bool {
			p.superviseDuty(duty{}, a)
			return a.concern != ""
		},
		"receipt": func(p *planner, a *agent) bool {
			a.delivery.Receipt = observe.ReceiptAwaited
			p.awaitReceipt(a)
			return a.delivery.Receipt == observe.ReceiptUnconfirmed
		},
		"parking": func(p *planner, a *agent) bool {
			a.pane.Parked = startedAt
			p.tendParked(a.pane)
			return !slices.ContainsFunc(p.Waiting, func(w Wait) bool { return strings.Contains(w.Reason, "kept until") })
		},
		"worker loss": func(p *planner, _ *agent) bool {
			p.Config.Fleet = &schema.Fleet{}
			p.Fleet = fleet.State{Link: &fleet.Link{}, Settled: startedAt.Add(time.Minute), TTL: time.Minute}
			return p.lost("w1")
		},
	}
	now := startedAt.Add(24 * time.Hour)
	resumedAt, longAgo := now.Add(-time.Second), startedAt.Add(-time.Hour)
	for name, hasExpired := range cases {
		for scenario, c := range map[string]struct {
			history  suspend.History
			now      time.Time
			expected bool
		}{
			"running":         {history: suspend.History{Start: longAgo}, now: now, expected: true},
			"daemon downtime": {history: suspend.History{Start: resumedAt}, now: now},
			"suspended": {
				history: suspend.History{Start: longAgo, Intervals: []suspend.Interval{{From: startedAt.Add(time.Second), To: resumedAt}}},
				now:     now,
			},
			"just after the clock was set back": {history: suspend.History{Start: longAgo}, now: longAgo.Add(time.Second)},
			"long after the clock was set back": {history: suspend.History{Start: longAgo.Add(-time.Hour)}, now: longAgo, expected: true},
		} {
			config, _ := schema.ParseConfig("ide.yml", []byte("rows: [{panes: [{title: A}]}]"))
			p := &planner{now: c.now}
			p.Config, p.Session, p.Suspensions = config, &observe.Session{}, c.history
			pane := &observe.Pane{
				Identity: observe.Identity{UID: "a", Agent: schema.AgentClaude},
				Agent:    observe.Agent{State: observe.Working, Active: startedAt},
			}
			a := &agent{pane: pane, approved: true, delivery: observe.Delivery{At: startedAt}}
			if actual := hasExpired(p, a); actual != c.expected {
				t.Errorf("%s, %s: expired is %v, expected %v", name, scenario, actual, c.expected)
			}
		}
	}
}

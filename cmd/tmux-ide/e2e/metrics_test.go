package e2e

import (
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/metrics"
)

func TestMetricsFollowTheSession(t *testing.T) {
	u := newUser(t)
	u.launchTeam(shells("Shell"))
	u.IDE("spawn", "Ann", "--command", "sh ~/stand-in.sh")
	u.IDE("task", "create", "Write the docs")
	u.IDE("task", "claim", "1", "-a", "Ann")
	u.IDE("task", "done", "1")
	summary := func() metrics.Summary { return sandbox.JSON[metrics.Summary](u.Sandbox, "metrics") }
	running := summary()
	equal(u, "status", running.Session.Status, metrics.Running)
	if ann := running.Agents[0]; ann.IdleTimeMs <= 0 || ann.TotalTimeMs >= running.Session.DurationMs {
		t.Errorf("Ann came late to a session of %d ms, and has %+v", running.Session.DurationMs, ann)
	}

	u.IDE("despawn", "Ann")
	left := summary().Agents
	u.IDE("stop")
	stopped := summary()
	equal(u, "status", stopped.Session.Status, metrics.Stopped)
	equal(u, "agents after Ann has left", stopped.Agents, left)
	equal(u, "a session that has ended", summary().Session, stopped.Session)
}

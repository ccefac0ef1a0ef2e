package e2e

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
)

// newReader is a user whose environment the test itself has, so it cannot be parallel.
func newReader(t *testing.T) user {
	u := user{sandbox.New(t)}
	for _, variable := range append(slices.Clone(u.Env), "TMUX=") {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return u
}

// receive reads a stream until a value fits. It gives up before a feed would look of its own accord.
func receive[T any](u user, stream <-chan T, what string, fits func(T) bool) T {
	u.T.Helper()
	for limit := time.After(40 * time.Second); ; {
		select {
		case value := <-stream:
			if fits(value) {
				return value
			}
		case <-limit:
			u.T.Fatalf("the feed never showed that %s\n%s", what, u.Dump())
		}
	}
}

func agentIs(state observe.AgentState) func(live.Snapshot) bool {
	return func(s live.Snapshot) bool { return len(s.View.Agents) == 1 && s.View.Agents[0].State == state }
}

func TestFeedOutlivesTheDaemonAndTheSession(t *testing.T) {
	u := newReader(t)
	var feed live.Feed
	projects, snapshots := feed.Projects(t.Context()), feed.Follow(t.Context(), u.Dir)
	listed := func(want string) {
		t.Helper()
		receive(u, projects, "the projects are "+want, func(all []live.Project) bool { return fmt.Sprint(all) == want })
	}
	listed("[]")
	receive(u, snapshots, "there is nothing yet", func(s live.Snapshot) bool { return s.Source == nil && !s.View.Running() && s.Err == nil })

	u.IDE("task", "create", "First")
	receive(u, snapshots, "there is a task", func(s live.Snapshot) bool { return len(s.Board.Tasks) == 1 && s.View.Tasks.Counts["todo"] == 1 })
	u.launchTeam("name: shop\n" + orchestratorOn + oneRow(teammate("A")))
	listed("[{" + u.Dir + " shop true}]")
	receive(u, snapshots, "the task was dispatched", func(s live.Snapshot) bool {
		return s.View.Driver != 0 && s.Board.Tasks[0].Assignee == "A" && slices.ContainsFunc(s.Events, func(e journal.Event) bool { return e.Type == journal.Dispatch })
	})

	u.awaitHeard("A", "Task 001") // the event comes before the prompt
	pane := u.Pane("A").ID
	u.IDE("daemon", "restart")
	u.typeLine(pane, "be blocked")
	receive(u, snapshots, "A is blocked", agentIs(observe.Blocked))

	u.IDE("daemon", "stop")
	u.typeLine(pane, "go on")
	idle := receive(u, snapshots, "A is idle with no daemon", agentIs(observe.Idle))
	u.Tmux("send-keys", "-t", pane, "draft")
	u.IDE("task", "create", "Second")
	later := receive(u, snapshots, "there are two tasks and a draft", func(s live.Snapshot) bool { return len(s.Board.Tasks) == 2 && s.View.Agents[0].Draft })
	equal(u, "the driver", later.View.Driver, 0)
	equal(u, "since when A is idle", later.View.Agents[0].Since.Equal(idle.View.Agents[0].Since), true)

	u.IDE("stop")
	listed("[{" + u.Dir + " shop false}]")
	receive(u, snapshots, "it has stopped", func(s live.Snapshot) bool { return !s.View.Running() })
	u.IDE("--detach")
	listed("[{" + u.Dir + " shop true}]")
	receive(u, snapshots, "it is watched again", func(s live.Snapshot) bool { return s.View.Driver != 0 })

	u.Write("ide.yml", "name: store\n"+oneRow(teammate("A")))
	listed("[{" + u.Dir + " store true}]")
	u.Write("ide.yml", "rows: [")
	receive(u, snapshots, "ide.yml is broken", func(s live.Snapshot) bool { return s.Config() == nil && s.View.Problems.Err() != nil })
	u.must(os.RemoveAll(u.Path(".tasks")))
	receive(u, snapshots, "the tasks are gone", func(s live.Snapshot) bool { return len(s.Board.Tasks) == 0 })
}

func TestFeedIsSharedAndMissesNoEvent(t *testing.T) {
	u := newReader(t)
	u.IDE("task", "create", "First")
	var feed live.Feed
	ctx, leave := context.WithCancel(t.Context())
	first, second := feed.Follow(ctx, u.Dir), feed.Follow(t.Context(), u.Dir)
	equal(u, "both readers have one board", (<-first).Board == (<-second).Board, true)
	leave()
	for range first {
		t.Error("a snapshot came, though nothing changed")
	}

	events := make([]journal.Event, 500)
	for i := range events {
		events[i] = journal.Event{Seq: int64(i + 1), Type: journal.Notify, Timestamp: time.Now()}
	}
	u.must(journal.Of(u.Dir).Append(events))
	s := receive(u, second, "there are events", func(s live.Snapshot) bool { return len(s.Events) > 0 })
	for _, seq := range []int64{0, 7, 300, 499, 500} {
		after, err := s.EventsAfter(seq)
		u.must(err)
		equal(u, fmt.Sprint("the number of events after ", seq), len(after), 500-int(seq))
	}
}

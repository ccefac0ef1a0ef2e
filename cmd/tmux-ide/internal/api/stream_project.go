package api

import (
	"bytes"
	"cmp"
	"context"
	"sync"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

// snapshot opens a project's stream.
type snapshot struct {
	Project    overview             `json:"project"`
	Mission    *schema.Mission      `json:"mission"`
	Milestones []*progress.Stage    `json:"milestones"`
	Assertions []*progress.Standing `json:"assertions"`
	Goals      []*schema.Goal       `json:"goals"`
	Tasks      []*schema.Task       `json:"tasks"`
	Holds      []*hold              `json:"holds"`
	Skills     []schema.SkillEntry  `json:"skills"`
	Agents     []agent              `json:"agents"`
	Panes      []pane               `json:"panes"`
	Plan       pendingPlan          `json:"plan"`
	Events     []journal.Event      `json:"events"`
}

// change tells of one record, and has it as it now is unless it was deleted.
type change struct {
	ID        string          `json:"id"`
	Op        string          `json:"op"`
	Task      *schema.Task    `json:"task,omitempty"`
	Goal      *schema.Goal    `json:"goal,omitempty"`
	Milestone *progress.Stage `json:"milestone,omitempty"`
	Hold      *hold           `json:"hold,omitempty"`
}

type missionChange struct {
	Mission *schema.Mission `json:"mission"`
}

type validationChange struct {
	Assertions []*progress.Standing `json:"assertions"`
}

// hold is why nothing is done with a task, which its own file cannot tell.
type hold struct {
	ID     string          `json:"id"`
	Kind   schema.HoldKind `json:"kind"`
	Reason string          `json:"reason"`
}

func holdsOf(board *schema.Board) []*hold {
	holds := []*hold{}
	for id, held := range board.Held {
		holds = append(holds, &hold{id, held.Kind, held.Reason})
	}
	return holds
}

type agentChange struct {
	PaneID string `json:"paneId"`
	Status string `json:"status"` // its state, or gone
}

// sessionChange has all of a project that is neither in its files nor in its journal.
type sessionChange struct {
	Project overview    `json:"project"`
	Panes   []pane      `json:"panes"`
	Plan    pendingPlan `json:"plan"`
}

// diff calls changed for each record that is new or differs, with "create" or "update", and
// then for each id that is gone, with "delete" and the zero record.
func diff[T any](was, now []T, id func(T) string, same func(a, b T) bool, changed func(id, op string, record T)) {
	old := make(map[string]T, len(was))
	for _, record := range was {
		old[id(record)] = record
	}
	for _, record := range now {
		if before, ok := old[id(record)]; !ok {
			changed(id(record), "create", record)
		} else if !same(before, record) {
			changed(id(record), "update", record)
		}
		delete(old, id(record))
	}
	var none T
	for _, record := range was {
		if _, gone := old[id(record)]; gone {
			changed(id(record), "delete", none)
		}
	}
}

// samePointer suits what the store has read: a file that has not changed is not parsed again.
func samePointer[T any](a, b *T) bool { return a == b }

func sameJSON[T any](a, b T) bool { return bytes.Equal(newEvent("", a).data, newEvent("", b).data) }

func taskID(t *schema.Task) string { return t.ID }

// moment is a live.Snapshot with what the stream derives from it.
type moment struct {
	live.Snapshot
	files
	session sessionChange
}

func (m moment) mark() int64 {
	if len(m.Events) == 0 {
		return 0
	}
	return m.Events[len(m.Events)-1].Seq
}

// nextView is that of the snapshot after m, as it is told.
func (m moment) nextView(seen live.Snapshot) *reconcile.View {
	view := *troubled(seen.View, seen.Err)
	if m.session.Project.Adopted && !view.Running() {
		view.Session = m.View.Session // which nothing records once it is gone
	}
	return &view
}

func (s *Server) produceProject(ctx context.Context, h *hub, project *store.Store) {
	var was moment
	for seen := range s.feed.Follow(ctx, project.Root()) {
		seen.View = was.nextView(seen)
		now := moment{seen, was.files, sessionChange{overviewOf(seen.View, seen.Board, time.Time{}), panesOf(seen.View), planOf(seen.View)}}
		if seen.Board != was.Board || seen.Source != was.Source {
			now.files = filesOf(project, seen.Board, seen.Config())
		}
		var events []event
		if was.View != nil {
			events = now.since(was)
		}
		whole := sync.OnceValue(now.whole)
		h.publish(events, now.mark(), func(resumed int64) []event {
			if resumed < 0 {
				return []event{whole()}
			}
			return append([]event{whole()}, now.appended(resumed)...)
		})
		was = now
	}
}

func (m moment) whole() event {
	return newEvent("snapshot", snapshot{
		m.session.Project, m.Board.Mission, m.Milestones(), orEmpty(m.Assertions), orEmpty(m.Board.Goals), orEmpty(m.Board.Tasks),
		holdsOf(m.Board), m.store.Library().Entries(), m.session.Project.Agents, m.session.Panes, m.session.Plan, orEmpty(m.Events),
	})
}

func (m moment) appended(after int64) (events []event) {
	entries, _ := m.EventsAfter(after) // a journal that cannot be read has none
	for _, entry := range entries {
		events = append(events, newEvent("event.appended", entry))
	}
	return events
}

// since tells what has changed.
func (m moment) since(was moment) (events []event) {
	if m.Progress != was.Progress {
		diff(was.Board.Tasks, m.Board.Tasks, taskID, samePointer, func(id, op string, t *schema.Task) {
			events = append(events, newEvent("task.changed", change{ID: id, Op: op, Task: t}))
		})
		diff(was.Board.Goals, m.Board.Goals, func(g *schema.Goal) string { return g.ID }, samePointer, func(id, op string, g *schema.Goal) {
			events = append(events, newEvent("goal.changed", change{ID: id, Op: op, Goal: g}))
		})
		diff(was.Milestones(), m.Milestones(), (*progress.Stage).Name, sameJSON, func(id, op string, stage *progress.Stage) {
			events = append(events, newEvent("milestone.changed", change{ID: id, Op: op, Milestone: stage}))
		})
		diff(holdsOf(was.Board), holdsOf(m.Board), func(h *hold) string { return h.ID }, sameJSON, func(id, op string, h *hold) {
			events = append(events, newEvent("hold.changed", change{ID: id, Op: op, Hold: h}))
		})
		if m.Board.Mission != was.Board.Mission {
			events = append(events, newEvent("mission.changed", missionChange{m.Board.Mission}))
		}
		if !sameJSON(was.Assertions, m.Assertions) {
			events = append(events, newEvent("validation.changed", validationChange{orEmpty(m.Assertions)}))
		}
	}
	diff(was.session.Project.Agents, m.session.Project.Agents, agent.key, agent.same, func(id, _ string, a agent) {
		events = append(events, newEvent("agent.changed", agentChange{id, a.status()}))
	})
	if !sameJSON(was.session, m.session) {
		events = append(events, newEvent("session.changed", m.session))
	}
	return append(events, m.appended(was.mark())...)
}

func (a agent) key() string { return cmp.Or(a.PaneID, a.ID) }

func (a agent) same(b agent) bool { return a.State == b.State && sameJSON(a.Task, b.Task) }

func (a agent) status() string {
	if a.State == "" {
		return "gone"
	}
	return string(a.State)
}

package api

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

type sessionRemoved struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// about says whose an event is. Two projects may have one name.
type about struct {
	Session   string `json:"session"`
	SessionID string `json:"sessionId"`
}

func (m moment) about() about { return about{m.View.Session, m.session.Project.ID} }

type taskUpdate struct {
	about
	TaskID   string          `json:"taskId"`
	Status   schema.Status   `json:"status"` // or deleted
	Title    string          `json:"title"`
	Assignee schema.Optional `json:"assignee"`
}

type agentStatus struct {
	about
	Agent  string  `json:"agent"`
	Busy   bool    `json:"busy"`
	State  string  `json:"state"`
	TaskID *string `json:"taskId"`
}

type sessionEvent struct {
	journal.Event
	about
}

type sessionPlan struct {
	about
	pendingPlan
}

// member is one project of the fleet's stream.
type member struct {
	moment
	stop context.CancelFunc
}

// produceFleet follows every project that is listed.
func (s *Server) produceFleet(ctx context.Context, h *hub) {
	members, seen, lists := map[string]*member{}, make(chan live.Snapshot), s.feed.Projects(ctx)
	for {
		var events []event
		select {
		case listed, open := <-lists:
			if !open {
				return
			}
			events = s.regroup(ctx, members, s.projects.with(listed), seen)
		case now := <-seen:
			if m := members[now.View.Root]; m != nil {
				events = m.see(now)
			}
		}
		var moments []moment
		for _, root := range slices.Sorted(maps.Keys(members)) {
			if m := members[root]; m.View != nil {
				moments = append(moments, m.moment)
			}
		}
		h.publish(events, 0, func(int64) []event { return fleetOpening(moments) })
	}
}

func (s *Server) regroup(ctx context.Context, members map[string]*member, listed []live.Project, seen chan<- live.Snapshot) (events []event) {
	for root, m := range members {
		if !slices.ContainsFunc(listed, func(p live.Project) bool { return p.Root == root }) {
			m.stop()
			delete(members, root)
			if m.View != nil { // or it was never told of
				events = append(events, newEvent("session_removed", sessionRemoved{idOf(root), m.session.Project.Name}))
			}
		}
	}
	for _, p := range listed {
		if members[p.Root] != nil {
			continue
		}
		ctx, stop := context.WithCancel(ctx)
		members[p.Root] = &member{stop: stop}
		go func() {
			for snapshot := range s.feed.Follow(ctx, p.Root) {
				select {
				case seen <- snapshot:
				case <-ctx.Done():
				}
			}
		}()
	}
	return events
}

func (m *member) see(seen live.Snapshot) (events []event) {
	was := m.moment
	seen.View = was.nextView(seen)
	m.moment = moment{Snapshot: seen, session: sessionChange{Project: overviewOf(seen.View, seen.Board, time.Time{}), Plan: planOf(seen.View)}}
	if was.View == nil {
		return m.introduce()
	}
	name := m.about()
	if seen.Board != was.Board {
		diff(was.Board.Tasks, seen.Board.Tasks, taskID, samePointer, func(id, _ string, t *schema.Task) {
			t = cmp.Or(t, &schema.Task{Status: "deleted"})
			events = append(events, newEvent("task_update", taskUpdate{name, id, t.Status, t.Title, schema.Optional(t.Assignee)}))
		})
	}
	diff(was.session.Project.Agents, m.session.Project.Agents, func(a agent) string { return a.Name }, agent.same, func(id, _ string, a agent) {
		events = append(events, newEvent("agent_status", agentStatus{name, id, a.IsBusy, a.status(), a.Task}))
	})
	if !sameJSON(was.session.Project, m.session.Project) {
		events = append(events, newEvent("session_update", m.session.Project))
	}
	if !sameJSON(was.session.Plan, m.session.Plan) {
		events = append(events, newEvent("orchestrator_state", sessionPlan{name, m.session.Plan}))
	}
	entries, _ := m.EventsAfter(was.mark()) // a journal that cannot be read has none
	return append(events, m.journalled(entries)...)
}

// introduce tells of a project that the client does not know, with its latest events.
func (m moment) introduce() []event {
	const history = 50
	events := []event{newEvent("session_added", m.session.Project), newEvent("orchestrator_state", sessionPlan{m.about(), m.session.Plan})}
	return append(events, m.journalled(m.Events[max(len(m.Events)-history, 0):])...)
}

func (m moment) journalled(entries []journal.Event) (events []event) {
	for _, entry := range entries {
		events = append(events, newEvent("orchestrator_event", sessionEvent{entry, m.about()}))
	}
	return events
}

// fleetOpening starts with reset, on which a client forgets the projects that it knew.
func fleetOpening(moments []moment) []event {
	events := []event{newEvent("reset", struct{}{})}
	for _, m := range moments {
		events = append(events, m.introduce()...)
	}
	return events
}

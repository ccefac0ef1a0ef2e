package live

import (
	"context"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"tmux-ide/reconcile"
)

// Waiting ranks the agents of all running projects that want a person, and have a pane here to go to.
func Waiting(ctx context.Context) ([]Agent, error) {
	projects, err := running(ctx)
	if err != nil {
		return nil, err
	}
	views := make([]*reconcile.View, len(projects))
	var group errgroup.Group
	for i, project := range projects {
		group.Go(func() (err error) {
			views[i], err = reconcile.Do(ctx, project.Root, reconcile.Request{Op: reconcile.OpFollow})
			return err
		})
	}
	err = group.Wait()
	// A project that does not answer must not hide those who wait in the others.
	agents := Rank(slices.DeleteFunc(views, func(v *reconcile.View) bool { return v == nil })...)
	if agents = slices.DeleteFunc(agents, func(a Agent) bool { return a.Need == NeedsNobody || a.Host != "" }); len(agents) > 0 {
		err = nil
	}
	return agents, err
}

// Round is a person's way through the agents that wait.
type Round struct {
	Pane    string   `json:"pane"` // the last that it led to
	Visited []string `json:"visited"`
}

// visit changes when the agent waits anew. Without a loop, nothing records when that was.
func (a Agent) visit() string {
	if !a.Timed {
		return a.PaneID
	}
	return a.PaneID + "@" + strconv.FormatInt(a.Since.UnixMilli(), 10)
}

// Next returns the index of the agent to go to from a pane: the first that has not been
// visited. The round starts again once all have, or if the person has gone elsewhere.
// There must be an agent.
func (r *Round) Next(waiting []Agent, from string) int {
	unvisited := func(a Agent) bool { return a.PaneID != from && !slices.Contains(r.Visited, a.visit()) }
	if from != r.Pane || !slices.ContainsFunc(waiting, unvisited) {
		r.Visited = nil
	}
	next := max(slices.IndexFunc(waiting, unvisited), 0)
	var visited []string
	for i, a := range waiting {
		if i == next || i == 0 && a.PaneID == from || slices.Contains(r.Visited, a.visit()) {
			visited = append(visited, a.visit())
		}
	}
	r.Pane, r.Visited = waiting[next].PaneID, visited
	return next
}

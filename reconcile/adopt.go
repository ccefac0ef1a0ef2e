package reconcile

import (
	"context"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/apply"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// adoptedConfig stands in for the ide.yml that an adopted session lacks. Only its defaults count.
const adoptedConfig = "rows: [{panes: [{}]}]"

// Adopt marks a session as one for the daemon to watch, and returns the root under which
// it counts as a project.
func Adopt(ctx context.Context, server tmux.Server, session *observe.Session) (root string, err error) {
	switch root = session.Record.Root; {
	case state.Adopted(root):
		return root, nil
	case root != "":
		return "", schema.Failf(schema.CodeConflict, "session %s is the project %s already", session.Name, root)
	}
	root = state.AdoptedRoot(server.Socket(), session.ID, session.Created.String())
	record := observe.SessionRecord{Root: root, Created: time.Now(), Name: session.Name}
	_, err = tmux.Do(ctx, server, tmux.Command{"set-option", "-t", session.ID, observe.OptionSession, observe.Encode(record)})
	return root, err
}

// checkAdopted refuses what would change a session that is not ours.
func (l *Loop) checkAdopted(op Op) error {
	switch adopted := state.Adopted(l.root); {
	case adopted && (op == OpStop || op == OpSpawn || op == OpRestartAgent):
		return schema.Failf(schema.CodeConflict, "%s is only adopted, so we start and end nothing in it; tmux-ide unadopt lets it go", l.session.Name)
	case !adopted && op == OpUnadopt:
		return schema.Failf(schema.CodeConflict, "%s was launched from an ide.yml; tmux-ide stop ends it", l.session.Name)
	}
	return nil
}

// unadopt leaves the next pass to find that the project has no session.
func (l *Loop) unadopt(ctx context.Context) (*View, error) {
	l.wake()
	return &View{Root: l.root, Session: l.session.Name}, apply.Release(ctx, l.runner(), l.session)
}

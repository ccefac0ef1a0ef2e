package reconcile

import (
	"context"
	"os"
	"path/filepath"

	"tmux-ide/observe"
	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// serveSpools carries out what agents in worktrees have asked from their sandboxes. Like a
// request on the socket, that is no part of a plan. It reports whether a file has changed.
func (l *Loop) serveSpools(ctx context.Context, o outlook) (changed bool) {
	asked := l.spooled.Swap(false)
	for pane := range o.observed.Session.Panes() {
		dir := pane.Run.Spool
		made, known := l.spools[dir]
		if dir == "" || !l.staying || known && made == pane.Run.Made && !asked {
			continue
		}
		// Only once, or it would come back under the hands of someone who is deleting the worktree.
		if !known || made != pane.Run.Made {
			_ = os.Mkdir(filepath.Join(dir, state.SpoolDir), 0o700) // it is mostly there
		}
		if l.watcher != nil {
			_ = l.watcher.Watch(filepath.Join(dir, state.SpoolDir)) // or else the resync finds them
		}
		for _, ticket := range spool.Take(dir, !known) {
			changed = l.serveTicket(ctx, o, pane, ticket) || changed
		}
		l.spools[dir] = pane.Run.Made
	}
	return changed
}

func (l *Loop) serveTicket(ctx context.Context, o outlook, pane *observe.Pane, ticket spool.Ticket) (changed bool) {
	by := schema.AgentRef{Name: plan.Name(pane), Host: o.observed.Host, ID: pane.Identity.UID, Incarnation: pane.Run.Incarnation}
	ticket.RedactReport(l.loadRedactor)
	ticket.RedactInstructions(l.loadRedactor, pane.IsAgent)
	var reply spool.Reply
	var err error
	switch op := ticket.Task; {
	case l.link.home != "" && ticket.Commit == nil && !ticket.Rebase:
		if op != nil {
			op.By = by
		} else if ticket.Mission != nil {
			ticket.Mission.By = by
		}
		go func() { ticket.Answer(l.link.home.Ask(context.WithoutCancel(ctx), ticket.Request)) }()
		return false
	case ticket.Reads(), op != nil && op.Kind.OfLoop():
		err = schema.Failf(schema.CodeUsage, "that is not for an agent to ask")
	case op != nil:
		op.By, op.Dispatched, op.Policy, op.Git = by, false, "", schema.GitWork{Worktree: pane.Run.Worktree}
		reply.Task, err = l.store.Apply(*op)
	case ticket.Mission != nil:
		ticket.Mission.By, ticket.Mission.From = by, ""
		reply.Mission, err = l.store.ApplyMission(*ticket.Mission)
	case ticket.Commit == nil && !ticket.Rebase:
		err = schema.Failf(schema.CodeUsage, "the request asks for nothing that this loop knows of")
	default:
		env, err := apply.Environment(ctx, l.runner(), l.root, l.sessionID)
		if err != nil {
			ticket.Answer(reply, err)
			return false
		}
		env = apply.RemoveCredentials(env, o.desired.Config) // git hooks may be an agent's code
		work := Workplace{Root: l.root, Worktree: pane.Run.Worktree, Caller: by, Board: o.desired.Board, Config: o.desired.Config, Env: env}
		go func() { ticket.Answer(work.Serve(ctx, ticket.Request)) }()
		return false
	}
	ticket.Answer(reply, err)
	return err == nil
}

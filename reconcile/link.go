package reconcile

import (
	"context"
	"os"

	"tmux-ide/observe"
	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// link is the loop's end of a fleet.
type link struct {
	*fleet.Link
	home   fleet.Home // empty unless the project is a worker
	worker string
	// digest is that of the settings that the Link was opened with, or that had this trouble.
	digest, trouble string
	answers         answers
}

// relink keeps the link as the approved ide.yml has it. Only a loop that stays has one.
func (l *Loop) relink(ctx context.Context, approvals plan.Approvals) {
	config, digest := l.config(), ""
	if f := config.Fleet; f != nil && l.staying && l.client != nil {
		if !approvals.Allows(f.Digest()) {
			return
		}
		digest = state.Digest(f.Digest(), config.Orchestrator.HeartbeatTimeout.Duration().String())
	}
	if digest == l.link.digest {
		return
	}
	if l.unlink(digest == ""); digest == "" {
		return
	}
	env, err := apply.Environment(ctx, l.client, l.root, l.sessionID)
	if err != nil {
		return // the next pass tries again
	}
	open := fleet.Control
	if l.link.home != "" {
		open = fleet.Work
	}
	settings, err := fleet.SettingsOf(l.root, config, env)
	if err == nil {
		l.link.Link, err = open(settings, l.wake)
	}
	if l.link.digest = digest; err != nil {
		l.link.trouble = err.Error()
	}
}

func (l *Loop) unlink(farewell bool) {
	if l.link.Link != nil {
		l.link.Close(farewell)
	}
	l.link.Link, l.link.digest, l.link.trouble = nil, "", ""
}

// observeFleet takes in what has come, which may change the board, and so goes before that is read.
func (l *Loop) observeFleet(ctx context.Context) fleet.State {
	if config := l.config(); config != nil && (config.Fleet != nil || l.link.digest != "") {
		l.relink(ctx, l.classify(l.session != nil, plan.Intent{}))
	}
	if l.link.Link == nil {
		return fleet.State{Worker: l.link.worker, Trouble: l.link.trouble}
	}
	// A worker's offer follows its petitions, so those that go with this one are in the inbox.
	seen := l.link.State()
	for _, d := range l.link.Take() {
		switch {
		case d.Order != nil && l.link.home != "":
			l.obey(*d.Order)
		case d.Petition != nil && d.Petition.To == seen.Term.ID && !seen.Deposed:
			d.Petition.Request.RedactReport(l.loadRedactor)
			l.grant(*d.Petition)
		}
		l.link.Acknowledge(d)
	}
	return seen
}

// tellFleet follows a pass.
func (l *Loop) tellFleet(o outlook) {
	if l.link.Link == nil {
		return
	}
	l.link.Post(o.Notices)
	if l.link.home == "" {
		l.link.Want(o.Lists)
		return
	}
	offer := fleet.Offer{Agents: o.Notices, Holding: o.Holding, Receipts: map[string]observe.Receipt{}}
	for _, m := range l.memory.Messages {
		if m.Key != "" {
			offer.Receipts[m.Key] = m.Receipt
		}
	}
	l.link.Offer(offer)
}

// claimFleet is part of a launch or a reconcile: it makes this machine the controller,
// unless another one is alive.
func (l *Loop) claimFleet(ctx context.Context, intent plan.Intent) error {
	config := l.config()
	if config == nil || config.Fleet == nil || l.link.home != "" || !intent.Explicit {
		return nil
	}
	env, floor := os.Environ(), int64(0)
	if l.link.Link != nil {
		seen := l.link.State()
		for _, w := range seen.Workers {
			if w.Follows.ID != seen.Term.ID && intent.Reset {
				floor = max(floor, w.Follows.Epoch)
			}
		}
		if !intent.Reset || !seen.Deposed && floor == 0 {
			return nil
		}
		return fleet.Lead(ctx, l.link.Settings, floor)
	}
	if l.staying {
		return nil // the link is about to be opened, or says why not
	}
	settings, err := fleet.SettingsOf(l.root, config, env)
	if err != nil {
		return err
	}
	return fleet.Lead(ctx, settings, 0)
}

// Join makes the project at root a worker, from its next launch on.
func Join(ctx context.Context, root, name string) (fleet.Member, error) {
	view, err := Do(ctx, root, Request{Op: OpLook, Intent: plan.Intent{Explicit: true}})
	if err != nil {
		return fleet.Member{}, err
	}
	config, member := store.Open(root).Config(), fleet.HomeOf(root).Member()
	switch {
	case config == nil || config.Fleet == nil:
		return member, schema.Failf(schema.CodeInvalidConfig, "ide.yml has no fleet to join; add fleet: {redis: $REDIS_URL}")
	case view.Running() && member.Name != "" && (name == "" || name == member.Name):
		return member, nil
	case view.Running():
		return member, schema.Failf(schema.CodeConflict, "%s is running here already, and not as that worker; run tmux-ide stop first", view.Session)
	}
	settings, err := fleet.SettingsOf(root, config, os.Environ())
	if err != nil {
		return member, err
	}
	return fleet.Join(ctx, settings, name)
}

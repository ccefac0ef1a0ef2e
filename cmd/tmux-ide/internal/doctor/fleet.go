package doctor

import (
	"context"
	"errors"
	"os"
	"slices"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// checkFleet is optional where Redis is only down, as local work goes on.
func (s *subject) checkFleet(ctx context.Context) []Check {
	if s.config == nil || s.config.Fleet == nil {
		return nil
	}
	const label = "Redis"
	if !s.mayReachRedis() {
		return []Check{fail(label, "not checked, as its address in ide.yml is not approved yet", "look at it, and then launch, join or reconcile").optional()}
	}
	var found string
	settings, err := fleet.SettingsOf(s.Root, s.config, live.Environment(ctx, s.Root))
	if err == nil {
		found, err = fleet.Probe(ctx, settings)
	}
	if failure, lasting := errors.AsType[*schema.Failure](err); lasting {
		return []Check{fail(label, failure.Message, "correct that, and launch again")}
	} else if err != nil {
		return []Check{fail(label, "it does not answer: "+err.Error(), "start it, or check the address in fleet.redis").optional()}
	}
	return []Check{pass(label, found)}
}

// mayReachRedis keeps the user's variables from going to a host that only git has named.
func (s *subject) mayReachRedis() bool {
	if os.Expand(s.config.Fleet.Redis, func(string) string { return "" }) == "" {
		return true // all of the address is the user's
	}
	view, err := s.view()
	return err == nil && !slices.ContainsFunc(view.Waiting, func(w plan.Wait) bool { return w.Subject == plan.SubjectFleet && w.Drift })
}

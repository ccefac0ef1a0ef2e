package doctor

import (
	"context"

	"tmux-ide/reconcile"
)

// checkOutlets is optional unless a test was asked for.
func (s *subject) checkOutlets(ctx context.Context) (checks []Check) {
	if s.config == nil {
		return nil
	}
	reports, err := reconcile.CheckOutlets(ctx, s.Root, s.Notify)
	if err != nil {
		return []Check{fail("notifications", "they could not be checked: "+err.Error(), "see to tmux first").needed(s.Notify)}
	}
	for _, r := range reports {
		check := pass(r.Name, r.Route)
		switch {
		case r.Route == "" && r.Optional:
			check.Detail = "not used: " + r.Trouble
		case r.Trouble != "":
			check = fail(r.Name, r.Trouble, r.Remedy)
		case s.Notify:
			check.Detail += "; it took a test event"
		}
		checks = append(checks, check.needed(s.Notify))
	}
	return checks
}

package plan

import (
	"fmt"
	"strings"

	"tmux-ide/reconcile/notify"
	"tmux-ide/schema"
)

// planOutlets lets events go only where the user has approved, and says which places fail.
func (p *planner) planOutlets() {
	for _, outlet := range p.Config.Notifications.Outlets {
		w, health := Wait{Subject: SubjectOutlet, Target: outlet.Name}, p.Observed.Outlets[outlet.Key]
		// A dry run does not count as approval here, or it would have nothing to show of a new one.
		if outlet.Format != schema.FormatDesktop && !p.Approvals.Allows(outlet.Digest()) {
			news := "it sends events to a new address"
			if names := outlet.Variables(); len(names) > 0 {
				news += ", and reads " + strings.Join(names, ", ")
			}
			if w = p.unapproved(SubjectOutlet, outlet.Name, news); p.previewsApproval() {
				w.Remedy = "check it in ide.yml; tmux-ide reconcile approves it"
			}
			p.wait(w)
			continue
		}
		p.Plan.Outlets = append(p.Plan.Outlets, outlet)
		switch {
		case health.Unusable != "":
			w.Reason, w.Remedy = health.Unusable, notify.Remedy(outlet, true)
		case health.Lost > 0:
			w.Reason, w.Remedy = fmt.Sprintf("%s; events lost: %d", health.Cause, health.Lost), notify.Remedy(outlet, false)
		case health.Failures > 1: // once is no news
			w.Reason, w.Remedy = fmt.Sprintf("%s, %d times in a row; it is being tried again", health.Cause, health.Failures), notify.Remedy(outlet, false)
		default:
			continue
		}
		p.wait(w)
	}
}

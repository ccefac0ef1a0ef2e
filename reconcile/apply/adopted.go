package apply

import (
	"context"
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/tmux"
)

// borrowed are the options that we change in an adopted window. tmux itself copies each
// aside and back, so that no quoting can alter a value.
var borrowed = []string{"pane-border-status", "pane-border-format"}

func aside(option string) string { return "@ide_was_" + option }

// optionOwn lists those of them that the window had set for itself.
const optionOwn = "@ide_was_set"

func (r *run) labelBorders(ctx context.Context, window string) error {
	set := func(args ...string) tmux.Command {
		return append(tmux.Command{"set-option", "-w", "-t", window}, args...)
	}
	listed, err := r.ask(ctx, tmux.Command{"show-options", "-w", "-t", window})
	if err != nil {
		return err
	}
	var line tmux.Line
	var own []string
	for _, option := range borrowed {
		line = append(line, set("-F", aside(option), "#{"+option+"}"))
		if slices.ContainsFunc(listed, func(l string) bool { return strings.HasPrefix(l, option+" ") }) {
			own = append(own, option)
		}
	}
	r.add(append(line,
		set(optionOwn, strings.Join(own, " ")),
		set(observe.OptionWindow, observe.Encode(observe.WindowRecord{Name: r.session.Record.Root})),
		set("-F", "pane-border-status", "#{?#{==:#{pane-border-status},off},top,#{pane-border-status}}"),
		set("pane-border-format", "#{?"+observe.OptionLabel+",#{?pane_active,#[bold],} #{"+observe.OptionLabel+"} #[default],#{E:"+aside("pane-border-format")+"}}"),
	)...)
	return nil
}

// Release puts back every option of an adopted session, also in windows that have left it.
func Release(ctx context.Context, runner tmux.Runner, session *observe.Session) error {
	panes, err := tmux.Do(ctx, runner, tmux.Command{"list-panes", "-a", "-F", "#{pane_id} #{window_id} #{" + observe.OptionWindow + "} #{" + optionOwn + "}"})
	if err != nil {
		return err
	}
	mark := observe.Encode(observe.WindowRecord{Name: session.Record.Root})
	var line tmux.Line
	restored := map[string]bool{}
	for _, listed := range panes {
		fields := strings.Fields(listed)
		if len(fields) < 3 || fields[2] != mark {
			continue
		}
		pane, window, own := fields[0], fields[1], fields[3:]
		if line = append(line, setOption(pane, observe.OptionLabel, ""), setOption(pane, observe.OptionDelivery, "")); restored[window] {
			continue
		}
		restored[window] = true
		unset := func(option string) tmux.Command { return tmux.Command{"set-option", "-wu", "-t", window, option} }
		for _, option := range borrowed {
			restore := unset(option)
			if slices.Contains(own, option) {
				restore = tmux.Command{"set-option", "-w", "-t", window, "-F", option, "#{" + aside(option) + "}"}
			}
			line = append(line, restore, unset(aside(option)))
		}
		line = append(line, unset(optionOwn), unset(observe.OptionWindow))
	}
	for _, option := range []string{observe.OptionPaused, observe.OptionWatched, observe.OptionSession} {
		line = append(line, tmux.Command{"set-option", "-u", "-t", session.ID, option})
	}
	_, err = tmux.Do(ctx, runner, line...)
	return err
}

package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

const envTeams = "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"

// optionUserStatus keeps the user's own status-right, which shows while we have nothing to say.
const optionUserStatus = "@ide_status_right"

// blankName starts the name of a session that is yet to be furnished. The real one comes
// later: versions differ on whether -s expands formats.
func blankName(root string) string { return "tmux-ide-" + state.Digest(root) + "-" }

// NewSession is the line with which a control client makes a blank session. It prints
// the session's id.
func NewSession(root string) tmux.Line {
	name := blankName(root) + newIncarnation()
	create := tmux.Command{"new-session", "-E", "-s", name, "-n", "new", "-c", tmux.Literal(root), "-P", "-F", "#{session_id}"}
	return tmux.Line{append(create, spareProgram...), keepUnattached(name)}
}

func keepUnattached(session string) tmux.Command {
	return tmux.Command{"set-option", "-t", session, "destroy-unattached", "off"}
}

// LeftBlank reports whether an interrupted launch of the project has left the session behind.
func LeftBlank(root string, s *observe.Session) bool {
	return strings.HasPrefix(s.Name, blankName(root)) && !s.Attached
}

// FurnishSession completes what NewSession made.
func FurnishSession(ctx context.Context, runner tmux.Runner, id string, a plan.CreateSession, env []string, ownServer bool) error {
	line, err := furnishSession(ctx, runner, id, a.Record, env, ownServer)
	if err == nil {
		_, err = tmux.Do(ctx, runner, slices.Concat(
			tmux.Line{{"set-option", "-t", id, "default-size", fmt.Sprintf("%dx%d", a.Width, a.Height)}},
			furnishWindow(id+":", observe.WindowRecord{Name: a.Window}, a.Record.Theme),
			line)...)
	}
	return err
}

// furnishSession returns the commands that make a session ours. It gets env, the
// environment of the shell that launches it, in place of that of whatever started
// the server, if that was something else.
func furnishSession(ctx context.Context, runner tmux.Runner, id string, record observe.SessionRecord, env []string, ownServer bool) (tmux.Line, error) {
	settings, err := runner.Run(ctx,
		tmux.Line{{"show-environment", "-g"}},
		tmux.Line{{"show-options", "-gv", "default-shell"}},
		tmux.Line{{"show-options", "-gv", "status-right"}})
	if err != nil {
		return nil, err
	}
	global, wanted := state.Variables(settings[0].Output), state.Variables(env)
	record.Shell = strings.Join(settings[1].Output, "")
	if record.Shell == global["SHELL"] || global["SHELL"] == "" { // so tmux.conf does not choose it
		record.Shell = cmp.Or(wanted["SHELL"], record.Shell)
	}

	set := func(option, value string) tmux.Command { return tmux.Command{"set-option", "-t", id, option, value} }
	line := tmux.Line{
		{"rename-session", "-t", id, "--", tmux.Literal(record.Name)},
		keepUnattached(id),
		set("mouse", "on"),
		set(optionUserStatus, strings.Join(settings[2].Output, " ")),
		set("status-left-length", "40"),
		set("status-right-length", "120"),
		set("status-right", "#{?"+observe.OptionNotice+",#[fg=black bg=yellow] #{"+observe.OptionNotice+"} #[default],#{T:"+optionUserStatus+"}}"),
	}
	wanted[state.EnvRoot], wanted[envPath] = record.Root, wanted["PATH"]
	inherited := revertDirenv(wanted)
	inherited[envPath] = inherited["PATH"]
	for name, value := range wanted {
		if inherited[name] != value {
			line = append(line, tmux.Command{"set-environment", "-h", "-t", id, "--", envLaunchPrefix + name, value})
		}
	}
	// A server that we started has direnv's changes in its global environment.
	globalIsCurrent := ownServer && wanted[envDirenvDiff] == ""
	return slices.Concat(line, environment(id, global, inherited, globalIsCurrent), configure(id, record)), nil
}

// ofTerminal holds the variables that tmux or the shell set for each pane.
var ofTerminal = []string{"TMUX", "TMUX_PANE", "TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLORTERM", "PWD", "OLDPWD", "SHLVL", "_"}

func environment(id string, global, wanted map[string]string, ownServer bool) tmux.Line {
	var line tmux.Line
	for name, value := range wanted {
		if have, set := global[name]; (!set || have != value && !ownServer) && !slices.Contains(ofTerminal, name) {
			line = append(line, tmux.Command{"set-environment", "-t", id, "--", name, value})
		}
	}
	for name := range global {
		if _, set := wanted[name]; !set && !ownServer && !slices.Contains(ofTerminal, name) && !strings.HasPrefix(name, "TMUX_PLUGIN") {
			line = append(line, tmux.Command{"set-environment", "-r", "-t", id, "--", name})
		}
	}
	return line
}

// configure sets the session's options that follow from ide.yml.
func configure(id string, record observe.SessionRecord) tmux.Line {
	team := tmux.Command{"set-environment", "-r", "-t", id, envTeams}
	if record.Team {
		team = tmux.Command{"set-environment", "-t", id, envTeams, "1"}
	}
	return tmux.Line{
		team,
		{"set-option", "-t", id, "status-style", fmt.Sprintf("bg=%s,fg=%s", record.Theme.Bg, record.Theme.Fg)},
		{"set-option", "-t", id, observe.OptionSession, observe.Encode(record)},
	}
}

func windowTheme(target string, theme schema.Theme) tmux.Line {
	set := func(option, value string) tmux.Command {
		return tmux.Command{"set-option", "-w", "-t", target, option, value}
	}
	label := "#{?" + observe.OptionLabel + ",#{" + observe.OptionLabel + "},#{pane_current_command}}"
	return tmux.Line{
		set("pane-border-status", "top"),
		set("pane-border-format", fmt.Sprintf("#{?pane_active,#[bold],#[fg=%s]} %s #[default]", tmux.Drawn(theme.Fg), label)),
		set("pane-border-style", "fg="+theme.Border),
		set("pane-active-border-style", "fg="+theme.Accent),
		set("window-status-current-style", "bold,fg="+theme.Accent),
	}
}

func (r *run) updateSession(record observe.SessionRecord) {
	var line tmux.Line
	if record.Name != r.session.Record.Name {
		line = append(line, tmux.Command{"rename-session", "-t", r.session.ID, "--", tmux.Literal(record.Name)})
	}
	for name, w := range r.model.windows {
		ours := w.id != name || slices.ContainsFunc(r.session.Windows, func(live *observe.Window) bool { return live.ID == w.id && live.Record.Name != "" })
		if ours {
			line = append(line, windowTheme(w.id, record.Theme)...)
		}
	}
	r.session.Record = record
	r.add(append(line, configure(r.session.ID, record)...)...)
}

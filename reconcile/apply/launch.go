package apply

import (
	"cmp"
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// A command reaches its shell in a variable and is evaluated there, after the rc files and the
// prompt hooks: nothing is typed, nothing needs quoting, and aliases work. These variables are
// for the scripts in shell/.
const (
	envCommand  = "TMUX_IDE_COMMAND"
	envHistory  = "TMUX_IDE_HISTORY" // the history entry for the command
	envDir      = "TMUX_IDE_DIR"
	envMode     = "TMUX_IDE_MODE"  // a runMode
	envStdin    = "TMUX_IDE_STDIN" // the file for its standard input; empty for the terminal
	envExit     = "TMUX_IDE_EXIT"  // the file for its exit status
	envKind     = "TMUX_IDE_KIND"  // of agent
	envShell    = "TMUX_IDE_SHELL"
	envTools    = "TMUX_IDE_TOOLS"
	envInput    = "TMUX_IDE_PROMPT_FILE" // of an exec agent
	envPath     = "TMUX_IDE_PATH"        // that of the shell that launched the session
	envDeclared = "TMUX_IDE_DECLARED"    // the names of the declared variables, separated by spaces
	envPrefix   = "TMUX_IDE_ENV_"        // holds a declared variable, which an rc file may overwrite
	envWithheld = "TMUX_IDE_WITHHELD"    // the names of the variables to unset, separated by spaces
	envZdotdir  = "TMUX_IDE_ZDOTDIR"     // the user's own ZDOTDIR
)

// runMode is how the pane's shell runs the command.
type runMode string

const (
	runDirect   runMode = "direct"
	runSubshell runMode = "subshell" // the command may end its shell, or has its input redirected
	runForeign  runMode = "foreign"  // the user's shell has another syntax, so sh runs it with -c
)

// launch returns the arguments with which split-window or respawn-pane start a
// process, and the record of that start.
func (r *run) launch(l plan.Launch) (observe.Start, []string) {
	start := l.Start
	start.Incarnation, start.At, start.Shell = cmp.Or(start.Incarnation, newIncarnation()), time.Now(), r.session.Record.Shell
	env := map[string]string{}
	declared := r.resolveDeclared(l.Env, env)
	withheld := r.listWithheld(l)
	for _, name := range withheld {
		_, inherited := r.sessionEnvironment().pane[name]
		if inherited {
			env[name] = "" // tmux cannot remove a variable for one pane, so the scripts do that
		}
	}
	env[state.EnvAgent] = l.Identity.Name
	env[state.EnvAgentID] = l.Identity.UID
	env[state.EnvIncarnation] = start.Incarnation
	if start.Worktree != "" {
		_ = os.MkdirAll(l.Dir, 0o777) // git has no empty folders, and tmux would start elsewhere
		env[state.EnvWorktree] = start.Worktree
	}
	if start.Spool != "" {
		env[state.EnvSpool] = start.Spool
	}
	if l.Command == "" {
		return start, formatSpawnArguments(l.Dir, env, start.Shell, "-l")
	}

	for _, name := range declared {
		env[envPrefix+name] = l.Env[name]
	}
	shell, mode := chooseShell(start.Shell, l)
	env[envCommand] = l.Command
	env[envDir] = l.Dir
	env[envExit] = r.Runs.ExitFile(start.Incarnation)
	env[envShell] = start.Shell
	env[envTools] = string(r.Tools)
	setUnlessDefault(env, envHistory, strings.TrimSpace(l.Declared), l.Command)
	setUnlessDefault(env, envMode, string(mode), string(runDirect))
	setUnlessDefault(env, envKind, string(l.Identity.Agent), string(schema.AgentNone))
	setUnlessDefault(env, envDeclared, strings.Join(declared, " "), "")
	setUnlessDefault(env, envWithheld, strings.Join(withheld, " "), "")
	if start.Attempt != "" {
		env[envInput] = r.Runs.SentFile(start.Incarnation)
		env[envStdin] = env[envInput]
	}
	r.addHandoverHooks(env, filepath.Base(shell))
	_ = os.WriteFile(r.Runs.PendingFile(start.Incarnation), nil, 0o600) // only a handover needs it, and a lost one is reported
	if filepath.Base(shell) == "fish" {
		return start, formatSpawnArguments(l.Dir, env, shell, "-l", "-i", "-C", "source $"+envTools+"/run.fish")
	}
	return start, formatSpawnArguments(l.Dir, env, shell, "-l", "-i", "-c", `. "$`+envTools+`/run.sh"`)
}

func newIncarnation() string { return strings.ToLower(rand.Text()[:12]) }

// setUnlessDefault omits a variable for which the scripts assume defaultValue: each one costs tmux and the shell time.
func setUnlessDefault(env map[string]string, name, value, defaultValue string) {
	if value != defaultValue {
		env[name] = value
	}
}

func formatSpawnArguments(dir string, env map[string]string, command ...string) []string {
	args := []string{"-c", tmux.Literal(dir)}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		args = append(args, "-e", name+"="+env[name])
	}
	return slices.Concat(args, []string{"--"}, command)
}

// resolveDeclared copies a pane's declared variables to env, and returns the names of those that
// override the rc files. One that is declared as NAME: $NAME is inherited instead.
func (r *run) resolveDeclared(declared, env map[string]string) []string {
	var overriding []string
	for name, value := range declared {
		if value != "$"+name && value != "${"+name+"}" {
			env[name] = value
			overriding = append(overriding, name)
			continue
		}
		launchValue, isSet := r.sessionEnvironment().launch[name]
		if isSet {
			env[name] = launchValue
		}
	}
	slices.Sort(overriding)
	return overriding
}

// listWithheld returns the variables that the pane must not get: for an agent, the credentials that its env does not name.
func (r *run) listWithheld(l plan.Launch) []string {
	if l.Identity.Agent == schema.AgentNone {
		return nil
	}
	return listCredentials(r.Config, l.Env)
}

// bashHandoverHook expands to nothing once run.sh has unset envExit.
const bashHandoverHook = `${` + envExit + `:+. "$` + envTools + `/handover.bash"}`

// addHandoverHooks sets the variables through which bash, zsh and fish find the command, if an rc file
// of the pane's shell starts one of them, as `exec zsh` does. The scripts remove them before the command.
func (r *run) addHandoverHooks(env map[string]string, shellName string) {
	getInherited := func(name string) string { return cmp.Or(env[name], r.sessionEnvironment().pane[name]) }
	env["PROMPT_COMMAND"] = strings.TrimSpace(getInherited("PROMPT_COMMAND") + "\n" + bashHandoverHook)
	// The pane's own shell would consume its hook before it reads the rc files.
	if shellName != "zsh" {
		setUnlessDefault(env, envZdotdir, getInherited("ZDOTDIR"), "")
		env["ZDOTDIR"] = string(r.Tools) + "/zsh"
	}
	if shellName != "fish" {
		env["XDG_DATA_DIRS"] = string(r.Tools) + "/share:" + cmp.Or(getInherited("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")
	}
}

// endsShell matches a command that may take the shell with it.
var endsShell = regexp.MustCompile(`(^|[;&|(\s])(exec|exit)\b`)

// chooseShell returns the program that the pane starts for the user's shell, and how that runs the command.
func chooseShell(userShell string, l plan.Launch) (string, runMode) {
	switch {
	case slices.Contains([]string{"nu", "xonsh", "elvish", "pwsh", "csh", "tcsh"}, filepath.Base(userShell)):
		return "/bin/sh", runForeign
	case l.Start.Attempt != "" || endsShell.MatchString(l.Command):
		return userShell, runSubshell
	}
	return userShell, runDirect
}

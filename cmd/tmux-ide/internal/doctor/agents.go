package doctor

import (
	"cmp"
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"tmux-ide/schema"
)

// need is a program that agents are declared with.
type need struct {
	panes []string
	sure  bool // it is known where the shell will look
}

func (s *subject) checkAgents(ctx context.Context) (checks []Check) {
	needs := s.needs()
	if len(needs) == 0 {
		return []Check{installedAgents()}
	}
	for _, program := range slices.Sorted(maps.Keys(needs)) {
		label, n := "agent "+filepath.Base(program), needs[program]
		path, err := exec.LookPath(program)
		missing := program + " was not found, for " + strings.Join(n.panes, ", ")
		switch {
		case err == nil:
			checks = append(checks, pass(label, path))
		case shellFinds(ctx, program):
			checks = append(checks, pass(label, "not on PATH, but your shell's start-up files provide it"))
		case n.sure:
			checks = append(checks, fail(label, missing, "install it, or correct the pane's command"))
		default:
			checks = append(checks, fail(label, missing, "install it, unless the pane's command or env leads to it").optional())
		}
	}
	return checks
}

func (s *subject) needs() map[string]need {
	if s.config == nil {
		return nil
	}
	needs := map[string]need{}
	for _, pane := range s.source.Terminals {
		program, sure := pane.Program()
		if pane.Agent == schema.AgentNone || program == "" {
			continue
		}
		if strings.Contains(program, "/") {
			program = resolve(resolve(s.Root, pane.Dir), program)
		}
		n := needs[program]
		needs[program] = need{append(n.panes, cmp.Or(pane.Title, pane.ID, "an untitled pane")), n.sure || sure}
	}
	return needs
}

func resolve(dir, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		dir, _ = os.UserHomeDir() // without one, nothing is found there
		path = "." + path[1:]
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func installedAgents() Check {
	var known, found []string
	for _, kind := range schema.BuiltInProfiles {
		known = append(known, string(kind))
		if _, err := exec.LookPath(string(kind)); err == nil {
			found = append(found, string(kind))
		}
	}
	if found == nil {
		return fail("agents", "none of "+strings.Join(known, ", ")+" is on PATH", "install one, if you want agents in your panes").optional()
	}
	return pass("agents", strings.Join(found, ", ")).optional()
}

// shellFinds asks the shell as a pane starts it, which may have an alias or a longer PATH.
func shellFinds(ctx context.Context, program string) bool {
	const answer = "tmux-ide-found"
	if strings.Contains(program, "/") {
		return false
	}
	cmd := exec.CommandContext(ctx, os.Getenv("SHELL"), "-l", "-i", "-c", `type "$TMUX_IDE_PROGRAM" >/dev/null 2>&1 && echo `+answer)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "TMUX_IDE_PROGRAM="+program), time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // or it would take over the terminal
	out, _ := cmd.Output()                               // the answer is all that counts
	return strings.Contains(string(out), answer)
}

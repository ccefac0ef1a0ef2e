package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

type sessionStatus struct {
	OK
	Session string `json:"session"`
	Status  string `json:"status"`
}

type configFile struct {
	OK
	Config   *schema.Node       `json:"config" doc:"ide.yml as it is written, with secrets hidden"`
	Path     string             `json:"configPath"`
	Problems schema.Diagnostics `json:"problems"`
}

func (s *Server) lifecycleRoutes() {
	for _, verb := range []struct {
		name, summary, status string
		args                  []string
	}{
		{"launch", "Launch the session", "running", []string{"start", "--detach"}},
		{"restart", "Stop the session and launch it again", "running", []string{"restart", "--detach"}},
		{"stop", "End the session", "stopped", []string{"stop"}},
		{"pause", "Suspend the loop", "paused", []string{"pause"}},
		{"resume", "Continue the loop", "running", []string{"resume"}},
		{"reconcile", "Approve what git has changed, and converge", "running", []string{"reconcile"}},
	} {
		projectRoute(s, "POST /"+verb.name, verb.summary, func(ctx context.Context, p *project, _ *InProject) (sessionStatus, error) {
			if err := p.writable(); err != nil {
				return sessionStatus{}, err
			}
			defer s.projects.outdate()
			return sessionStatus{ok, live.Stopped(p.Root()).Name, verb.status}, runCommand(ctx, p, verb.args)
		})
	}
	projectRoute(s, "GET /config", "Show ide.yml", func(_ context.Context, p *project, _ *InProject) (configFile, error) { return configOf(p) })
	projectRoute(s, "POST /config", "Make one edit of ide.yml", func(_ context.Context, p *project, in *posted[store.ConfigOp]) (configFile, error) {
		if err := p.writable(); err != nil {
			return configFile{}, err
		}
		if _, err := p.EditConfig(in.Body); err != nil {
			return configFile{}, err
		}
		return configOf(p)
	})
}

// runCommand has the command line do what involves more than the loop: the before command,
// and starting or replacing the daemon. It runs to its end even if the client leaves.
func runCommand(ctx context.Context, p *project, args []string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	var said bytes.Buffer
	ctx = context.WithoutCancel(ctx)
	cmd := exec.CommandContext(ctx, program, append(slices.Clone(args), "--json", "--", p.Root())...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = live.Environment(ctx, p.Root()), &said, time.Second
	if err = cmd.Run(); cmd.ProcessState != nil && cmd.ProcessState.Success() {
		return nil
	}
	var failure schema.Failure
	// The before command's own output may come first.
	if text := "\n" + said.String(); json.Unmarshal([]byte(text[max(strings.LastIndex(text, "\n{\n"), 0):]), &failure) == nil {
		return &failure
	}
	return fmt.Errorf("tmux-ide %s: %w", args[0], err)
}

func configOf(p *project) (configFile, error) {
	file, err := p.ReadConfig()
	if err != nil {
		return configFile{}, err
	}
	source := schema.ReadSource(file.Name, file.Data)
	if source.Root == nil {
		return configFile{}, &schema.Failure{Code: schema.CodeInvalidConfig, Message: file.Name + " cannot be read", Problems: source.Problems}
	}
	shown, _ := schema.HideSecrets(source.Root)
	return configFile{ok, shown, file.Path, orEmpty(source.Problems)}, nil
}

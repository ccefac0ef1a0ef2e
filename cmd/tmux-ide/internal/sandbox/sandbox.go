package sandbox

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-ide/tmux"
)

// Sandbox is one user's machine, with one project in it.
type Sandbox struct {
	T    testing.TB
	Base string // holds all the rest
	Home string
	Dir  string // the project, and the working folder of commands
	Env  []string
}

// New makes a sandbox, and has the test's end stop all that runs in it.
func New(t testing.TB) *Sandbox {
	t.Helper()
	base, err := os.MkdirTemp("/tmp", "ide") // t.TempDir is too long for a socket
	if err == nil {
		base, err = filepath.EvalSymlinks(base)
	}
	if err != nil {
		t.Fatal(err)
	}
	s := &Sandbox{T: t, Base: base, Home: filepath.Join(base, "home"), Dir: filepath.Join(base, "project")}
	s.Env = []string{
		"HOME=" + s.Home, "XDG_STATE_HOME=" + filepath.Join(base, "state"), "TMUX_TMPDIR=" + base,
		"PATH=" + binDir + ":" + os.Getenv("PATH"), "USER=ada", "LANG=C.UTF-8", "TERM=xterm-256color",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.org",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.org",
		"TMUX_IDE_NO_DESKTOP=1",    // on macOS, to have no DISPLAY is not enough
		"GORACE=atexit_sleep_ms=0", // or each command waits a second before it exits
	}
	if err := errors.Join(os.Mkdir(s.Home, 0o700), os.Mkdir(s.Dir, 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.close)
	s.UseShell(s.Shell())
	// Debian's login shell resets PATH, and one tmux cannot talk to the server of another.
	if program, err := exec.LookPath("tmux"); err == nil {
		s.Write(filepath.Join(s.Home, ".profile"), "PATH="+tmux.ShellWord(filepath.Dir(program))+":$PATH\n")
	}
	return s
}

// Shell names the one that the user has, unless a test chooses another.
func (s *Sandbox) Shell() string { return cmp.Or(os.Getenv("TMUX_IDE_TEST_SHELL"), "bash") }

// UseShell makes a shell the user's own.
func (s *Sandbox) UseShell(name string) {
	s.T.Helper()
	path, err := exec.LookPath(name)
	switch name {
	case "zsh": // or it opens a set-up menu
		s.Write(filepath.Join(s.Home, ".zshrc"), "")
	case "fish": // or it indexes the manual pages
		for _, dir := range []string{".local/share", ".cache"} {
			err = errors.Join(err, os.MkdirAll(filepath.Join(s.Home, dir, "fish/generated_completions"), 0o700))
		}
	}
	if err != nil {
		s.T.Fatal(err)
	}
	s.Setenv("SHELL", path)
}

func (s *Sandbox) close() {
	s.Dir = s.Base
	log := s.Try("tmux-ide", "daemon", "logs").Stdout
	if strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic:") {
		s.T.Error("the daemon broke down")
	}
	if s.T.Failed() {
		s.T.Logf("daemon log:\n%s", log)
	}
	s.Try("tmux-ide", "daemon", "stop")
	s.Try("tmux", "kill-server")
	// Shells write their history as they die.
	for range 50 {
		if os.RemoveAll(s.Base) == nil {
			return
		}
		time.Sleep(pollInterval)
	}
}

// Project returns the same machine with another project folder, which it creates.
func (s *Sandbox) Project(name string) *Sandbox {
	s.T.Helper()
	other := *s
	other.Dir, other.Env = filepath.Join(s.Base, name), slices.Clone(s.Env)
	if err := os.MkdirAll(other.Dir, 0o700); err != nil {
		s.T.Fatal(err)
	}
	return &other
}

// Setenv sets a variable for the commands that follow.
func (s *Sandbox) Setenv(name, value string) { s.Env = append(s.Env, name+"="+value) }

// Path resolves a name against the project; an absolute one stays as it is.
func (s *Sandbox) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Dir, name)
}

// Write saves a file, by rename as many editors do.
func (s *Sandbox) Write(name, content string) {
	s.T.Helper()
	path := s.Path(name)
	temp := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".saving")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(temp, []byte(content), 0o700), os.Rename(temp, path)); err != nil {
		s.T.Fatal(err)
	}
}

// Read returns a file's content, which is empty if there is no such file.
func (s *Sandbox) Read(name string) string {
	s.T.Helper()
	data, err := os.ReadFile(s.Path(name))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		s.T.Fatal(err)
	}
	return string(data)
}

// Command prepares a program to run in the sandbox.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	if program == "tmux-ide" {
		program = Program()
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.Dir, s.Env, 10*time.Second
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Try runs a program that may fail. One that hangs is killed.
func (s *Sandbox) Try(program string, args ...string) Result {
	s.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		s.T.Fatalf("%s: %v", program, err)
	}
	hung := time.AfterFunc(2*patience, func() { _ = cmd.Process.Kill() })
	defer hung.Stop()
	_ = cmd.Wait() // the status tells
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs a program that must succeed, and returns its output less the last newline.
func (s *Sandbox) Run(program string, args ...string) string {
	s.T.Helper()
	result := s.Try(program, args...)
	if result.Status != 0 {
		s.T.Fatalf("%s %q: status %d\n%s%s", program, args, result.Status, result.Stdout, result.Stderr)
	}
	return strings.TrimSuffix(result.Stdout, "\n")
}

// IDE runs tmux-ide.
func (s *Sandbox) IDE(args ...string) string {
	s.T.Helper()
	return s.Run("tmux-ide", args...)
}

// JSON runs tmux-ide with --json and decodes what it prints.
func JSON[T any](s *Sandbox, args ...string) T {
	s.T.Helper()
	var value T
	output := s.IDE(append(args, "--json")...)
	if err := json.Unmarshal([]byte(output), &value); err != nil {
		s.T.Fatalf("tmux-ide %q: %v\n%s", args, err, output)
	}
	return value
}

// Launch saves ide.yml and starts the project, detached.
func (s *Sandbox) Launch(config string) {
	s.T.Helper()
	s.Write("ide.yml", config)
	s.IDE("--detach")
}

const (
	pollInterval = 20 * time.Millisecond
	// patience is far more than anything takes, even on a loaded machine.
	patience = time.Minute
)

// Await waits until a condition holds, and otherwise fails the test with what
// there is to see.
func (s *Sandbox) Await(what string, holds func() bool) {
	s.T.Helper()
	deadline := time.Now().Add(patience)
	for pause := pollInterval; !holds(); pause = min(pause*5/4, 10*pollInterval) {
		if time.Now().After(deadline) {
			s.T.Fatalf("gave up waiting until %s\n%s", what, s.Dump())
		}
		time.Sleep(pause)
	}
}

// Dump describes the project for a failure message.
func (s *Sandbox) Dump() string {
	dump := s.Try("tmux-ide", "status").Stdout + s.Try("tmux-ide", "events", "-n", "30").Stdout
	for _, pane := range s.Panes() {
		dump += "--- " + pane.Name + " " + pane.ID + "\n" + strings.TrimSpace(s.Screen(pane.ID)) + "\n"
	}
	return dump
}

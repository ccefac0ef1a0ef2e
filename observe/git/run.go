package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// DefaultTimeout bounds a command whose Runner has no Timeout.
const DefaultTimeout = 10 * time.Minute

// Runner runs the git program in a folder.
type Runner struct {
	Dir   string
	Env   []string // this process's, if nil
	Input []byte
	// Ceiling, if set, is a folder that git does not go up into to find a repository.
	Ceiling string
	// Lock, if set, is a locked file that git inherits and that is free only once git has
	// ended. Such a git may be half-way through a checkout, so it gets cancelGrace to finish
	// after its context is cancelled.
	Lock *os.File
	// Timeout bounds each command. Zero means DefaultTimeout.
	Timeout time.Duration
	// Foreground keeps git in the caller's process group, where a signer can use the terminal
	// and Ctrl-C reaches a hook.
	Foreground bool
	// NoRecursion overrides the user's submodule.recurse setting.
	NoRecursion bool
}

// Error is a git command that failed.
type Error struct {
	Command string
	Status  int
	Output  string
}

func (e *Error) Error() string { return "git " + e.Command + ": " + e.Output }

// In returns the Runner for another folder.
func (r Runner) In(dir string) Runner {
	r.Dir = dir
	return r
}

// Run returns the standard output, less its final newline. After the Timeout, or once ctx is
// cancelled, it terminates git and every process that git has started.
func (r Runner) Run(ctx context.Context, args ...string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.Dir, r.buildEnvironment()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, 5*time.Second
	if r.Input != nil {
		cmd.Stdin = bytes.NewReader(r.Input)
	}
	name := findSubcommand(args)
	err := r.supervise(ctx, cmd, name)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		output := cmp.Or(strings.TrimSpace(stderr.String()+stdout.String()), exit.Error())
		err = &Error{Command: name, Status: exit.ExitCode(), Output: output}
	} else if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // a hook has left something running
	}
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// findSubcommand skips the global options in args, each of which is -c or contains "=".
func findSubcommand(args []string) string {
	return args[slices.IndexFunc(args, func(arg string) bool { return arg != "-c" && !strings.Contains(arg, "=") })]
}

func (r Runner) buildEnvironment() []string {
	env := slices.Clone(r.Env)
	if env == nil {
		env = os.Environ()
	}
	// We may have been started from another repository's hook.
	env = slices.DeleteFunc(env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"}, name)
	})
	env = append(env, "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true", "GIT_OPTIONAL_LOCKS=0")
	if r.Ceiling != "" {
		env = append(env, "GIT_CEILING_DIRECTORIES="+r.Ceiling)
	}
	if r.NoRecursion {
		env = appendConfig(env, "submodule.recurse", "false")
	}
	return env
}

// appendConfig adds a setting to those that env already passes through GIT_CONFIG_COUNT.
func appendConfig(env []string, key, value string) []string {
	count := 0
	for _, variable := range env {
		if text, ok := strings.CutPrefix(variable, "GIT_CONFIG_COUNT="); ok {
			count, _ = strconv.Atoi(text) // git reads an empty count as zero
		}
	}
	index := strconv.Itoa(count)
	return append(env, "GIT_CONFIG_KEY_"+index+"="+key, "GIT_CONFIG_VALUE_"+index+"="+value,
		"GIT_CONFIG_COUNT="+strconv.Itoa(count+1))
}

// List is Run for output in which each item ends with a NUL.
func (r Runner) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

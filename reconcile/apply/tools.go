package apply

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tmux-ide/observe/claude"
	"tmux-ide/schema/state"
)

// Tools is a folder of what panes need from us: a link to this program, the scripts
// around a command, and the plugin that attaches our hooks to Claude Code. None
// touches the user's settings.
type Tools string

// ToolsOf returns the folder for the project at root.
func ToolsOf(root string) Tools { return Tools(filepath.Join(state.Project(root), "tools")) }

// bin leads the PATH of every declared command, so that agents find tmux-ide
// whatever a login shell does to their PATH.
func (t Tools) bin() string { return filepath.Join(string(t), "bin") }

func (t Tools) program() string { return filepath.Join(t.bin(), "tmux-ide") }

// scripts holds the files around a pane's command. Running panes read end.sh and finish.sh when
// their command ends, so the arguments and variables of those must stay compatible across versions.
//
//go:embed all:shell
var scripts embed.FS

// Install brings the folder up to date.
func (t Tools) Install() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if target, _ := os.Readlink(t.program()); target != program {
		fresh := t.program() + ".new"
		_ = os.Remove(fresh) // left by a crash
		if err := errors.Join(os.MkdirAll(t.bin(), 0o700), os.Symlink(program, fresh), os.Rename(fresh, t.program())); err != nil {
			return err
		}
	}
	err = fs.WalkDir(scripts, "shell", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		script, _ := scripts.ReadFile(path) // it was just listed
		return t.write(strings.TrimPrefix(path, "shell/"), script)
	})
	return errors.Join(err, t.write(".claude-plugin/plugin.json", []byte(`{"name": "tmux-ide"}`)), t.write("hooks/hooks.json", hooksFile()))
}

func (t Tools) write(name string, data []byte) error {
	path := filepath.Join(string(t), name)
	if have, _ := os.ReadFile(path); string(have) == string(data) {
		return nil
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), state.WriteFile(path, data))
}

func hooksFile() []byte {
	type hook struct {
		Type    string `json:"type"`
		Command string `json:"command"`
	}
	type entry struct {
		Matcher string `json:"matcher,omitempty"`
		Hooks   []hook `json:"hooks"`
	}
	ours := []hook{{"command", `"${CLAUDE_PLUGIN_ROOT}/bin/tmux-ide" hook claude`}}
	events := map[string][]entry{claude.PreToolUse: {{"Bash", ours}}}
	for _, event := range []string{claude.SessionStart, claude.PromptSubmit, claude.Stop, claude.StopFailure} {
		events[event] = []entry{{Hooks: ours}}
	}
	data, _ := json.Marshal(map[string]map[string][]entry{"hooks": events}) // these types always marshal
	return data
}

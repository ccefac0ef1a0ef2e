package tui

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"mvdan.cc/sh/v3/syntax"

	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/tmux"
)

// jump takes the user to a pane or a session of a project.
func (m *model) jump(root, target string) {
	server, inside, own := tmux.NewServer(os.Environ()), os.Getenv("TMUX") != "", os.Getenv("TMUX_PANE")
	later(m, func() error {
		// Ids from another server would name some other pane on this one.
		if session, _, err := reconcile.FindSession(m.ctx, server, root); session == nil {
			return cmp.Or(err, errors.New("it is not running on this tmux server"))
		}
		if !inside {
			return nil
		}
		return tmux.Switch(m.ctx, server, own, target)
	}, func(err error) {
		switch m.report(err); {
		case err != nil:
		case !inside:
			m.handOver(exec.Command("tmux", "attach-session", "-t", target))
		case own == "": // in a popup, which would hide the pane
			m.do(tea.Quit)
		}
	})
}

// handOver gives the terminal to a program until that ends.
func (m *model) handOver(cmd *exec.Cmd) {
	m.do(tea.ExecProcess(cmd, func(err error) tea.Msg {
		return step(func() {
			if err != nil {
				m.refuse(fmt.Sprintf("%s: %v", cmd.Args[0], err))
			}
		})
	}))
}

func (m *model) editing(path string) binding {
	return binding{"e", "edit", "open it in $VISUAL or $EDITOR", func() {
		cmd := exec.Command("/bin/sh", "-c", `exec `+cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")+` "$1"`, "editor", path)
		m.handOver(cmd)
	}}
}

// sending types paths into the target's input, and leaves Enter to the user.
func (m *model) sending(paths ...string) binding {
	return binding{"s", "send path", "type its path into the target pane, as a draft", func() {
		later(m, func() func() {
			outcome, err := m.draft(paths)
			return func() {
				m.tell(outcome)
				m.report(err)
			}
		}, func(tell func()) { tell() })
	}}
}

func (m *model) draft(paths []string) (outcome string, err error) {
	view, err := reconcile.Do(m.ctx, m.Root, reconcile.Request{Op: reconcile.OpFollow})
	if err != nil {
		return "", err
	}
	target := m.Target
	if i := slices.IndexFunc(view.Panes, func(p reconcile.Pane) bool { return p.ID == os.Getenv("TMUX_PANE") }); i >= 0 {
		target = cmp.Or(target, view.Panes[i].Target)
	}
	if target == "" && view.Running() && len(view.Agents) == 0 {
		return "", errors.New("there is no agent to send it to; give this widget a target in ide.yml")
	}
	pane, err := view.Find(cmp.Or(target, reconcile.Lead))
	if err != nil {
		return "", err
	}
	dir, err := tmux.Do(m.ctx, view.Server(), tmux.Command{"display-message", "-p", "-t", pane.ID, "#{pane_current_path}"})
	if err != nil {
		return "", err
	}
	message := plan.Message{Key: rand.Text(), NoEnter: true}
	if message.Text, err = pathWords(strings.Join(dir, "\n"), paths); err != nil {
		return "", err
	}
	if view, err = reconcile.Do(m.ctx, m.Root, reconcile.Request{Op: reconcile.OpSend, Target: pane.ID, Message: message}); err != nil {
		return "", err
	}
	queued := slices.ContainsFunc(view.Messages, func(q reconcile.Message) bool { return q.Key == message.Key && q.Receipt == "" })
	switch {
	case queued:
		return "Queued until " + pane.Title + " is idle, with an empty input.", nil
	case view.AgentIn(pane) == nil && !slices.ContainsFunc(view.Actions, func(s plan.Step) bool { return s.Kind == plan.KindSend && s.Target == pane.ID }):
		return "", errors.New("could not type into " + pane.Title)
	}
	return "Typed into " + pane.Title + ".", nil
}

// pathWords writes paths as a shell in dir would read them.
func pathWords(dir string, paths []string) (text string, err error) {
	for _, path := range paths {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
			path = when(strings.HasPrefix(rel, "-"), "./") + rel
		}
		word, err := syntax.Quote(path, syntax.LangPOSIX)
		// A backslash means different things in the quotes of sh and of fish.
		if err != nil || strings.ContainsFunc(path, func(r rune) bool { return unicode.IsControl(r) || r == '\\' }) {
			return "", fmt.Errorf("%q has a character that cannot be typed safely", path)
		}
		text += word + " "
	}
	return text, nil
}

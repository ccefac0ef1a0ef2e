package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"tmux-ide/observe/claude"
)

// mimicDir holds the links through which the test binary runs as a mimic.
const mimicDir = "mimics"

func init() {
	if filepath.Base(filepath.Dir(os.Args[0])) == mimicDir {
		os.Exit(runMimic())
	}
}

// mimic has Claude Code's screen, hooks and ways with input, and notes all that it
// takes. These words in a prompt say how the turn goes:
//
//	[ask]     opens a permission dialog, which n closes
//	[work]    works, with a spinner, until Escape
//	[hang]    works with a still screen, until Escape
//	[limit]   meets a usage limit
//	[finish]  runs task done
//
// Its arguments are quirks:
//
//	deaf       shows nothing, and drops its input, for 3 s
//	late       takes 3 s over a prompt before it gives any sign
//	sluggish   stops reading for 3 s after each paste
//	forgetful  drops its first prompt without a sign
//	stubborn   ignores the first Enter after each paste
//	debounced  takes an Enter within 40 ms of a paste for a newline
//	hookless   calls no hooks
type mimic struct {
	mu           sync.Mutex // the spinner draws too
	conversation string
	turn         string // ask, work, hang or none
	history      string
	draft        []byte
	frame        int
	pastedAt     time.Time

	skipEnter, forgot bool
}

// taken is one thing that a mimic has taken.
type taken struct{ Kind, Text, Conversation string }

// The kinds of thing.
const (
	tookStart   = "start"
	tookPrompt  = "prompt"
	tookCommand = "command"
	tookAnswer  = "answer" // a byte, while a dialog was open
)

const quirkTime = 3 * time.Second

func quirk(name string) bool { return slices.Contains(os.Args[1:], name) }

func runMimic() int {
	m := &mimic{conversation: rand.Text()}
	if i := slices.Index(os.Args, "--resume"); i > 0 {
		m.conversation = os.Args[i+1]
	}
	saved, err := term.MakeRaw(0)
	if err != nil {
		return 1
	}
	defer func() { _ = term.Restore(0, saved) }()
	if quirk("deaf") {
		time.Sleep(quirkTime)
		drain := exec.Command("sh", "-c", "stty min 0 time 0; cat >/dev/null; stty min 1")
		drain.Stdin = os.Stdin
		_ = drain.Run()
	}
	fmt.Print("\x1b[?1049h\x1b[?2004h")
	defer fmt.Print("\x1b[?2004l\x1b[?1049l")
	m.note(tookStart, "")
	m.hook(claude.SessionStart)
	m.draw()
	go m.spin()
	for m.read() {
	}
	return 0
}

// readByte leaves the rest with the terminal, as a program that is busy does.
func readByte() byte {
	var b [1]byte
	if _, err := os.Stdin.Read(b[:]); err != nil {
		os.Exit(1)
	}
	return b[0]
}

// read takes one key or paste, and reports whether to go on.
func (m *mimic) read() bool {
	key := readByte()
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.turn == "ask":
		if m.note(tookAnswer, string(key)); key == 'n' {
			m.endTurn()
		}
	case key == '\x1b' && m.turn != "":
		m.endTurn()
	case key == '\x1b':
		m.readPaste()
		return true
	case key != '\r':
		m.draft = append(m.draft, key)
	case quirk("debounced") && time.Since(m.pastedAt) < 40*time.Millisecond:
		m.draft = append(m.draft, '\n')
	case m.skipEnter:
		m.skipEnter = false
	case bytes.HasSuffix(m.draft, []byte(`\`)):
		m.draft[len(m.draft)-1] = '\n'
	case string(m.draft) == "/exit":
		return false
	case len(m.draft) > 0:
		m.submit()
	}
	m.draw()
	return true
}

func (m *mimic) readPaste() {
	const start, end = "[200~", "\x1b[201~"
	var paste []byte
	for !bytes.HasSuffix(paste, []byte(end)) {
		paste = append(paste, readByte())
	}
	m.draft = append(m.draft, bytes.ReplaceAll(paste[len(start):len(paste)-len(end)], []byte("\r"), []byte("\n"))...)
	m.skipEnter, m.pastedAt = quirk("stubborn"), time.Now()
	if quirk("forgetful") && !m.forgot {
		m.draft, m.forgot = nil, true
	}
	if m.draw(); quirk("sluggish") {
		time.Sleep(quirkTime)
	}
}

var (
	turnWord = regexp.MustCompile(`\[(ask|work|hang)\]`)
	doneLine = regexp.MustCompile(`tmux-ide task done (\d+)`)
)

func (m *mimic) submit() {
	text := string(m.draft)
	if m.draft = nil; strings.IndexAny(text, "!/") == 0 {
		if m.note(tookCommand, strings.TrimSpace(text)); strings.TrimSpace(text) == "/clear" {
			m.conversation, m.history = rand.Text(), ""
			m.hook(claude.SessionStart)
		}
		return
	}
	if quirk("late") {
		time.Sleep(quirkTime)
	}
	m.history = "✻ Thinking…"
	m.draw()
	_ = os.WriteFile(m.transcript(), nil, 0o600) // a test that needs it will fail
	m.note(tookPrompt, strings.TrimSpace(text))
	m.hook(claude.PromptSubmit)
	m.history = "● Very well."
	if word := turnWord.FindStringSubmatch(text); word != nil {
		m.turn = word[1]
		return
	}
	if strings.Contains(text, "[limit]") {
		m.history = "  ⎿  You've hit your limit"
	}
	if done := doneLine.FindStringSubmatch(text); done != nil && strings.Contains(text, "[finish]") {
		_ = exec.Command("tmux-ide", "task", "done", done[1]).Run()
	}
	m.endTurn()
}

func (m *mimic) endTurn() {
	m.turn = ""
	m.draw()
	m.hook(claude.Stop)
}

func (m *mimic) spin() {
	for range time.Tick(200 * time.Millisecond) {
		if m.mu.Lock(); m.turn == "work" {
			m.frame++
			m.draw()
		}
		m.mu.Unlock()
	}
}

func (m *mimic) draw() {
	const home, saveCursor, restoreCursor = "\x1b[H\x1b[J", "\x1b7", "\x1b8"
	width, _, _ := term.GetSize(0)
	rule, input, footer := strings.Repeat("─", max(width-1, 1)), string(m.draft), "? for shortcuts"
	if len(input) > 200 || strings.Contains(input, "\n") {
		input = "[Pasted text #1 +9 lines]"
	}
	if m.turn != "" {
		footer = fmt.Sprintf("esc to interrupt (%d)", m.frame)
	}
	lines := []string{m.history, rule, "❯\u00a0" + input + saveCursor, rule, "  " + footer}
	if m.turn == "ask" {
		lines = []string{rule, " Do you want to proceed?", " " + saveCursor + "❯ 1. Yes", "   2. No", " Esc to cancel"}
	}
	fmt.Print(home + strings.Join(lines, "\r\n") + restoreCursor)
}

func (m *mimic) transcript() string { return filepath.Join(os.Getenv("HOME"), m.conversation+".jsonl") }

func (m *mimic) hook(event string) {
	if quirk("hookless") {
		return
	}
	input, _ := json.Marshal(claude.HookInput{Event: event, Session: m.conversation, Transcript: m.transcript()})
	hook := exec.Command("tmux-ide", "hook", "claude")
	hook.Stdin = bytes.NewReader(input)
	_ = hook.Run() // as Claude Code, it goes on regardless
}

func (m *mimic) note(kind, text string) {
	path := filepath.Join(os.Getenv("HOME"), "taken-"+os.Getenv("TMUX_IDE_AGENT"))
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_ = json.NewEncoder(file).Encode(taken{kind, text, m.conversation})
		_ = file.Close()
	}
}

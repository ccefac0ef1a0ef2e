package notify

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
)

// envNoDesktop is for a person who wants none, whatever a shared ide.yml says.
const envNoDesktop = "TMUX_IDE_NO_DESKTOP"

// ErrDeclined is no fault of an outlet.
var ErrDeclined = errors.New(envNoDesktop + " is set")

// notifier is a program that shows a notice.
type notifier struct {
	program   string
	arguments func(title, text string) []string
	seen      bool // someone is likely to see it
}

type desktop struct {
	notifier
	path string
	env  []string
}

// findDesktop takes a program alone for a desktop only if the user insists.
func findDesktop(env []string, getenv func(string) string, insist bool) (Route, error) {
	if getenv(envNoDesktop) != "" {
		return nil, ErrDeclined
	}
	local := getenv("SSH_CONNECTION") == ""
	notifiers := []notifier{
		{"notify-send", notifySend, getenv("DISPLAY")+getenv("WAYLAND_DISPLAY") != ""},
		{"osascript", osascript, local},
	}
	if getenv("WSL_DISTRO_NAME") != "" { // which may have a DISPLAY, but nothing there that shows notices
		notifiers = slices.Insert(notifiers, 0, notifier{"powershell.exe", toast, local})
	}
	missing := errors.New("there is no notify-send, osascript or, in WSL, powershell.exe on PATH")
	// An adopted session has no PATH of its own.
	dirs := filepath.SplitList(getenv("PATH") + ":" + os.Getenv("PATH"))
	for _, n := range notifiers {
		for _, dir := range dirs {
			if path, err := exec.LookPath(filepath.Join(dir, n.program)); err == nil && filepath.IsAbs(dir) {
				if n.seen || insist {
					return &desktop{n, path, env}, nil
				}
				missing = errors.New("the shell has no desktop")
			}
		}
	}
	return nil, missing
}

func (d *desktop) String() string { return "through " + d.path }

func (d *desktop) send(ctx context.Context, session string, events []journal.Event) error {
	const limit = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, d.path, d.arguments(prompt.Notice("tmux-ide: "+session), merge(events))...)
	cmd.Env, cmd.WaitDelay = d.env, time.Second
	switch output, err := cmd.CombinedOutput(); {
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not end within %v", d.program, limit)
	case err != nil:
		return errors.New(strings.TrimSuffix(fmt.Sprintf("%s failed (%v): %s", d.program, err, prompt.Notice(string(output))), ": "))
	}
	return nil
}

// merge makes one notice of a burst, with the agents that are blocked first.
func merge(events []journal.Event) string {
	const most = 4
	var lines []string
	for _, blocked := range []bool{true, false} {
		for _, event := range events {
			if (event.Type == journal.AgentBlocked) == blocked {
				lines = append(lines, prompt.Notice(event.Message))
			}
		}
	}
	if len(lines) > most {
		lines = append(lines[:most-1], fmt.Sprintf("and %d more; see tmux-ide events", len(lines)-most+1))
	}
	return strings.Join(lines, "\n")
}

// notifySend reads escapes in the text, and the desktop then reads markup.
func notifySend(title, text string) []string {
	return []string{"--app-name=tmux-ide", "--", title, escapeMarkup(strings.ReplaceAll(text, `\`, `\\`))}
}

// osascript takes the title first, which cannot pass for an option.
func osascript(title, text string) []string {
	return []string{"-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", title, text}
}

// toast passes text as base64, which neither Windows' command line nor PowerShell can misread.
// Windows shows a toast only for a program that it knows, so it comes from PowerShell.
func toast(title, text string) []string {
	const powerShell = `{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe`
	script := []string{
		"$ErrorActionPreference = 'Stop'",
		"$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
		"$xml = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02)",
	}
	for i, line := range []string{title, text} {
		script = append(script, fmt.Sprintf("$xml.GetElementsByTagName('text').Item(%d).InnerText = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('%s'))",
			i, base64.StdEncoding.EncodeToString([]byte(line))))
	}
	script = append(script, "$manager::CreateToastNotifier('"+powerShell+"').Show([Windows.UI.Notifications.ToastNotification]::new($xml))")
	return []string{"-NoProfile", "-NonInteractive", "-Command", strings.Join(script, "; ")}
}

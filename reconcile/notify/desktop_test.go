package notify

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

func TestDesktopGetsTextAsText(t *testing.T) {
	const text = `-u <b>"a" & 'b'</b> \n $(touch x)`
	for _, c := range []struct {
		name, program, env string
		insist             bool
		want               string // among its arguments; empty if there is no desktop
	}{
		{"X", "notify-send", "DISPLAY=:stand-in", false, "--\ntmux-ide: shop\n" + `-u &lt;b&gt;"a" &amp; 'b'&lt;/b&gt; \\n $(touch x)`},
		{"a server", "notify-send", "", false, ""},
		{"a server, on request", "notify-send", "", true, "tmux-ide: shop"},
		{"not for this person", "notify-send", "DISPLAY=:stand-in TMUX_IDE_NO_DESKTOP=1", true, ""},
		{"macOS", "osascript", "", false, "end run\ntmux-ide: shop\n" + text},
		{"macOS by ssh", "osascript", "SSH_CONNECTION=1", false, ""},
		{"WSL", "powershell.exe", "WSL_DISTRO_NAME=Debian DISPLAY=:stand-in", false, "'" + base64.StdEncoding.EncodeToString([]byte(text)) + "'"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("PATH", dir)
			if err := os.WriteFile(filepath.Join(dir, c.program), []byte("#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$0.got\"\n"), 0o700); err != nil {
				t.Fatal(err)
			}
			route, err := Resolve(schema.Outlet{Format: schema.FormatDesktop, Optional: !c.insist}, strings.Fields(c.env))
			if (err != nil) != (c.want == "") {
				t.Fatalf("got the route %v and the error %v", route, err)
			}
			if err == nil {
				err = route.send(t.Context(), "shop", []journal.Event{{Message: text}})
				if got, _ := os.ReadFile(filepath.Join(dir, c.program+".got")); err != nil || !strings.Contains(string(got), c.want) {
					t.Fatalf("got %v and:\n%s\nwant:\n%s", err, got, c.want)
				}
			}
		})
	}
}

func TestABurstIsOneNotice(t *testing.T) {
	events := []journal.Event{{Message: "a"}, {Message: "b\nb"}, {Message: "c"}, {Message: "d"}, {Type: journal.AgentBlocked, Message: "Ann needs you"}}
	if got, want := merge(events), "Ann needs you\na\nb b\nand 2 more; see tmux-ide events"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

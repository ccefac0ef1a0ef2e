package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tmux-ide/tmux"
)

// importLike has the real tool build a project, and expects the same windows of its import.
// The first few must agree cell for cell. In the rest a border may be one cell off, since
// tmux gives what an even split leaves over to the last pane, where we spread it.
func importLike(u user, tool, file string, exact int) {
	u.T.Helper()
	u.Write(u.home(".tmux.conf"), "set -g default-size 200x50\nset -g default-command 'exec cat'\n")
	if tool == "tmuxp" {
		u.Run("tmuxp", "load", "-d", u.Path(file))
	} else {
		// tmuxinator starts a server with no session, which may be exiting when its next command comes.
		u.Tmux("start-server", ";", "set-option", "-g", "exit-empty", "off")
		u.Tmux("set-hook", "-g", "after-new-session", "resize-window -x 200 -y 50") // tmux 3.2 would take no default-size for it
		u.Run("tmuxinator", "start", "--no-attach", "-p", file)
		u.Tmux("set-hook", "-gu", "after-new-session")
	}
	theirs := u.Tmux("list-sessions", "-F", "#{session_name}")
	want := shownWindows(u.Sandbox, theirs)
	u.Tmux("rename-session", "theirs")
	u.IDE("import", file, "--write", "--size", fmt.Sprintf("%dx%d", want[0].Size.Width, want[0].Size.Height))
	u.IDE("reconcile")
	resizeWindows(u.Sandbox, theirs, want)
	u.IDE("reconcile")

	inView := slices.IndexFunc(want, func(w shownWindow) bool { return w.InView })
	for i, got := range shownWindows(u.Sandbox, theirs) {
		off := 0
		alike := slices.EqualFunc(got.Cells, want[i].Cells, func(a, b tmux.Rect) bool {
			for _, d := range []int{a.X - b.X, a.Y - b.Y, a.X + a.Width - b.X - b.Width, a.Y + a.Height - b.Y - b.Height} {
				off = max(off, d, -d)
			}
			return off == 0 || off == 1 && i >= exact
		})
		if !alike || got.InView != want[i].InView || i <= inView && got.Active != want[i].Active {
			u.T.Errorf("window %d is\n%+v, and %s builds\n%+v\n%s", i, got, tool, want[i], u.Read("ide.yml"))
		}
	}
}

func blankPanes(count int) string { return "[" + strings.Repeat("null, ", count) + "]" }

func TestImportLikeTmuxinator(t *testing.T) {
	const custom = "{60x50,0,0,1,139x50,61,0[139x33,61,0,2,139x16,61,34{100x16,61,34,3,38x16,162,34,4}]}"
	layout, err := tmux.ParseLayout("0000,200x50,0,0" + custom)
	if err != nil {
		t.Fatal(err)
	}
	project := "name: shop\nstartup_window: w2\nstartup_pane: 1\nwindows:\n"
	for i, w := range []struct {
		layout string
		panes  int
	}{
		{layout.String(), 4}, {layout.String(), 3}, {"main-vertical", 2}, {"main-horizontal", 2},
		{"main-vertical", 4}, {"main-horizontal", 4}, {"even-horizontal", 3}, {"even-vertical", 5}, {"tiled", 8}, {"", 3},
	} {
		project += fmt.Sprintf("  - w%d: {layout: %s, panes: %s}\n", i, strings.Replace(quoted(w.layout), `""`, "null", 1), blankPanes(w.panes))
	}
	u := newUser(t)
	u.Write("shop.yml", project)
	importLike(u, "tmuxinator", "shop.yml", 4)
}

func TestImportLikeTmuxp(t *testing.T) {
	u := newUser(t)
	u.Write("shop.json", `{"session_name": "shop", "global_options": {"main-pane-width": 300}, "windows": [
		{"window_index": 7, "layout": "main-vertical", "panes": [null, null, null]},
		{"layout": "main-horizontal", "options": {"main-pane-height": "70%"}, "panes": [null, {"focus": true}, null]},
		{"layout": "main-vertical", "options": {"other-pane-width": 100}, "focus": true, "panes": [null, null]},
		{"panes": ["blank", "pane", null, null]}]}`)
	importLike(u, "tmuxp", "shop.json", 0)
}

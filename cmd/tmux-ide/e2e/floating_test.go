package e2e

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// listPaneGeometry returns the title and rectangle of each titled pane of a window, sorted.
func (u user) listPaneGeometry(window string) []string {
	var geometry []string
	for _, p := range u.Panes() {
		if p.Window == window && p.Name != "" {
			geometry = append(geometry, fmt.Sprintf("%s %dx%d+%d+%d", p.Name, p.Width, p.Height, p.Left, p.Top))
		}
	}
	slices.Sort(geometry)
	return geometry
}

// describePane returns all that must not change in a floating pane.
func (u user) describePane(id string) string {
	const format = "#{window_id} floating=#{pane_floating_flag} #{pane_width}x#{pane_height}+#{pane_left}+#{pane_top} " +
		"active=#{pane_active} pid=#{pane_pid} #{@ide_name}"
	return u.Tmux("display-message", "-p", "-t", id, format)
}

// listFloatingPaneCommands returns, by case, the commands that create a floating pane in this tmux version.
func listFloatingPaneCommands(t *testing.T) map[string][]string {
	commands := map[string][]string{}
	if sandbox.TmuxVersionAtLeast(t, "3.7") {
		commands["focused"] = []string{"new-pane"}
		commands["unfocused"] = []string{"new-pane", "-d"}
	}
	if sandbox.TmuxVersionAtLeast(t, "3.8") {
		commands["modal"] = []string{"new-pane", "-O"}
	}
	return commands
}

func TestReshapeLeavesFloatingPanes(t *testing.T) {
	t.Parallel()
	configs := []string{
		shells("A", "B", "C"),
		"rows:\n  - {size: 30, panes: [{title: C}, {title: D, size: 20}]}\n" +
			"  - panes: [{rows: [{panes: [{title: B}]}, {panes: [{title: E}, {title: F}]}]}, {title: A}]\n",
		"rows:\n  - panes: [{title: F}]\n  - {size: 70, panes: [{title: A}]}\n",
		shells("G"),
		shells("B", "G"),
	}
	commands := listFloatingPaneCommands(t)
	commands["none"] = nil
	for name, command := range commands {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.Launch(shells("A", "B"))
			var floatingID, before string
			if command != nil {
				floatingID = u.Tmux(append(command, "-t", "project:main", "-P", "-F", "#{pane_id}", "cat")...)
				before = u.describePane(floatingID)
			}
			// The same file in a session without floating panes gives the expected geometry.
			reference := user{sandbox.New(t)}
			reference.Launch(shells("A", "B"))
			for _, config := range configs {
				for _, side := range []user{u, reference} {
					side.Write("ide.yml", config)
					side.IDE("reconcile")
					side.awaitConverged()
				}
				equal(u, "geometry", u.listPaneGeometry("main"), reference.listPaneGeometry("main"))
				if floatingID != "" {
					equal(u, "floating pane", u.describePane(floatingID), before)
				}
				for _, pane := range u.status().Panes {
					equal(u, "status lists the floating pane", pane.ID == floatingID, false)
				}
			}
			equal(u, "windows", u.Tmux("list-windows", "-F", "#{window_name}"), reference.Tmux("list-windows", "-F", "#{window_name}"))
			ignoreFocus := strings.NewReplacer(", focus: true", "").Replace
			equal(u, "export", ignoreFocus(u.IDE("export")), ignoreFocus(reference.IDE("export")))
			u.IDE("stop")
		})
	}
}

func TestFloatingPanesOutliveTiledPanes(t *testing.T) {
	t.Parallel()
	for name, command := range listFloatingPaneCommands(t) {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.Launch(shells("A", "B", "C"))
			u.Write("ide.yml", shells("A", "B"))
			u.Await("C is parked", func() bool { return u.Pane("C").Window != "main" })
			parkedID := u.Tmux(append(command, "-t", u.Pane("C").ID, "-P", "-F", "#{pane_id}", "cat")...)
			mainID := u.Tmux(append(command, "-t", u.Pane("A").ID, "-P", "-F", "#{pane_id}", "cat")...)
			describe := func() string {
				return strings.NewReplacer("active=0", "", "active=1", "").Replace(u.describePane(parkedID) + "\n" + u.describePane(mainID))
			}
			before := describe()

			u.Write("ide.yml", shells("A"))
			u.Await("B is parked", func() bool { return u.Pane("B").Window != "main" })
			u.IDE("prune")
			killed := u.Pane("A")
			u.Tmux("kill-pane", "-t", killed.ID)
			u.Await("A is created again", func() bool { return u.Pane("A").ID != killed.ID })
			u.awaitConverged()
			equal(u, "floating panes", describe(), before)
			equal(u, "panes in status", len(u.status().Panes), 1)
		})
	}
}

func TestZoomSurvivesReshapeUnderFloatingPanes(t *testing.T) {
	t.Parallel()
	for name, command := range listFloatingPaneCommands(t) {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.Launch(shells("A", "B"))
			floatingID := u.Tmux(append(command, "-t", "project:main", "-P", "-F", "#{pane_id}", "cat")...)
			zoomedID := u.Pane("B").ID
			u.Tmux("resize-pane", "-Z", "-t", zoomedID)
			before := u.describePane(floatingID)
			u.Write("ide.yml", shells("B", "C", "A"))
			u.Pane("C")
			u.awaitConverged()
			equal(u, "zoom", u.Tmux("display-message", "-p", "-t", zoomedID, "#{pane_zoomed_flag}"), "1")
			equal(u, "floating pane", u.describePane(floatingID), before)
		})
	}
}

func TestDeclaredPaneMayFloat(t *testing.T) {
	t.Parallel()
	var commands [][]string
	if sandbox.TmuxVersionAtLeast(t, "3.8") {
		commands = append(commands, []string{"break-pane", "-W", "-s"})
	}
	for _, command := range commands {
		u := user{sandbox.New(t)}
		u.Launch(shells("A", "B"))
		id := u.Pane("B").ID
		u.Tmux(append(command, id)...)
		before := u.describePane(id)
		u.contains(before, "floating=1")
		for _, titles := range [][]string{{"A", "B", "C"}, {"A", "C"}, {"B", "A", "C"}} {
			u.Write("ide.yml", shells(titles...))
			u.IDE("reconcile")
			u.awaitConverged()
			equal(u, "floating pane", u.describePane(id), before)
			equal(u, "pane count", len(u.Panes()), 3)
		}
		equal(u, "waits", u.pass().Waiting, nil)
	}
}

func TestUnreadableLayoutAffectsOnlyItsWindow(t *testing.T) {
	u := newUser(t)
	config := func(extraPane string) string {
		return fmt.Sprintf("windows:\n  - {name: main, layout: tiled, panes: [{title: A}%s]}\n"+
			"  - {name: odd, layout: tiled, panes: [{title: X}%s]}\n", extraPane, strings.Replace(extraPane, "Main", "Odd", 1))
	}
	u.Launch(config(""))
	u.IDE("daemon", "stop")
	// With this tmux, an ordinary client prints an unknown layout form for the window named "odd".
	program, err := exec.LookPath("tmux")
	u.must(err)
	u.Write(u.home("bin/tmux"), fmt.Sprintf(`#!/bin/bash
known='#{window_layout}' unknown='#{?#{==:#{window_name},odd},V9,#{window_layout}}'
exec %q "${@//"$known"/$unknown}"
`, program))
	u.Setenv("PATH", u.home("bin")+":"+u.Run("sh", "-c", `echo "$PATH"`))
	u.contains(u.Try("tmux-ide", "export").Stderr, "unreadable tmux layout")

	u.Write("ide.yml", config(", {title: NewInMain}"))
	planned := u.IDE("reconcile", "--dry-run")
	u.contains(planned, "NewInMain", `unreadable tmux layout "V9"`)
	equal(u, "a pane is planned in the unreadable window", strings.Contains(planned, "NewInOdd"), false)
	u.IDE("stop")
}

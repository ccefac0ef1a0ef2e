package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-ide/observe"
)

// sessionFor is the session that an ide.yml gives, with its panes and windows
// numbered from 1. The panes of a window named "gone" are parked.
func sessionFor(t *testing.T, text string) *observe.Session {
	t.Helper()
	p, session, count := declaring(t, text), &observe.Session{}, 0
	p.nameNewPanes()
	for i, w := range p.windows {
		live := &observe.Window{ID: fmt.Sprint("@", i+1), Record: observe.WindowRecord{Name: w.name}}
		for _, l := range w.leaves {
			count++
			launch := p.launch(l, 0, false)
			pane := &observe.Pane{ID: fmt.Sprint("%", count), Window: live, Identity: launch.Identity, Run: observe.Run{Start: launch.Start}}
			if w.name == "gone" {
				pane.Parked, live.Record.Name = time.Unix(1, 0), "parked"
			}
			live.Panes, live.Record.Panes = append(live.Panes, pane), append(live.Record.Panes, l.uid)
		}
		session.Windows = append(session.Windows, live)
	}
	return session
}

func matching(t *testing.T, session *observe.Session, text string) *planner {
	t.Helper()
	p := declaring(t, text)
	p.Session = session
	p.matchPanes()
	p.matchWindows()
	return p
}

func oneRow(panes string) string { return "rows: [{panes: [" + panes + "]}]\n" }

func TestMatchPanes(t *testing.T) {
	tests := []struct{ name, before, parked, after, want string }{
		{"id before title", `{id: a, title: A}, {id: b, title: B}`, "", `{id: b, title: A}, {id: a, title: B}`, "%2 %1"},
		{"title before command", `{title: A, command: x}, {title: B, command: y}`, "", `{title: B, command: x}, {title: A, command: y}`, "%2 %1"},
		{"command before position", `{title: A, command: x}, {title: B, command: y}`, "", `{title: C, command: y}, {title: D, command: x}`, "%2 %1"},
		{"position last", `{title: A, command: x}`, "", `{title: B, command: y}`, "%1"},
		{"another id is another pane", `{id: a, title: A}`, "", `{id: b, title: A}`, "+b"},
		{"an id is added", `{title: A}, {title: B}`, "", `{id: b, title: B}, {title: A}`, "%2 %1"},
		{"dir tells equal commands apart", `{command: x, dir: a}, {command: x, dir: b}`, "", `{command: x, dir: b}, {command: x, dir: a}`, "%2 %1"},
		{"equal titles go by command", `{title: A, command: x}, {title: A, command: y}`, "", `{title: A, command: y}, {title: A, command: x}`, "%2 %1"},
		{"look-alikes keep their places", `{}, {}, {}`, "", `{}, {command: x}, {}`, "%1 %2 %3"},
		{"a new pane takes none from its right", `{title: A}`, "", `{title: New}, {title: A}`, "+new %1"},
		{"new panes get distinct names", `{title: A}`, "", `{title: A}, {title: a}, {title: "A!"}`, "%1 +a-2 +a-3"},
		{"a title with no ASCII", `{title: A}`, "", `{title: A}, {title: 日本}, {title: 中国}`, "%1 +日本 +中国"},
		{"more replicas", `{title: W, replicas: 2}`, "", `{title: W, replicas: 3}`, "%1 %2 +w-3"},
		{"replicas are added to an id", `{id: w, command: x}`, "", `{id: w, command: x, replicas: 2}`, "%1 +w-2"},
		{"replicas are taken from an id", `{id: w, command: x, replicas: 2}`, "", `{id: w, command: x}`, "%1"},
		{"the first replica is the old pane", `{title: A}, {title: W, command: x}`, "", `{title: W, command: x, replicas: 2}, {title: A}`, "%2 +w-2 %1"},
		{"an id that only looks like a replica", `{id: w, command: x}`, "", `{id: w-1, command: y}`, "+w-1"},
		{"a parked pane returns", `{title: A}`, `{title: B, command: x}`, `{title: A}, {title: B, command: x}`, "%1 %2"},
		{"a parked pane is not for a look-alike", `{title: A}`, `{title: B, command: x}`, `{title: A}, {title: C, command: x}`, "%1 +c"},
		{"a pane in place before a parked one", `{title: A}`, `{title: A}`, `{title: B, command: x}, {title: A}`, "+b %1"},
	}
	for _, test := range tests {
		before := oneRow(test.before)
		if test.parked != "" {
			before += "windows: [{name: gone, layout: tiled, panes: [" + test.parked + "]}]"
		}
		var got []string
		for _, l := range matching(t, sessionFor(t, before), oneRow(test.after)).leaves {
			got = append(got, l.ref())
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestMatchWindows(t *testing.T) {
	// Each word is a window, as name=id.
	config := func(windows string) string {
		text := "windows:\n"
		for window := range strings.FieldsSeq(windows) {
			name, id, _ := strings.Cut(window, "=")
			text += fmt.Sprintf("- {name: %s, layout: tiled, panes: [{id: %s}]}\n", name, id)
		}
		return text
	}
	tests := []struct{ name, before, after, want string }{
		{"reordered", "a=x b=y", "b=y a=x", "@2 @1"},
		{"renamed", "a=x b=y", "c=y d=x", "@2 @1"},
		{"name before panes", "a=x b=y", "a=y b=x", "@1 @2"},
		{"a pane leaves for a new window", "a=x", "b=x a=y", "+b @1"},
		{"nothing in common", "a=x", "b=y", "+b"},
		{"the parked window is not taken", "a=x gone=y", "a=x b=y", "@1 +b"},
	}
	for _, test := range tests {
		var got []string
		for _, w := range matching(t, sessionFor(t, config(test.before)), config(test.after)).windows {
			got = append(got, w.ref())
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestMatchGivesAKilledPaneItsUID(t *testing.T) {
	session := sessionFor(t, oneRow(`{title: A}, {title: First name}`))
	session.Windows[0].Panes = slices.Delete(session.Windows[0].Panes, 1, 2)
	if got := matching(t, session, oneRow(`{title: A}, {title: Second name}`)).leaves[1].uid; got != "first-name" {
		t.Errorf("got %q", got)
	}
}

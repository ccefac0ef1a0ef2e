package plan

import (
	"slices"
	"testing"
	"time"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

func TestResetLeavesFloatingPaneAndItsFocus(t *testing.T) {
	config, _ := schema.ParseConfig("ide.yml", []byte("rows: [{panes: [{title: A}, {title: B, focus: true}]}]"))
	desired := Desired{Root: "/project", Config: config, Board: &schema.Board{}}
	session := &observe.Session{Record: desired.record(time.Time{})}
	for _, name := range []string{"main", schema.ParkedWindow} {
		w := &observe.Window{ID: "@" + name, Active: name == "main", Record: observe.WindowRecord{Name: name}}
		w.Layout = &tmux.Cell{Rect: tmux.Rect{Width: 120, Height: 40}}
		w.FloatingPanes = []*observe.Pane{{ID: "%" + name, Window: w, Floating: true, Active: true}}
		session.Windows = append(session.Windows, w)
	}
	main := session.Windows[0]
	main.Panes = []*observe.Pane{{ID: "%0", Window: main, Spare: true}}

	observed := Observed{Session: session}
	var kinds []Kind
	for _, action := range Make(desired, observed, Intent{Explicit: true, Reset: true, Prune: true}, time.Now()).Actions {
		kinds = append(kinds, action.Summary().Kind)
	}
	if expected := []Kind{KindCreate, KindCreate, KindArrange}; !slices.Equal(kinds, expected) {
		t.Errorf("actions: got %v, expected %v", kinds, expected)
	}
}

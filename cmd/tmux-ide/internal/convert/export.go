package convert

import (
	"slices"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/edit"
)

const tooSmall = "a pane is smaller than tmux-ide makes them, so some borders will move"

// exporter holds one call of Export.
type exporter struct {
	*observe.Description
	Folders
	problems schema.Diagnostics

	source   *schema.Source // empty unless the session is a project's
	declared map[*observe.Pane]int
	written  map[*observe.Pane]*edit.Node // for each pane that has a map to itself, or is its first replica
	shown    map[string]*observe.Window   // by the name that is written
}

// Export writes a live session. For a project's session, declared is its valid
// ide.yml, which is changed only where the session differs from it.
func Export(session *observe.Description, declared []byte, folders Folders) (Result, error) {
	e := &exporter{Description: session, Folders: folders, written: map[*observe.Pane]*edit.Node{}, shown: map[string]*observe.Window{}}
	if declared == nil {
		e.source = &schema.Source{Root: edit.Map("name", label(session.Name)), Config: &schema.Config{}}
	} else {
		e.source = schema.ReadSource("ide.yml", declared)
		e.declared = plan.Declarations(plan.Desired{Root: e.Project, Home: e.Home, Config: e.source.Config}, session.Session)
	}
	windows := e.windows()
	if len(windows) == 0 {
		return Result{}, schema.Failf(schema.CodeNotFound, "%s has only parked panes and spawned agents", session.Name)
	}
	root := e.source.Root
	setWindows(root, e.withDormant(windows))
	e.warnOfAbsent()
	e.focus()
	nameAgents(root)
	if declared != nil {
		text, err := edit.Rewrite(declared, root)
		if err == nil {
			return e.result(text)
		}
		e.warn("ide.yml", "its comments and anchors are not kept, because "+err.Error(), "")
	}
	return e.result(edit.Render(root))
}

// result notes which live pane stands for each declaration in text.
func (e *exporter) result(text []byte) (Result, error) {
	result, err := checked(text, e.problems)
	if err != nil {
		return result, err
	}
	config, _ := schema.ParseConfig("", text)
	specs := plan.Desired{Root: e.Project, Home: e.Home, Config: config}.Specs()
	result.Live.Session = e.Key()
	for _, w := range config.Windows {
		live := e.shown[w.Name]
		if live == nil || len(live.Panes) != countTerminals(w.Rows) {
			continue
		}
		exported := observe.ExportedWindow{ID: live.ID, Name: w.Name, Specs: specs[w.Name]}
		for _, pane := range live.Panes {
			detail := e.Details[pane.ID]
			if commandLine(detail.Job) == "" {
				detail.Group = 0
			}
			exported.Panes = append(exported.Panes, observe.ExportedPane{ID: pane.ID, PID: pane.PID, Job: detail.Group, Started: detail.Started})
		}
		result.Live.Windows = append(result.Live.Windows, exported)
	}
	return result, nil
}

func (e *exporter) warn(where, message, hint string) {
	e.problems = append(e.problems, schema.Diagnostic{Severity: schema.Warning, File: where, Message: message, Hint: hint})
}

// windows writes the windows in their live order. The ones that ide.yml has named keep their names.
func (e *exporter) windows() (windows []*edit.Node) {
	var taken names
	for _, live := range e.Windows {
		if live.Record.Name != "" {
			taken.claim(live.Record.Name)
		}
	}
	for _, live := range e.Windows {
		name := live.Record.Name
		if name == "" {
			name = taken.windowName(live.Name, len(windows))
		}
		if n := e.window(live, name); n != nil {
			windows, e.shown[name] = append(windows, n), live
		}
	}
	return windows
}

// window returns nil for one that is not ide.yml's to declare.
func (e *exporter) window(live *observe.Window, name string) *edit.Node {
	n := e.declaredWindow(name)
	if len(live.FloatingPanes) > 0 {
		e.warn("window "+name, "its floating panes are left out", "")
	}
	layout := without(live.Layout, func(id string) bool {
		pane := paneOf(live, id)
		return pane == nil || pane.Spare || e.declared != nil && schema.Spawned(pane.Identity.ID)
	})
	switch {
	case name == schema.ParkedWindow:
		e.warn("window "+name, "it is left out, as its panes are no longer declared", "")
		return nil
	case live.LayoutError != "":
		e.warn("window "+name, "its live layout is left out: "+live.LayoutError, "")
		return n
	case len(live.Panes) == 0:
		return n
	case layout == nil || name == schema.AgentsWindow && n != nil && len(layout.Leaves()) < len(live.Panes):
		e.warn("window "+name, "its spawned agents are left out, as they belong to this machine", "")
		return n
	case n != nil && e.resize(n, live):
		return n
	case n == nil:
		n = edit.Map("name", name)
	default:
		e.warn("window "+name, "it is written anew, with a pane for each replica", "its comments, and its panes that are switched off, are not kept")
	}
	rows := plan.RowsOf(layout)
	if !plan.Measure(rows, layout) {
		e.warn("window "+name, tooSmall, "")
	}
	n.Remove("layout")
	n.Remove("panes")
	n.Put("rows", rowsNode(rows, func(p schema.Pane) *edit.Node {
		pane := paneOf(live, p.ID)
		e.written[pane] = e.pane(pane)
		return e.written[pane]
	}))
	return n
}

func paneOf(w *observe.Window, id string) *observe.Pane {
	if i := slices.IndexFunc(w.Panes, func(p *observe.Pane) bool { return p.ID == id }); i >= 0 {
		return w.Panes[i]
	}
	return nil
}

// withDormant puts back, in their places, the windows of ide.yml whose panes are all switched off.
func (e *exporter) withDormant(windows []*edit.Node) []*edit.Node {
	at := len(windows)
	for _, n := range slices.Backward(e.source.Root.List("windows")) {
		if i := slices.Index(windows, n); i >= 0 {
			at = i
		} else if !slices.ContainsFunc(e.source.Config.Windows, func(w schema.Window) bool { return w.Name == label(n.Text("name")) }) {
			windows = slices.Insert(windows, at, n)
		}
	}
	return windows
}

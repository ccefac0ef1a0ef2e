package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/observe/git"
)

// repository is what git says of the widget's folder, from when it is first asked for.
type repository struct {
	live.Folder
	followed, read bool
}

func (r *repository) follow(m *model) {
	if !r.followed {
		r.followed = true
		each(m, m.feed.Folder(m.ctx, m.Dir), func(folder live.Folder) { r.Folder, r.read = folder, true })
	}
}

// changesPage is what has not been committed, with the diff of the selected file.
type changesPage struct {
	m *model
	sheet
	repository
	diff diffView
}

func (p *changesPage) draw(width, height int) []draw.Line {
	switch p.follow(p.m); {
	case !p.read:
		return nil
	case p.Work == nil:
		why := short(p.m.Dir) + " is not in a git repository."
		if p.Err != nil {
			why = p.Err.Error()
		}
		p.set(&section{title: "Changes", empty: why})
		return p.render(width, height)
	}
	p.set(p.files())
	if p.diff.page = p; p.in == nil || height < 8 || !p.m.live() {
		return p.render(width, height)
	}
	if width >= 120 {
		list := max(width/4, 40)
		return draw.Beside(p.render(list, height), list, p.diff.draw(width-list-draw.Gap, height))
	}
	above := append(p.render(width, height/3), nil)
	return append(above, p.diff.draw(width, height-len(above))...)
}

func (p *changesPage) files() *section {
	m, work := p.m, p.Work
	columns := []draw.Column{{}, {}, {Right: true, Optional: true}}
	files := sectionOf("Changes", columns, work.Changes, func(c git.Change) string { return c.Path }, func(c git.Change) row {
		path := filepath.Join(m.Dir, c.Path)
		return row{
			[]draw.Line{changeMark(c), pathLine(c.Path, min(max(m.width/4, 40), m.width)-16, m.width >= 120), linesOf(work.Lines[c.Path])},
			[]binding{{"enter", "diff", "give the diff the whole pane", func() { m.open(&p.diff) }}, m.sending(path), m.editing(path)},
		}
	}).or("Nothing has changed since the last commit.")
	var total git.Lines
	for _, change := range work.Changes {
		total.Added, total.Removed = total.Added+work.Lines[change.Path].Added, total.Removed+work.Lines[change.Path].Removed
	}
	files.words = files.key
	files.note = draw.Join("  ", draw.Blue.Of(cmp.Or(work.Branch, fmt.Sprintf("%.8s", work.Head))), linesOf(total))
	return files
}

// pathLine dims the folder. If shorten is set, it drops the start of that to keep the name in sight.
func pathLine(path string, width int, shorten bool) draw.Line {
	dir, name := filepath.Split(path)
	for rest := dir; shorten && rest != "" && draw.Plain.Of(dir+name).Width() > width; {
		_, rest, _ = strings.Cut(rest, "/")
		dir = "…/" + rest
	}
	return draw.Join("", draw.Grey.Of(dir), draw.Plain.Of(name))
}

// changeMark has the letters of git status --short: what is staged, and then what is not.
func changeMark(c git.Change) draw.Line {
	code := strings.ReplaceAll(c.Code, ".", " ")
	switch {
	case c.Conflicted:
		return draw.Red.Bold().Of(code)
	case c.Untracked:
		return draw.Green.Of(code)
	}
	return draw.Join("", draw.Green.Of(code[:1]), draw.Amber.Of(code[1:]))
}

func linesOf(n git.Lines) draw.Line {
	return draw.Join(" ", draw.Green.Of(when(n.Added > 0, "+"+strconv.Itoa(n.Added))), draw.Red.Of(when(n.Removed > 0, "-"+strconv.Itoa(n.Removed))), draw.Grey.Of(when(n.Binary, "binary")))
}

func (p *changesPage) keys() []binding {
	d := &p.diff
	return p.bindings(p.m, slices.Concat([]binding{
		{"space pgdown", when(d.long && p.in != nil, "scroll"), "a page down in the diff", d.by(d.rows)}, {"b pgup", "", "a page up in it", d.by(-d.rows)},
		{"J wheeldown", "", "a few lines down in it; K up", d.by(3)}, {"K wheelup", "", "", d.by(-3)},
	}, d.panning())...)
}

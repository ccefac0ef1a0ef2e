package tui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/schema/state"
)

// selectionFile holds the path that one of a project's explorers last selected.
func selectionFile(root string) string { return filepath.Join(state.Project(root), "selection") }

func shareSelection(root, path string) error {
	if err := os.MkdirAll(state.Project(root), 0o700); err != nil {
		return err
	}
	return state.WriteFile(selectionFile(root), []byte(path))
}

// previewPage shows a file as it is now.
type previewPage struct {
	m     *model
	fixed string // the file, if it is not whichever the explorer has selected
	pager
	started bool
	leave   context.CancelFunc // the stream of the file
	file    live.File
	lines   []string
}

func (p *previewPage) view(path string) {
	if p.close(); path == "" {
		return
	}
	ctx, leave := context.WithCancel(p.m.ctx)
	p.leave = leave
	each(p.m, p.m.feed.File(ctx, path), func(file live.File) {
		if ctx.Err() != nil {
			return
		}
		if file.Path != p.file.Path {
			p.top, p.left = 0, 0
		}
		p.file, p.lines = file, textLines(file.Text)
		for _, entry := range file.Entries {
			p.lines = append(p.lines, entry.Name+when(entry.Folder, "/"))
		}
	})
}

// close implements closer.
func (p *previewPage) close() {
	if p.leave != nil {
		p.leave()
	}
}

func (p *previewPage) draw(width, height int) []draw.Line {
	if !p.started && p.fixed != "" {
		p.view(p.fixed)
	} else if !p.started {
		each(p.m, p.m.feed.File(p.m.ctx, selectionFile(p.m.Root)), func(selection live.File) { p.view(selection.Text) })
	}
	p.started = true
	file, remark := p.file, func(text string) []draw.Line { return draw.Hang(draw.Space(2), draw.Grey.Wrap(text, width-2)) }
	if file.Path == "" {
		return p.show("Preview", nil, remark(when(p.fixed == "", "Select a file in an explorer widget, and it is shown here.")), width, height)
	}
	title := short(file.Path)
	if rel, err := filepath.Rel(p.m.Root, file.Path); err == nil && filepath.IsLocal(rel) {
		title = rel
	}
	title = pathLine(title, width-24, true).Text()
	size := draw.Join(" · ", draw.Grey.Of(when(file.Size > 0, bytesOf(file.Size))), draw.Amber.Of(when(file.Size > live.MaxText && file.Text != "", cutOff)))
	if len(p.lines) == 0 {
		return p.show(title, size, remark("There is nothing to show: "+nothingIn(file)+"."), width, height)
	}
	gutter := len(strconv.Itoa(len(p.lines)))
	return p.page(title, size, len(p.lines), func(i int) draw.Line {
		switch text := p.lines[i]; {
		case file.Folder && strings.HasSuffix(text, "/"):
			return draw.Blue.Bold().Of("  " + text)
		case file.Folder:
			return draw.Plain.Of("  " + text)
		default:
			return draw.Join("", draw.Grey.Of(fmt.Sprintf("%*d  ", gutter, i+1)), draw.Plain.Of(p.code(text, width)))
		}
	}, width, height)
}

func (p *previewPage) keys() (keys []binding) {
	if path := p.file.Path; path != "" {
		keys = []binding{p.m.sending(path), p.m.editing(path)}
	}
	return slices.Concat(keys, p.scrolling(), p.panning())
}

const cutOff = "only the first MiB is shown"

func nothingIn(file live.File) string { return cmp.Or(file.Unshown, "it is empty") }

func textLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func bytesOf(n int64) string {
	if n < 1000 {
		return show.Count(int(n), "byte")
	}
	return strings.NewReplacer("k", " kB", "M", " MB", "B", " GB").Replace(show.Amount(n))
}

package tui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/observe/git"
)

// diffView is how the selected file differs from the last commit.
type diffView struct {
	page *changesPage
	pager
	path  string // that the pager is scrolled in
	lines fetched[version, []diffLine]
}

type version struct {
	work *git.Work
	path string
}

type diffLine struct {
	sign   byte // +, - or a space; @ starts a hunk, and 0 is a remark
	number int  // in the new file
	text   string
}

// maxDiff is the most changed lines that are shown of one file.
const maxDiff = 50_000

func (d *diffView) draw(width, height int) []draw.Line {
	p := d.page
	var change git.Change
	if p.Work != nil {
		if i := slices.IndexFunc(p.Work.Changes, func(c git.Change) bool { return c.Path == p.selected() }); i >= 0 {
			change = p.Work.Changes[i]
		}
	}
	if change.Path == "" {
		return d.show("Diff", nil, draw.Grey.Wrap("It no longer differs from the last commit.", width), width, height)
	}
	if d.path != change.Path {
		d.path, d.top, d.left = change.Path, 0, 0
	}
	work := p.Work
	d.lines.want(p.m, version{work, change.Path}, func() []diffLine { return p.m.diffOf(work, change) })
	lines := d.lines.value
	if d.lines.key.path != change.Path {
		lines = nil
	}
	gutter := 1
	for _, l := range lines {
		gutter = max(gutter, l.number)
	}
	gutter = len(strconv.Itoa(gutter))
	return d.pager.page(change.Path, linesOf(work.Lines[change.Path]), len(lines), func(i int) draw.Line {
		l := lines[i]
		number := draw.Grey.Of(fmt.Sprintf("%*s ", gutter, when(l.number > 0, strconv.Itoa(l.number))))
		switch l.sign {
		case '@':
			return draw.Join("", number, draw.Blue.Of(l.text))
		case 0:
			return draw.Join("", number, draw.Grey.Of(l.text))
		}
		return draw.Join("", number, map[byte]draw.Style{'+': draw.Green, '-': draw.Red}[l.sign].Of(string(l.sign)+" "+d.code(l.text, width)))
	}, width, height)
}

func (d *diffView) keys() []binding { return slices.Concat(d.scrolling(), d.panning()) }

func (m *model) diffOf(work *git.Work, change git.Change) (lines []diffLine) {
	remark := func(text string) []diffLine { return []diffLine{{text: text}} }
	if change.Untracked {
		file := live.ReadFile(filepath.Join(m.Dir, change.Path))
		if file.Text == "" {
			return remark("It is new, and " + nothingIn(file) + ".")
		}
		for i, text := range textLines(file.Text) {
			lines = append(lines, diffLine{'+', i + 1, text})
		}
		return append(lines, remark(cutOff)[:min(file.Size/(live.MaxText+1), 1)]...)
	}
	if n := work.Lines[change.Path]; n.Added+n.Removed > maxDiff {
		return remark("Too much has changed to show here.")
	}
	patch, err := git.Runner{Dir: m.Dir}.Diff(m.ctx, work, change.Path)
	if err != nil {
		return remark(err.Error())
	}
	return parseDiff(patch)
}

func parseDiff(patch string) (lines []diffLine) {
	next, inHunk := 0, false
	for _, text := range textLines(patch) {
		switch {
		case strings.HasPrefix(text, "@@"):
			_, after, _ := strings.Cut(text, "+")
			_, _ = fmt.Sscanf(after, "%d", &next) // git always gives it
			lines, inHunk = append(lines, diffLine{sign: '@', text: text}), true
		case !inHunk || text != "" && !strings.ContainsAny(text[:1], "+- "):
			lines = append(lines, diffLine{text: text})
		case strings.HasPrefix(text, "-"):
			lines = append(lines, diffLine{sign: '-', text: text[1:]})
		default:
			text += when(text == "", " ")
			lines, next = append(lines, diffLine{text[0], next, text[1:]}), next+1
		}
	}
	return lines
}

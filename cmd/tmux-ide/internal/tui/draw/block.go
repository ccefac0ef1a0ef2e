package draw

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tmux-ide/cmd/tmux-ide/internal/show"
)

// Wrap breaks text into lines of at most width, and keeps the breaks that it has.
func (s Style) Wrap(text string, width int) (lines []Line) {
	for line := range strings.SplitSeq(ansi.WrapWc(show.PlainLines(strings.TrimSpace(text)), max(width, 2), ""), "\n") {
		lines = append(lines, s.Of(line))
	}
	return lines
}

// Hang puts a label before the first of some lines, and indents the rest as far.
func Hang(label Line, lines []Line) []Line {
	hung := make([]Line, len(lines))
	for i, line := range lines {
		hung[i], label = slices.Concat(label, line), Space(label.Width())
	}
	return hung
}

// Pad cuts or fills a block to exactly this height.
func Pad(lines []Line, height int) []Line {
	padded := make([]Line, max(height, 0))
	copy(padded, lines)
	return padded
}

// Gap is the number of cells between blocks that are side by side.
const Gap = 2

// Beside puts right next to left, which is given this width.
func Beside(left []Line, width int, right []Line) []Line {
	lines := Pad(left, max(len(left), len(right)))
	for i, line := range right {
		lines[i] = slices.Concat(lines[i].Fit(width), Space(Gap), line)
	}
	return lines
}

// Heading is a title and a note, with a rule after them and anything more at its end.
func Heading(title string, note, end Line, width int) Line {
	start := Join("  ", Bold.Of(title), note)
	rule := Grey.Of(strings.Repeat("─", max(width-Join(" ", start, end).Width()-1, 0)))
	return Spread(Join(" ", start, rule), end, width)
}

// Meter shows how much of a whole is done.
func Meter(done, total, width int) Line {
	full := done * width / max(total, 1)
	if done > 0 {
		full = min(max(full, 1), width)
	}
	return slices.Concat(Green.Of(strings.Repeat("━", full)), Grey.Of(strings.Repeat("┄", width-full)))
}

// Share divides a total among wants: all get as much as each other, or what they want.
func Share(total int, wants []int) []int {
	shares := make([]int, len(wants))
	for given := true; given; {
		given = false
		for i, want := range wants {
			if total > 0 && shares[i] < want {
				shares[i], total, given = shares[i]+1, total-1, true
			}
		}
	}
	return shares
}

package tmux

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ErrNoTiledPanes is ParseLayout's error for a window in which every pane floats.
var ErrNoTiledPanes = errors.New("the tmux layout has no tiled panes")

// WindowLayout is a parsed window_layout.
type WindowLayout struct {
	Tiled *Cell // nil if every pane floats
	// Floating is empty for a control client of tmux 3.8, whose layouts omit floating panes.
	Floating []*Cell
}

// ParseLayout returns the tiled panes of a window_layout.
func ParseLayout(text string) (*Cell, error) {
	layout, err := ParseWindowLayout(text)
	if err == nil && layout.Tiled == nil {
		return nil, ErrNoTiledPanes
	}
	return layout.Tiled, err
}

// ParseWindowLayout parses a window_layout in the checksummed form, or in the JSON form of tmux 3.8.
func ParseWindowLayout(text string) (WindowLayout, error) {
	// tmux 3.8 prints this to a control client for a window with no tiled pane.
	if text == "0000," {
		return WindowLayout{}, nil
	}
	floatingIDs := map[string]bool{}
	var root *Cell
	if strings.HasPrefix(text, "{") {
		root = parseJSONLayout(text, floatingIDs)
	} else {
		root = parseChecksummedLayout(text, floatingIDs)
	}
	if root == nil {
		return WindowLayout{}, fmt.Errorf("unreadable tmux layout %q", text)
	}
	var layout WindowLayout
	for _, leaf := range root.Leaves() {
		if floatingIDs[leaf.Pane] {
			layout.Floating = append(layout.Floating, leaf)
		}
	}
	layout.Tiled = removePanes(root, floatingIDs)
	return layout, nil
}

// removePanes removes the leaves in paneIDs, and replaces each cell that has one child
// left with that child. It returns nil if no leaf remains.
func removePanes(cell *Cell, paneIDs map[string]bool) *Cell {
	if len(cell.Children) == 0 && !paneIDs[cell.Pane] {
		return cell
	}
	var children []*Cell
	for _, child := range cell.Children {
		if remaining := removePanes(child, paneIDs); remaining != nil {
			children = append(children, remaining)
		}
	}
	switch len(children) {
	case 0:
		return nil
	case 1:
		return children[0]
	}
	cell.Children = children
	return cell
}

// parseChecksummedLayout returns nil for invalid text, and adds the floating panes to floatingIDs.
// tmux 3.7 prints them in the tree, and again in a <...> suffix.
func parseChecksummedLayout(text string, floatingIDs map[string]bool) *Cell {
	_, body, _ := strings.Cut(text, ",")
	root, rest := parseCell(body)
	if root == nil {
		return nil
	}
	if suffix, found := strings.CutPrefix(rest, "<"); found {
		var floating []*Cell
		floating, rest = parseCells(suffix, ">")
		if floating == nil {
			return nil
		}
		for _, cell := range floating {
			floatingIDs[cell.Pane] = true
		}
	}
	if rest != "" {
		return nil
	}
	findOverlappingPanes(root, floatingIDs)
	hasNegativeOffset := func(leaf *Cell) bool { return !floatingIDs[leaf.Pane] && (leaf.X < 0 || leaf.Y < 0) }
	if slices.ContainsFunc(root.Leaves(), hasNegativeOffset) {
		return nil
	}
	return root
}

// findOverlappingPanes adds to paneIDs each leaf whose siblings fill the parent without it. While
// a window is zoomed, tmux 3.7 omits the suffix and prints pane_floating_flag as 0.
func findOverlappingPanes(cell *Cell, paneIDs map[string]bool) {
	remaining := cell.Rect
	var overlapping []*Cell
	for _, child := range cell.Children {
		findOverlappingPanes(child, paneIDs)
		isAdjacent := child.X == remaining.X && child.Y == remaining.Y && !paneIDs[child.Pane]
		switch {
		case isAdjacent && cell.Stacked && child.Width == remaining.Width:
			remaining.Y += child.Height + 1
			remaining.Height -= child.Height + 1
		case isAdjacent && !cell.Stacked && child.Height == remaining.Height:
			remaining.X += child.Width + 1
			remaining.Width -= child.Width + 1
		case len(child.Children) == 0:
			overlapping = append(overlapping, child)
		}
	}
	// The last child has no border, so a filled cell has an extent of -1 left.
	if remaining.Width == -1 || remaining.Height == -1 {
		for _, leaf := range overlapping {
			paneIDs[leaf.Pane] = true
		}
	}
}

var cellHead = regexp.MustCompile(`^(\d{1,6})x(\d{1,6}),(-?\d{1,6}),(-?\d{1,6})(?:,(\d{1,9})|([{\[]))`)

// parseCell returns the cell at the start of text and what follows it, or nil.
func parseCell(text string) (cell *Cell, rest string) {
	head := cellHead.FindStringSubmatch(text)
	if head == nil {
		return nil, ""
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(head[i]) // the pattern allows only integers
		return n
	}
	cell = &Cell{Rect: Rect{Width: number(1), Height: number(2), X: number(3), Y: number(4)}, Stacked: head[6] == "["}
	rest = text[len(head[0]):]
	if head[6] == "" {
		cell.Pane = "%" + strconv.Itoa(number(5))
		return cell, rest
	}
	closer := "}"
	if cell.Stacked {
		closer = "]"
	}
	cell.Children, rest = parseCells(rest, closer)
	if cell.Children == nil {
		return nil, ""
	}
	return cell, rest
}

// parseCells returns the comma-separated cells before closer and what follows it, or nil.
func parseCells(text, closer string) (cells []*Cell, rest string) {
	for more := true; more; text, more = strings.CutPrefix(rest, ",") {
		var cell *Cell
		cell, rest = parseCell(text)
		if cell == nil {
			return nil, ""
		}
		cells = append(cells, cell)
	}
	rest, closed := strings.CutPrefix(rest, closer)
	if !closed {
		return nil, ""
	}
	return cells, rest
}

// jsonCell is a cell of a version 2 layout.
type jsonCell struct {
	Type     string     `json:"t"` // "p" for a pane; "h" or "v" for a split
	Width    uint16     `json:"w"`
	Height   uint16     `json:"h"`
	X        int16      `json:"x"`
	Y        int16      `json:"y"`
	PaneID   string     `json:"I"`
	ZIndex   *int       `json:"z"` // only floating panes have one
	Children []jsonCell `json:"c"`
}

// parseJSONLayout returns nil for invalid text, and adds the floating panes to floatingIDs.
func parseJSONLayout(text string, floatingIDs map[string]bool) *Cell {
	var document struct {
		Version int      `json:"V"`
		Root    jsonCell `json:"L"`
	}
	err := json.Unmarshal([]byte(text), &document)
	if err != nil || document.Version != 2 {
		return nil
	}
	return document.Root.toCell(floatingIDs)
}

var paneIDPattern = regexp.MustCompile(`^%(0|[1-9]\d{0,8})$`)

func (c jsonCell) toCell(floatingIDs map[string]bool) *Cell {
	cell := &Cell{Rect: Rect{X: int(c.X), Y: int(c.Y), Width: int(c.Width), Height: int(c.Height)}, Stacked: c.Type == "v"}
	if c.Type == "p" && paneIDPattern.MatchString(c.PaneID) {
		cell.Pane = c.PaneID
		floatingIDs[c.PaneID] = c.ZIndex != nil
		return cell
	}
	if c.Type != "h" && c.Type != "v" || len(c.Children) == 0 {
		return nil
	}
	for _, child := range c.Children {
		converted := child.toCell(floatingIDs)
		if converted == nil {
			return nil
		}
		cell.Children = append(cell.Children, converted)
	}
	return cell
}

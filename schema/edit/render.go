package edit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"tmux-ide/schema/internal/document"
)

// lineWidth is the longest line that a map is folded onto.
const lineWidth = 110

// Render writes a tree as a file.
func Render(root *Node) []byte {
	if len(root.Children()) == 0 {
		return []byte(house.inline(root, nil, false) + "\n")
	}
	return []byte(house.block(root, nil, 0) + "\n")
}

// after is what follows a key's colon, or an item's dash, at column. It takes
// its form from like, a value in the same position, if there is one.
func (s style) after(n *Node, like *yaml.Node, item bool, column int) string {
	indent := s.mapIndent
	if n.Kind == document.List {
		indent = s.listIndent
	}
	if like != nil && like.Alias != nil {
		like = like.Alias
	}
	switch line := s.inline(n, like, false); {
	case line == "":
		return ""
	case n.Kind == document.String && (like == nil || isBlockText(like)) && suitsBlock(n.Scalar):
		margin := "\n" + strings.Repeat(" ", column+s.mapIndent)
		return " |-" + margin + strings.ReplaceAll(n.Scalar, "\n", margin)
	case len(n.Children()) == 0, isFlow(like), item && !isBlock(like) && isFlat(n) && column+len(line) < lineWidth:
		return " " + line
	case item:
		return " " + s.block(n, like, column+2)
	}
	return "\n" + strings.Repeat(" ", column+indent) + s.block(n, like, column+indent)
}

// suitsBlock reports whether text has several lines, which can be written under |- as they are.
func suitsBlock(text string) bool {
	lines := strings.Split(text, "\n")
	return len(lines) > 1 && text[0] != ' ' && !slices.ContainsFunc(lines, func(line string) bool { return isBlank(line) || !isPrintable(line) })
}

// isFlat reports whether n reads well on one line: its lists hold only text, and no text has several lines.
func isFlat(n *Node) bool {
	for inner := range n.All() {
		if strings.Contains(inner.Scalar, "\n") || slices.ContainsFunc(inner.Items, func(item *Node) bool { return !item.IsScalar() || !item.Says() }) {
			return false
		}
	}
	return true
}

// block writes a map or a list an entry to a line. The first is not indented.
func (s style) block(n *Node, like *yaml.Node, column int) string {
	var lines []string
	for _, item := range n.Items {
		lines = append(lines, "-"+s.after(item, counterpart(like, "", item), true, column))
	}
	for _, field := range n.Fields {
		lines = append(lines, s.key(field.Key)+s.after(field.Value, counterpart(like, field.Key, field.Value), false, column))
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", column))
}

// counterpart is the map or list in like whose form n should take: the one under
// the same key, or the last item that is as flat as n.
func counterpart(like *yaml.Node, key string, n *Node) *yaml.Node {
	if like == nil || n.IsScalar() {
		return nil
	}
	if like.Kind == yaml.MappingNode {
		if i := indexOf(like, key); i >= 0 {
			return like.Content[i]
		}
		return nil
	}
	for _, item := range slices.Backward(like.Content) {
		if nested := slices.ContainsFunc(item.Content, func(c *yaml.Node) bool { return c.Kind == yaml.SequenceNode }); nested != isFlat(n) {
			return item
		}
	}
	return nil
}

// inline writes any value on one line.
func (s style) inline(n *Node, like *yaml.Node, inFlow bool) string {
	if n.IsScalar() {
		return s.scalar(n, like, inFlow)
	}
	var entries []string
	for _, item := range n.Items {
		entries = append(entries, s.inline(item, nil, true))
	}
	for _, field := range n.Fields {
		entries = append(entries, s.key(field.Key)+" "+s.inline(field.Value, nil, true))
	}
	switch text := strings.Join(entries, ", "); {
	case n.Kind == document.List:
		return "[" + text + "]"
	case s.padded && text != "":
		return "{ " + text + " }"
	default:
		return "{" + text + "}"
	}
}

package chat

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
)

// tree makes nodes of the parser's.
type tree struct {
	source []byte
	depth  int
	room   int // for addresses, which a reference can repeat; negative once it has given up
}

func (t *tree) children(parent ast.Node) (nodes []Node) {
	const maxDepth = 64
	if t.depth++; t.depth > maxDepth {
		t.room = -1
	}
	for child := parent.FirstChild(); child != nil && t.room >= 0; child = child.NextSibling() {
		nodes = append(nodes, t.nodes(child)...)
	}
	t.depth--
	return joinTexts(nodes)
}

// joinTexts undoes the parser's cuts at each character that might have meant something.
func joinTexts(nodes []Node) (joined []Node) {
	for len(nodes) > 0 {
		var text strings.Builder
		for ; len(nodes) > 0 && nodes[0].Tag == "text"; nodes = nodes[1:] {
			text.WriteString(nodes[0].Text)
		}
		if text.Len() > 0 {
			joined = append(joined, plain(text.String()))
		}
		if len(nodes) > 0 {
			joined, nodes = append(joined, nodes[0]), nodes[1:]
		}
	}
	return joined
}

func plain(text string) Node { return Node{Tag: "text", Text: text} }

func (t *tree) nodes(node ast.Node) []Node {
	s, children := t.source, t.children(node)
	element := func(tag string) []Node { return []Node{{Tag: tag, Children: children}} }
	switch n := node.(type) {
	case *ast.Text:
		switch text := n.Value.Value(s); {
		case n.HardLineBreak():
			return []Node{plain(text), {Tag: "br"}}
		case n.SoftLineBreak():
			return []Node{plain(text + "\n")}
		default:
			return []Node{plain(text)}
		}
	case *ast.RawHTML:
		return []Node{plain(n.Value.Str(s))}
	case *ast.HTMLBlock:
		return []Node{{Tag: "pre", Text: n.Value.Str(s)}}
	case *ast.CodeBlock:
		return []Node{{Tag: "pre", Text: n.Value.Str(s)}}
	case *ast.CodeSpan:
		return []Node{{Tag: "code", Text: n.Value.Value(s)}}
	case *ast.Link:
		return t.link(n.Destination.Value(s), children)
	case *ast.Image:
		return t.link(n.Destination.Value(s), children)
	case *ast.AutoLink:
		return t.link(n.Destination.Value(s), []Node{plain(n.Label.Value(s))})
	case *ast.Heading:
		return element("h" + strconv.Itoa(n.Level))
	case *ast.Paragraph:
		return paragraph(n, children)
	case *ast.List:
		if n.IsOrdered() {
			return []Node{{Tag: "ol", Start: n.Start, Children: children}}
		}
		return element("ul")
	case *gfm.TableHeader:
		for i := range children {
			children[i].Tag = "th"
		}
		return []Node{{Tag: "thead", Children: element("tr")}}
	}
	if tag := tagOf(node); tag != "" {
		return element(tag)
	}
	return children
}

func tagOf(node ast.Node) string {
	switch node.(type) {
	case *ast.Blockquote:
		return "blockquote"
	case *ast.ListItem:
		return "li"
	case *ast.Emphasis:
		return "em"
	case *ast.Strong:
		return "strong"
	case *ast.ThematicBreak:
		return "hr"
	case *gfm.Strikethrough:
		return "del"
	case *gfm.Table:
		return "table"
	case *gfm.TableBody:
		return "tbody"
	case *gfm.TableRow:
		return "tr"
	case *gfm.TableCell:
		return "td"
	}
	return ""
}

func paragraph(p *ast.Paragraph, children []Node) []Node {
	if status, isTask := extension.TaskStatusOf(p.Parent()); isTask && p.PreviousSibling() == nil {
		box := "☑ "
		if status == extension.TaskStatusActive {
			box = "☐ "
		}
		children = append([]Node{plain(box)}, children...)
	}
	if list, inList := p.Parent().Parent().(*ast.List); inList && list.IsTight {
		return children
	}
	return []Node{{Tag: "p", Children: children}}
}

// link leaves only the label of one that could run something, or that leads into this server.
func (t *tree) link(href string, label []Node) []Node {
	if t.room -= len(href); len(label) == 0 {
		label = []Node{plain(href)}
	}
	to, err := url.Parse(href)
	if err != nil || to.Scheme != "mailto" && (to.Host == "" || !slices.Contains([]string{"http", "https"}, to.Scheme)) {
		return label
	}
	return []Node{{Tag: "a", Href: to.String(), Children: label}}
}

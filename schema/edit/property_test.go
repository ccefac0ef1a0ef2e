package edit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tmux-ide/schema/internal/document"
)

var awkward = rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("a1 -:#,{}[]&*!|>'\"%@`~?\\\n\t<=."))),
	rapid.SampledFrom([]string{"null", "true", "no", "1e3", "---", "<<", "2026-01-31"}))

// scribe writes random YAML in mixed styles, with numbered comments.
type scribe struct {
	*rapid.T
	made int
}

func (s *scribe) pick(choices ...string) string { return rapid.SampledFrom(choices).Draw(s.T, "pick") }

func (s *scribe) count() int { return rapid.IntRange(1, 3).Draw(s.T, "count") }

func (s *scribe) name(stem string) string {
	s.made++
	return fmt.Sprint(stem, s.made, "_")
}

func (s *scribe) scalar() string {
	return s.pick("w", "two words", "'it''s # no'", `"a\", ]"`, "日本", "a:b", "~")
}

func (s *scribe) newline(indent int) string {
	margin := "\n" + strings.Repeat(" ", indent)
	return s.pick("", "", s.name(" # beside")) + s.pick("", "", "\n", margin+s.name("# above")) + margin
}

func (s *scribe) flow(indent, depth int) string {
	brackets := s.pick("", "[]", "{}")
	if brackets == "" || depth == 0 {
		return s.scalar()
	}
	tall := s.pick("", "", "tall") != ""
	gap := func() string {
		if tall {
			return s.newline(indent + 2)
		}
		return s.pick("", " ")
	}
	var entries []string
	for range s.count() {
		entry := s.flow(indent+2, depth-1)
		if brackets == "{}" {
			entry = s.name("k") + ": " + entry
		}
		entries = append(entries, gap()+entry)
	}
	return brackets[:1] + strings.Join(entries, ",") + s.pick("", ",") + gap() + brackets[1:]
}

func (s *scribe) block(list bool, indent, depth int) string {
	text := ""
	for i := range s.count() {
		if i > 0 {
			text += s.newline(indent)
		}
		lead := "-"
		if !list {
			lead = s.name("k") + ":"
		}
		text += lead + s.pick("", "", "", s.name(" &a")+"\n"+strings.Repeat(" ", indent+1))
		anchored := strings.HasSuffix(text, " ")
		switch form := s.pick("flow", "flow", "none", "text", "map", "list"); {
		case form == "flow" || depth == 0 || anchored:
			text += " " + s.flow(indent, depth)
		case form == "text":
			text += " |-\n" + strings.Repeat(" ", indent+3) + "x: # y"
		case form == "none":
		case list:
			text += " " + s.block(form == "list", indent+2, depth-1)
		default:
			inner := indent + s.count()
			if form == "list" {
				inner--
			}
			text += s.newline(inner) + s.block(form == "list", inner, depth-1)
		}
	}
	return text
}

func (s *scribe) value() *Node {
	text := awkward.Draw(s.T, "text")
	return rapid.SampledFrom([]*Node{Text(text), Map("k", text), row(Map("k", text)), List(Text(text))}).Draw(s.T, "value")
}

func (s *scribe) change(n *Node, kind string) {
	i := rapid.IntRange(0, len(n.Children())-1).Draw(s.T, "index")
	switch list := n.Kind == document.List; {
	case kind == "add" && list:
		n.Items = append(n.Items, s.value())
	case kind == "add":
		n.Put("new"+awkward.Draw(s.T, "key"), s.value(), s.pick("", n.Fields[i].Key))
	case kind == "replace" && list:
		n.Items[i] = s.value()
	case kind == "replace":
		n.Fields[i].Value = s.value()
	case list:
		n.Items = slices.Delete(n.Items, i, i+1)
	default:
		n.Remove(n.Fields[i].Key)
	}
}

// Any changes to a file without aliases are made, and an addition loses no character.
func TestRewriteAnyFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &scribe{T: t}
		text := "top: 1\n" + s.block(false, 0, 3) + s.pick("", "\n")
		doc := document.YAML([]byte(text))
		if doc.Failed() {
			t.Fatalf("the test wrote bad YAML: %v\n%s", doc.Problems, text)
		}
		kind := s.pick("add", "replace", "remove")
		parents := rapid.SampledFrom(slices.DeleteFunc(slices.Collect(doc.Root.All()), (*Node).IsScalar))
		for _, n := range rapid.SliceOfNDistinct(parents, 1, 4, rapid.ID).Draw(t, "parents") {
			s.change(n, kind)
		}
		data, err := Rewrite([]byte(text), doc.Root)
		if err != nil || !doc.Root.Equal(document.YAML(data).Root) {
			t.Fatalf("%s: %v\n%s\nwant\n%s", kind, err, text, Render(doc.Root))
		}
		rest := string(data)
		for _, r := range text {
			var found bool
			if _, rest, found = strings.Cut(rest, string(r)); !found && kind == "add" {
				t.Fatalf("some of this is lost:\n%s\nin\n%s", text, data)
			}
		}
	})
}

func TestRenderKeepsTextAsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root := Map()
		root.Put(awkward.Draw(t, "key"), (&scribe{T: t}).value())
		if data := Render(root); !root.Equal(document.YAML(data).Root) {
			t.Fatalf("this reads back as something else:\n%s", data)
		}
	})
}

package edit

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tmux-ide/schema/internal/document"
)

type change func(root *Node)

func at(root *Node, path string) *Node { return root.Nearest(strings.Split(path, ".")...) }

func put(path, key string, value *Node, before ...string) change {
	return func(root *Node) { at(root, path).Put(key, value, before...) }
}

func drop(path, key string) change { return func(root *Node) { at(root, path).Remove(key) } }

// add and cut change the list under the key a.
func add(item *Node) change {
	return func(root *Node) { root.Get("a").Items = append(root.List("a"), item) }
}

func cut(index int) change {
	return func(root *Node) { root.Get("a").Items = slices.Delete(root.List("a"), index, index+1) }
}

func rewritten(text string, c change) (string, error) {
	root := document.YAML([]byte(text)).Root
	c(root)
	data, err := Rewrite([]byte(text), root)
	return string(data), err
}

func row(pane *Node) *Node {
	n := Map()
	n.Put("panes", List(pane))
	return n
}

var rewrites = []struct {
	name, before string
	change       change
	after        string
}{
	{"a value", "a:   old   # why\nb: 2\n", put("", "a", Text("new")), "a:   new   # why\nb: 2\n"},
	{"single quotes", "a: 'old'\n", put("", "a", Text("it's")), "a: 'it''s'\n"},
	{"double quotes", `a: "o\"ld" # "` + "\n", put("", "a", Text("new")), `a: "new" # "` + "\n"},
	{"text that looks like a number", "a: x\n", put("", "a", Text("010")), "a: \"010\"\n"},
	{"a comma between braces", "a: {b: x}\n", put("a", "b", Text("1, 2")), "a: {b: \"1, 2\"}\n"},
	{"after wide characters", "a: {日本: 語, b: x, c: z}\n", put("a", "b", Text("w")), "a: {日本: 語, b: w, c: z}\n"},
	{"folded plain text", "a: one\n  two\nb: 2\n", put("", "a", Text("x")), "a: x\nb: 2\n"},
	{"block text", "a: | # why\n  one\n  # two\n\nb: 2\n", put("", "a", Text("x")), "a: x # why\n\nb: 2\n"},
	{"block text again", "a: |\n  one\nb: 2\n", put("", "a", Text("x\ny")), "a: |-\n  x\n  y\nb: 2\n"},
	{"no value yet", "a: # why\nb: 2\n", put("", "a", Text("x")), "a: x # why\nb: 2\n"},
	{"a map for no value", "a: # why\nb: 2\n", put("", "a", Map("c", "x")), "a: # why\n  c: x\nb: 2\n"},
	{"an unused anchor", "a: &x old\n", put("", "a", Text("new")), "a: &x new\n"},
	{"a tag", "a: !!str 1\n", put("", "a", Text("new")), "a: new\n"},
	{"an alias", "a: &x 1\nb: *x\n", put("", "b", Text("new")), "a: &x 1\nb: new\n"},
	{"a merged key", "a: &x {c: p}\nb:\n  <<: *x\n", put("b", "c", Text("q")), "a: &x {c: p}\nb:\n  <<: *x\n  c: q\n"},
	{"a key", "a:\n  b: 1\n    # on b\n\n# on c\nc: 2\n", put("a", "d", Text("x")), "a:\n  b: 1\n    # on b\n  d: x\n\n# on c\nc: 2\n"},
	{"a key after a dash", "a:\n- b: 1\n", put("a.0", "c", Text("x"), "b"), "a:\n- c: x\n  b: 1\n"},
	{"a key after block text", "a: |-\n  x\n", put("", "b", Text("z")), "a: |-\n  x\nb: z\n"},
	{"the file's indent", "a:\n    b: 1\n", put("", "c", Map("d", "x")), "a:\n    b: 1\nc:\n    d: x\n"},
	{"a key between braces", "a: { b: 1 } # why\n", put("a", "c", Text("x")), "a: { b: 1, c: x } # why\n"},
	{"a key in an empty map", "a:\n  - {}\n", put("a.0", "c", Text("x")), "a:\n  - {c: x}\n"},
	{"JSON", "{\n  \"a\": 1\n}\n", put("", "b", Map("c", "x")), "{\n  \"a\": 1,\n  \"b\": {\"c\": \"x\"}\n}\n"},
	{"between document marks", "---\na: 1\n...\n", put("", "b", Text("x")), "---\na: 1\nb: x\n...\n"},
	{"a flow item", "a:\n  - { b: 1 }\nc: 2\n", add(Map("b", "x")), "a:\n  - { b: 1 }\n  - { b: x }\nc: 2\n"},
	{"a block item", "a:\n- b: 1\n", add(Map("b", "x", "c", "z")), "a:\n- b: 1\n- b: x\n  c: z\n"},
	{"spaced items", "a:\n- b: 1\n\n- b: 2\n", add(Map("b", "x")), "a:\n- b: 1\n\n- b: 2\n\n- b: x\n"},
	{"a row", "a:\n- panes:\n  - b: 1\n", add(row(Map("b", "x"))), "a:\n- panes:\n  - b: 1\n- panes:\n  - b: x\n"},
	{"a final comma", "a: [\n  p, # why\n]\n", add(Text("q")), "a: [\n  p, # why\n  q,\n]\n"},
	{"no final comma", "a: [\n  p # why\n]\n", add(Text("q")), "a: [\n  p, # why\n  q\n]\n"},
	{"less an item", "a:\n  # above\n  - b: 1 # beside\n    c: 2\n  - d\n", cut(0), "a:\n  # above\n  - d\n"},
	{"less a spaced item", "a:\n- b\n\n- c\n\n- d\n", cut(1), "a:\n- b\n\n- d\n"},
	{"less one of two alike", "a:\n- b # 1\n- b # 2\n", cut(0), "a:\n- b # 2\n"},
	{"less the first flow item", "a: [b, c, d]\n", cut(0), "a: [c, d]\n"},
	{"less a middle flow item", "a: [b, c, d]\n", cut(1), "a: [b, d]\n"},
	{"less the last flow item", "a: [ b, c ]\n", cut(1), "a: [ b ]\n"},
	{"less a flow line", "a: [\n  b, # why\n  c\n]\n", cut(1), "a: [\n  b # why\n]\n"},
	{"less the key after a dash", "a:\n- b: 1\n  c: 2\n", drop("a.0", "b"), "a:\n- c: 2\n"},
	{"less the only key", "a:\n- b: 1\n", drop("a.0", "b"), "a:\n- {}\n"},
}

func TestRewriteChangesOnlyWhatItMust(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	savedAs := map[string]func(string) string{
		"LF":                  func(text string) string { return text },
		"CRLF":                func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":                 func(text string) string { return "\ufeff" + text },
		"no final line break": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"UTF-16": func(text string) string {
			text, _ = utf16.NewEncoder().String(text)
			return text
		},
	}
	for _, test := range rewrites {
		for form, save := range savedAs {
			if got, err := rewritten(save(test.before), test.change); err != nil || got != save(test.after) {
				t.Errorf("%s, %s: got %q (%v), want %q", test.name, form, got, err, save(test.after))
			}
		}
	}
}

func TestRewriteKeepsFinalBlockTextAsItIs(t *testing.T) {
	if got, err := rewritten("a: |\n  x", put("", "b", Text("z"))); got != "a: |-\n  x\nb: z" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRewriteRefusesToChangeWhatIsShared(t *testing.T) {
	const text = "a: &x\n  b: 1\n  c: {d: 2}\ne: *x\nf:\n  <<: *x\n  g: 3\n"
	for _, test := range []struct {
		change change
		line   int
		reason string
	}{
		{put("e", "b", Text("z")), 4, "through the alias *x"},
		{put("e", "z", Text("z")), 4, "through the alias *x"},
		{put("a", "b", Text("z")), 4, "the alias *x would change"},
		{drop("", "a"), 4, "the alias *x would change"},
		{put("f.c", "d", Text("z")), 6, "<< merge"},
		{drop("f", "b"), 6, "<< merge"},
	} {
		got, err := rewritten(text, test.change)
		if refusal, _ := errors.AsType[*Refusal](err); refusal == nil || refusal.Line != test.line || !strings.Contains(refusal.Reason, test.reason) {
			t.Errorf("got %q and %+v, want line %d: %s", got, err, test.line, test.reason)
		}
	}
}

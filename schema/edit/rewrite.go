package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"tmux-ide/schema/internal/document"
)

// Refusal says why the text cannot be given the change, and only that change.
type Refusal struct {
	Line, Column int // 0 if no place is to blame
	Reason       string
}

func (r *Refusal) Error() string { return r.Reason }

// Rewrite returns data, changed as little as it can be to mean want. Its error is a *Refusal.
func Rewrite(data []byte, want *Node) ([]byte, error) {
	have := document.YAML(data).Root
	if have == nil || have.Kind != document.Map {
		return nil, &Refusal{Reason: "the file is not a YAML map"}
	}
	text, encode := decode(data)
	blame := &Refusal{Reason: "it is written in a way that cannot be changed safely"}
	for steps := differences(have, want, nil); len(steps) > 0; {
		f := parse(text)
		if f == nil {
			return nil, blame
		}
		var shared *Refusal
		text, steps, shared = f.applyUpwards(steps)
		blame = cmp.Or(shared, blame) // unless the other steps turn out to make up for it
	}
	data = encode(text)
	if doc := document.YAML(data); doc.Failed() || !want.Equal(doc.Root) {
		return nil, blame
	}
	return data, nil
}

// applyUpwards makes the first step, and the next for as long as each is in a map or a list
// above those that have changed, so that one parse serves for all.
func (f *file) applyUpwards(steps []step) (text string, rest []step, shared *Refusal) {
	text, unchanged := f.text, len(f.text)
	for i, s := range steps {
		at, refusal := f.follow(s)
		holder := at.node
		if s.kind != insert && at.merged == "" {
			holder = cmp.Or(at.parent, holder)
		}
		if i > 0 && (holder == nil || f.lineEnd(f.end(holder)) > unchanged) {
			return text, steps[i:], shared
		}
		if holder == nil {
			return text, steps[1:], refusal
		}
		above, apart := strings.CutSuffix(f.apply(s, at), f.text[unchanged:])
		if !apart {
			return text, steps[i:], shared
		}
		text, unchanged, shared = above+text[unchanged:], max(f.lineStart(f.start(holder))-1, 0), cmp.Or(refusal, shared)
	}
	return text, nil, shared
}

// step is one change to the value that path leads to. A path is keys, and list
// indexes as digits.
type step struct {
	kind  stepKind
	path  []string
	value *Node
	key   string // that is inserted in a map
	next  string // the key that it goes before; empty for the end
}

type stepKind int

const (
	replace stepKind = iota
	insert           // at the end of a list, or into a map
	remove
)

// differences lists the steps from have to want. Inserts come before removals, so
// that nothing is empty in between, and a list's items are taken from the last up.
func differences(have, want *Node, path []string) (steps []step) {
	under := func(key string) []string { return append(slices.Clip(path), key) }
	switch {
	case have.Equal(want):
		return nil
	case have.Kind != want.Kind || have.Pos != want.Pos || len(have.Children()) == 0 || len(want.Children()) == 0:
		return []step{{kind: replace, path: path, value: want}}
	}
	for i, field := range want.Fields {
		if old := have.Get(field.Key); old != nil {
			steps = append(steps, differences(old, field.Value, under(field.Key))...)
			continue
		}
		s := step{kind: insert, path: path, key: field.Key, value: field.Value}
		if next := slices.IndexFunc(want.Fields[i:], func(f document.Field) bool { return have.Has(f.Key) }); next >= 0 {
			s.next = want.Fields[i+next].Key
		}
		steps = append(steps, s)
	}
	for _, field := range have.Fields {
		if !want.Has(field.Key) {
			steps = append(steps, step{kind: remove, path: under(field.Key)})
		}
	}

	// Items are known by where they were written, so that comments stay with theirs.
	rest := want.Items
	var within [][]step
	var removals []step
	for i, old := range have.Items {
		if len(rest) > 0 && (rest[0].Pos == old.Pos || rest[0].Line == 0 && len(have.Items) == len(want.Items)) {
			within, rest = append(within, differences(old, rest[0], under(fmt.Sprint(i)))), rest[1:]
		} else {
			removals = slices.Insert(removals, 0, step{kind: remove, path: under(fmt.Sprint(i))})
		}
	}
	for _, inner := range slices.Backward(within) {
		steps = append(steps, inner...)
	}
	for _, item := range rest {
		steps = append(steps, step{kind: insert, path: path, value: item})
	}
	return append(steps, removals...)
}

// place is a value in the text, and what holds it.
type place struct {
	node   *yaml.Node
	parent *yaml.Node // nil at the top
	index  int        // of node in the parent's Content
	merged string     // the key that node, a map, has only through <<
}

// follow finds where a step applies; there is no node if it cannot. The Refusal
// is for a step that reaches a value which more than one place shares.
func (f *file) follow(s step) (at place, shared *Refusal) {
	at.node = f.root
	for i, key := range s.path {
		if at.node.Kind == yaml.AliasNode {
			return place{}, throughAlias(at.node)
		}
		if use := f.aliasOf(at.node); use != nil {
			shared = aliased(use)
		}
		index := indexOf(at.node, key)
		if index < 0 {
			if s.kind == replace && i == len(s.path)-1 {
				at.merged = key
				return at, shared
			}
			return place{}, &Refusal{at.node.Line, at.node.Column, document.Quote(key) + " comes from a << merge here"}
		}
		at = place{node: at.node.Content[index], parent: at.node, index: index}
	}
	if at.node.Kind == yaml.AliasNode && s.kind == insert {
		return place{}, throughAlias(at.node)
	}
	for n := range descendants(at.node) {
		if use := f.aliasOf(n); use != nil && (n == at.node || s.kind != insert) {
			shared = aliased(use)
		}
	}
	return at, shared
}

func throughAlias(alias *yaml.Node) *Refusal {
	return &Refusal{alias.Line, alias.Column, "the value is reached through the alias *" + alias.Value}
}

func aliased(alias *yaml.Node) *Refusal {
	return &Refusal{alias.Line, alias.Column, "the alias *" + alias.Value + " would change with it"}
}

package schema

import (
	"slices"
	"strings"

	"tmux-ide/schema/internal/document"
)

// Node is a value in a file, with the place where it is written.
type Node = document.Node

// Source is ide.yml as it is written, for the commands that show or rewrite it.
type Source struct {
	Root      *Node   // with aliases expanded; nil if the file is not YAML
	Config    *Config // nil if there are errors
	Problems  Diagnostics
	Terminals []Declaration // in the order of the Config
}

// Declaration is a terminal and the map in the Source that declares it, which
// replicas share.
type Declaration struct {
	Pane
	Node *Node
}

// ReadSource reads ide.yml. Its problems show no secret.
func ReadSource(file string, data []byte) *Source {
	s := &Source{Root: document.YAML(data).Root}
	s.Config, s.Problems = ParseConfig(file, data)
	if s.Root != nil {
		s.Terminals = Interpret(s.Root)
	}
	return s
}

// Interpret marks the scalars in the tree of an ide.yml that the schema takes for
// numbers and booleans, and returns the terminals. The tree need not be valid.
func Interpret(root *Node) []Declaration {
	doc := &document.Document{Root: root}
	clean := configRules().Check(doc, "#Config", "the file")
	written := map[*Node]*Node{}
	pair(root, clean, written)

	layout := layoutReader{doc: doc, dropWidgets: clean.Get("orchestrator").Text("widgets") == "false"}
	layout.readProfiles(clean.Get("profiles"))
	layout.windows(clean)
	var terminals []Declaration
	for _, t := range layout.terminals {
		terminals = append(terminals, Declaration{t.Pane, written[t.node]})
	}
	return terminals
}

// pair walks a written value beside its checked form, which is nil under a key
// that the schema does not know.
func pair(n, clean *Node, written map[*Node]*Node) {
	written[clean] = n
	for _, field := range n.Fields {
		pair(field.Value, clean.Get(field.Key), written)
	}
	for i, item := range slices.DeleteFunc(slices.Clone(n.Items), func(item *Node) bool { return item.Kind == document.Null }) {
		switch {
		case clean == nil:
			pair(item, nil, written)
		case i < len(clean.Items):
			pair(item, clean.Items[i], written)
		}
	}
	switch {
	case !n.IsScalar():
	case clean == nil:
		n.Kind = looksLike(n)
	case !n.Says():
		if clean.Line > 0 { // dir: ~
			n.Raw = []byte(`"~"`)
		}
	case clean.Kind == document.Bool, clean.Kind == document.Number && !strings.Contains(n.Scalar, "%"):
		n.Kind, n.Raw = clean.Kind, []byte(clean.Scalar)
	}
}

// looksLike is the kind of a scalar that the schema says nothing about.
func looksLike(n *Node) document.Kind {
	switch text := n.Scalar; {
	case text == "true" || text == "false":
		return document.Bool
	case text == "0" || text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == "":
		return document.Number
	}
	return n.Kind
}

// Diagnose lists the problems of a document that a package below this one has read,
// without the secrets in its tree.
func Diagnose(file string, doc *document.Document, root *Node) Diagnostics {
	problems := diagnose(file, doc)
	hideInProblems(problems, doc, root)
	return problems
}

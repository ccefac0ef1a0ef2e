// Package edit writes YAML as a person would.
//
// A caller changes a file's tree, and [Rewrite] makes the text follow. It splices
// only the values that differ, so comments, order, blank lines, quotes, anchors,
// line endings and encoding stay, and what is new takes the style of its
// neighbours. It then reads the result back, and refuses unless that is the tree.
// [Render] writes a tree that has no file yet.
package edit

import "tmux-ide/schema/internal/document"

// Node is a value in a tree. One that has a position came from the file.
type Node = document.Node

// Text is a scalar that is quoted wherever YAML would read it as something else.
func Text(text string) *Node { return &Node{Kind: document.String, Scalar: text} }

// True is the boolean.
func True() *Node { return &Node{Kind: document.Bool, Scalar: "true"} }

// List is a list of the items.
func List(items ...*Node) *Node { return &Node{Kind: document.List, Items: items} }

// Map is a map with these keys and texts, which alternate. Empty texts are left out.
func Map(pairs ...string) *Node {
	n := &Node{Kind: document.Map}
	for i := 0; i+1 < len(pairs); i += 2 {
		n.PutText(pairs[i], pairs[i+1])
	}
	return n
}

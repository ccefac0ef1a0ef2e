package rules

import (
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
)

// description is what an editor shows for a field: its comments, or else those of
// its definition or of its items; its note; and what it allows.
func (r *rule) description() string {
	parts := commentsOn(r.written)
	if parts == nil {
		parts = commentsOn(r.value)
	}
	if parts == nil && r.element != nil {
		parts = commentsOn(r.element().value)
	}
	if note := r.attrs.text("note"); note != "" {
		parts = append(parts, "it "+note)
	}
	want := r.want()
	if r.kind == cue.StringKind && r.terms().avoids != "" {
		want = "text" // what it avoids is news only to someone who has typed it
	}
	var sentences []string
	for _, part := range append(parts, "expected: "+want) {
		if text := strings.Join(strings.Fields(part), " "); text != "" {
			sentences = append(sentences, strings.ToUpper(text[:1])+strings.TrimSuffix(text[1:], ".")+".")
		}
	}
	return strings.Join(sentences, " ")
}

// commentsOn returns the comment above a field and the one at the end of its line.
func commentsOn(value cue.Value) (comments []string) {
	for _, group := range value.Doc() {
		comments = append(comments, group.Text())
	}
	if field, ok := value.Source().(*ast.Field); ok {
		// The parser hangs the latter on whichever part of the field comes last.
		ast.Walk(field, func(node ast.Node) bool {
			if group, ok := node.(*ast.CommentGroup); ok && group.Pos().Line() == field.Pos().Line() {
				comments = append(comments, group.Text())
			}
			return true
		}, nil)
	}
	return comments
}

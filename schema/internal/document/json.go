package document

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"encoding/json/jsontext"
)

// JSON parses a file that holds one JSON value.
func JSON(data []byte) *Document {
	d := &Document{}
	if !d.loadData(data) {
		return d
	}
	if len(bytes.TrimSpace(d.text)) == 0 {
		d.Report(Error, Pos{}, "the file is empty", "restore it or delete it")
		return d
	}
	// The text is valid UTF-8 by now: the option only lets in half of an escaped
	// surrogate pair, which JavaScript writes when it cuts a string short.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(d.text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	r := jsonReader{Document: d, decoder: decoder, pos: Pos{1, 1}}
	root := r.value(0)
	if root == nil {
		return d
	}
	end := int(decoder.InputOffset())
	if rest := bytes.TrimSpace(d.text[end:]); len(rest) > 0 {
		d.Report(Error, d.posAt(end+bytes.Index(d.text[end:], rest)),
			"there is more text after the JSON value", "a file holds one object, {...}")
		return d
	}
	d.Root = root
	return d
}

type jsonReader struct {
	*Document
	decoder *jsontext.Decoder
	offset  int // where the latest token starts
	pos     Pos // of offset
}

// token reads one token, and moves offset and pos to its start.
func (r *jsonReader) token() (jsontext.Token, bool) {
	start := int(r.decoder.InputOffset())
	token, err := r.decoder.ReadToken()
	if err != nil {
		r.reportSyntax(err)
		return token, false
	}
	for strings.IndexByte(" \t\r\n,:", r.text[start]) >= 0 {
		start++
	}
	r.pos, r.offset = r.pos.advance(r.text[r.offset:start]), start
	return token, true
}

// value returns nil once it has reported something that ends the parse.
func (r *jsonReader) value(depth int) *Node {
	token, ok := r.token()
	if !ok || !r.admit(r.pos, depth) {
		return nil
	}
	n, start := &Node{Pos: r.pos}, r.offset
	switch token.Kind() {
	case '"':
		n.Kind, n.Scalar = String, token.String()
	case '0':
		n.Kind, n.Scalar = Number, token.String()
	case 't', 'f':
		n.Kind, n.Scalar = Bool, token.String()
	case '[':
		n.Kind, ok = List, r.items(n, depth)
	case '{':
		n.Kind, ok = Map, r.fields(n, depth)
	}
	if !ok {
		return nil
	}
	n.Raw = r.text[start:r.decoder.InputOffset()]
	return n
}

func (r *jsonReader) items(n *Node, depth int) bool {
	for r.decoder.PeekKind() != ']' {
		item := r.value(depth + 1)
		if item == nil {
			return false
		}
		n.Items = append(n.Items, item)
	}
	_, ok := r.token()
	return ok
}

func (r *jsonReader) fields(n *Node, depth int) bool {
	for {
		key, ok := r.token()
		if !ok || key.Kind() == '}' {
			n.Fields = r.dropDuplicates(n.Fields)
			return ok
		}
		field := Field{Pos: r.pos, Key: key.String()}
		if field.Value = r.value(depth + 1); field.Value == nil {
			return false
		}
		n.Fields = append(n.Fields, field)
	}
}

// reportSyntax words a syntax error by what stands at its position.
func (r *jsonReader) reportSyntax(err error) {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) || int(syntax.ByteOffset) >= len(r.text) {
		r.Report(Error, r.posAt(len(bytes.TrimRight(r.text, " \t\r\n"))),
			"the JSON ends too early", `a closing ", ] or } is missing, or the file was cut short`)
		return
	}
	offset := int(syntax.ByteOffset)
	found, cause := r.text[offset], syntax.Err.Error()
	hint := `keys and text go in double quotes, as in {"id": "001", "priority": 2}`
	switch {
	case found < ' ':
		hint = `close the quotes, or write a line break inside them as \n and a tab as \t`
	case found >= utf8.RuneSelf:
		hint = cmp.Or(retype(string(r.text[offset:])), hint)
	case found == '\\':
		hint = `write a backslash as \\`
	case found == ',':
		hint = "remove this comma"
	case found == '/' || found == '#':
		hint = "JSON has no comments"
	case offset > 0 && r.text[offset-1] == '0' && found >= '0' && found <= '9':
		hint = `a number cannot start with 0: put it in quotes, as in "009"`
	case strings.Contains(cause, "expecting ':'"):
		hint = "a colon must follow the key"
	case strings.Contains(cause, "expecting ','"):
		hint = `a comma or a closing bracket is missing before this, or a quote inside text needs writing as \"`
	}
	r.Report(Error, r.posAt(offset), "this is not valid JSON", hint)
}

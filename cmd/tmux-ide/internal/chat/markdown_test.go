package chat

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// outline writes nodes as tag(content).
func outline(nodes []Node) (text string) {
	for _, n := range nodes {
		if n.Tag == "text" {
			text += n.Text
			continue
		}
		text += n.Tag
		if n.Href != "" || n.Start != 0 {
			text += "[" + n.Href + strings.TrimPrefix(fmt.Sprint(n.Start), "0") + "]"
		}
		text += "(" + n.Text + outline(n.Children) + ")"
	}
	return text
}

var parsed = map[string]string{
	"": "",
	"## A *b* **c** ~~d~~ `<e>`\r\n\r\n> f &amp; \\*  \r\n> g\r\n\r\n---": "h2(A em(b) strong(c) del(d) code(<e>))blockquote(p(f & *br()g))hr()",
	"- [ ] a\n- [x] b\n\n3. c\n\n4. d":                                    "ul(li(☐ a)li(☑ b))ol[3](li(p(c))li(p(d)))",
	"|a|b|\n|-|-|\n|1|2|":                                                 "table(thead(tr(th(a)th(b)))tbody(tr(td(1)td(2))))",
	"```go\nif a < b {\n":                                                 "pre(if a < b {\n)",

	"<script>alert(1)</script>":          "pre(<script>alert(1)</script>)",
	"a <img src=x onerror=alert(1)> <b>": "p(a <img src=x onerror=alert(1)> <b>)",

	"[a](HTTPS://example.org/a) www.example.org <ada@example.org>": "p(a[https://example.org/a](a) a[http://www.example.org](www.example.org) a[mailto:ada@example.org](ada@example.org))",
	"![a](https://example.org/a.png) ![b](data:image/png,x)":       "p(a[https://example.org/a.png](a) b)",
	"[a](javascript:x) [b](java&#115;cript:x) <javascript:x>":      "p(a b javascript:x)",
	"[a](/api/sessions) [b](//example.org) [c](http:api) [d](#e)":  "p(a b c d)",
}

func TestParse(t *testing.T) {
	for text, want := range parsed {
		if got := outline(Parse(text)); got != want {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestTextThatWouldSwellStaysAsItIs(t *testing.T) {
	for _, text := range []string{
		strings.Repeat(">", 100) + "deep",
		strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + "\n" + strings.Repeat("a\n", 2000),
		"[a]: https://example.org/" + strings.Repeat("x", 10_000) + "\n\n" + strings.Repeat("[a] ", 1000),
	} {
		if nodes := Parse(text); len(nodes) != 1 || nodes[0].Tag != "pre" || nodes[0].Text != text {
			t.Errorf("%.30q was parsed", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range parsed {
		f.Add(text)
	}
	tags := strings.Split(reflect.TypeFor[Node]().Field(0).Tag.Get("enum"), ",")
	f.Fuzz(func(t *testing.T, text string) {
		for nodes := Parse(text); len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
			n := nodes[0]
			scheme, _, _ := strings.Cut(n.Href, ":")
			if !slices.Contains(tags, n.Tag) || (n.Tag == "a") != slices.Contains([]string{"http", "https", "mailto"}, scheme) {
				t.Fatalf("got %+v", n)
			}
		}
	})
}

package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"tmux-ide/schema"
	"tmux-ide/schema/graph"
)

// What Mermaid draws unless its host has raised its limits.
const mermaidEdges, mermaidBytes = 500, 50_000

// printMermaid names nodes by number, since an id may be a word of the language.
func (a *app) printMermaid(g *graph.Graph) {
	var out strings.Builder
	names, classes := map[string]string{}, map[string][]string{}
	byMilestone := map[schema.Optional][]*graph.Node{}
	for i, n := range g.Nodes {
		name := "t" + strconv.Itoa(i+1)
		names[n.ID], byMilestone[n.Milestone] = name, append(byMilestone[n.Milestone], n)
		if n.Critical {
			classes["critical"] = append(classes["critical"], name)
		} else {
			classes[string(n.State)] = append(classes[string(n.State)], name)
		}
	}
	declare := func(indent string, nodes []*graph.Node) {
		for _, n := range nodes {
			fmt.Fprintf(&out, "%s%s[\"%s<br>%s\"]\n", indent, names[n.ID], mermaidText(strings.TrimSpace(n.ID+" "+n.Title)), n.State)
		}
	}
	out.WriteString("flowchart TD\n")
	for i, m := range g.Milestones {
		fmt.Fprintf(&out, "  subgraph m%d[\"%s\"]\n", i+1, mermaidText(m.ID+" "+m.Title))
		declare("    ", byMilestone[schema.Optional(m.ID)])
		out.WriteString("  end\n")
	}
	declare("  ", byMilestone[""])
	for _, e := range g.Edges {
		arrow := "-->"
		if e.Critical {
			arrow = "==>"
		}
		fmt.Fprintf(&out, "  %s %s %s\n", names[e.From], arrow, names[e.To])
	}
	for i := 1; i < len(g.Milestones); i++ {
		fmt.Fprintf(&out, "  m%d -.-> m%d\n", i, i+1)
	}
	for _, class := range [][2]string{{"critical", "stroke:#d9480f,stroke-width:3px"}, {"done", "opacity:0.55"}, {"missing", "stroke-dasharray:4"}} {
		if members := classes[class[0]]; members != nil {
			fmt.Fprintf(&out, "  classDef %s %s\n  class %s %[1]s\n", class[0], class[1], strings.Join(members, ","))
		}
	}
	_, _ = io.WriteString(a.stdout, out.String())
	if len(g.Edges)+len(g.Milestones)-1 > mermaidEdges || out.Len() > mermaidBytes {
		fmt.Fprintln(a.stderr, "This is more than Mermaid draws by default; --milestone gives a part of it.")
	}
}

// mermaidText writes as entities whatever Mermaid, Markdown or HTML might act on.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range plain(text) {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,-/?'", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

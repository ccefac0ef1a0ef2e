package webtest

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var shots = flag.String("shots", "", "the `folder` for a screenshot of each stop of the tour, light and dark")

// stop is a place on the tour, with something that it must show.
type stop struct{ name, address, selector, text string }

var tour = []stop{
	{"fleet", "/", ".need", "Frontend"},
	{"panes", "/storefront/panes", ".screen", "npm install focus-trap"},
	{"board", "/storefront/board", "[data-status=review]", "the tax sandbox refuses our key"},
	{"task", "/storefront/board?task=011", ".explanation", "tmux-ide task reopen 011"},
	{"graph", "/storefront/graph", ".node.critical", "Cart drawer"},
	{"mission", "/storefront/mission", ".assertion .output", "the sandbox said 401"},
	{"metrics", "/storefront/metrics", ".bars", "claude-opus"},
	{"plan", "/storefront/plan", ".need", "Task 016"},
	{"events", "/storefront/events", ".event", "Coupon codes"},
	{"errors", "/blog/plan", ".source", "size: wide"},
	{"stopped", "/blog/panes", ".empty", "not running"},
	{"adopted", "/scratch/panes", ".pane", ""},
	{"demo-graph", "/tmux-ide-demo/graph", ".node", "Print a receipt"},
	{"demo-plan", "/tmux-ide-demo/plan", ".step", "Validator"},
	{"empty-panes", "/notes/panes", ".pane", "Shell"},
	{"empty-board", "/notes/board", ".empty", "No tasks yet"},
	{"empty-graph", "/notes/graph", ".empty", "No dependencies"},
	{"empty-mission", "/notes/mission", ".empty", "No mission yet"},
	{"empty-metrics", "/notes/metrics", ".empty", "Nothing to measure"},
	{"empty-plan", "/notes/plan", ".verdict", "as declared"},
	{"empty-events", "/tmux-ide-demo/events", ".empty", "Nothing has happened"},
	{"empty-chat", "/notes/chat", ".empty", "Ask about this project"},
	{"missing", "/nowhere/board", ".empty", "no project called nowhere"},
}

// TestTour visits every view of a busy fleet, at the width of a desktop and of a phone.
func TestTour(t *testing.T) {
	t.Parallel()
	machine := newSandbox(t)
	machine.Write(filepath.Join(machine.Home, ".bash_profile"), `PS1='$ '`)
	p := open(machine, "/")
	p.excuse(`404 .*/nowhere/`)
	p.await(".empty", "No projects yet")
	p.look("empty-fleet")

	machine.Project("notes").Launch("name: notes\nrows: [{panes: [{title: Shell}]}]\n")
	blog, demo := machine.Project("blog"), machine.Project("demo")
	blog.Write("ide.yml", "name: blog\nrows:\n  - size: wide\n    panes:\n      - {title: Editor, comand: vim}\n")
	copyFolder(demo, "../../../examples/demo", demo.Dir)
	blog.IDE("dashboard", "--no-open")
	demo.IDE("dashboard", "--no-open")
	machine.Tmux("new-session", "-d", "-s", "scratch")
	machine.IDE("adopt", "scratch")
	p.Sandbox = showcase(machine)
	p.until(`$$(".project").length === 5`)

	for _, stop := range tour {
		p.visit(stop.address)
		p.await(stop.selector, stop.text)
		p.look(stop.name)
	}
	p.visit("/storefront/chat")
	p.click(".empty .button", "What is left")
	p.await(".reply[data-state=done] table", "Tax by region")
	p.look("chat")
	p.visit("/storefront/board")
	for key, name := range map[string]string{"n": "form", "?": "shortcuts", "g": "palette"} {
		p.press(key)
		p.await("dialog[open]", "")
		p.look(name)
		p.press(kb.Escape)
		p.awaitGone("dialog")
	}
}

// look checks that the page fits a phone, has no figure that went wrong, and names each of its
// controls. With -shots it takes the pictures too.
func (p *page) look(name string) {
	p.T.Helper()
	for _, size := range []struct {
		name          string
		width, height int64
	}{{"phone", 390, 800}, {"desktop", 1440, 900}} {
		p.do(chromedp.EmulateViewport(size.width, size.height))
		for _, fault := range eval[[]string](p, `[
			...$$("html, .scroller, .details, .fields").filter((e) => e.scrollWidth > e.clientWidth).map((e) => "too wide: " + e.tagName + "." + e.className),
			...$$("a, button, input, select, textarea").filter((e) => !(e.textContent || e.ariaLabel || e.labels?.length)).map((e) => "no label: " + e.outerHTML),
			...document.body.innerText.match(/.*(undefined|NaN|null|\[object).*/g) ?? [],
		]`) {
			p.T.Errorf("%s on a %s: %s", name, size.name, fault)
		}
		if *shots != "" {
			p.shoot(name+"-"+size.name, "light")
			p.shoot(name+"-"+size.name, "dark")
		}
	}
}

func (p *page) shoot(name, scheme string) {
	p.T.Helper()
	p.check(chromedp.Call(p.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}},
	}))
	picture, err := chromedp.Run(p.tab, chromedp.CaptureScreenshot())
	p.check(struct{}{}, err)
	p.check(struct{}{}, os.MkdirAll(*shots, 0o755))
	p.check(struct{}{}, os.WriteFile(filepath.Join(*shots, name+"-"+scheme+".png"), picture, 0o644))
}

package webtest

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// markup does harm wherever it is taken for HTML.
const markup = `<img src=x onerror="alert(1)"><b>bold</b>`

// page is a tab with the dashboard of a sandbox.
type page struct {
	*sandbox.Sandbox
	tab    context.Context
	served daemon.Dashboard

	mu      sync.Mutex
	errors  []string
	excused []string
}

// open starts the dashboard, and shows the address that follows the #. The test fails on any
// error in the console, which has the violations of the policy too.
func open(s *sandbox.Sandbox, address string) *page {
	s.T.Helper()
	p := &page{Sandbox: s, served: sandbox.JSON[daemon.Dashboard](s, "dashboard", "--no-open", "--port", "0")}
	tab, closeTab := chromedp.NewContext(browser, chromedp.WithNewWindow(false))
	p.tab = tab
	messages := chromedp.Console(tab)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.IsException()) {
				p.mu.Lock()
				p.errors = append(p.errors, message.Text+" "+message.URL)
				p.mu.Unlock()
			}
		}
	})
	s.T.Cleanup(func() {
		if s.T.Failed() {
			text, _ := chromedp.Run(tab, chromedp.Evaluate[string](`location.hash + "\n" + document.body.innerText`))
			s.T.Logf("the page shows %s", text)
		}
		closeTab()
		listening.Wait()
		for _, text := range p.errors {
			if !slices.ContainsFunc(p.excused, func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(text) }) {
				s.T.Errorf("in the console: %s", text)
			}
		}
	})
	// With this, a tab in the background is drawn too. A window for each would cost more than the tests.
	p.check(chromedp.Call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	p.do(chromedp.EmulateViewport(1440, 900), chromedp.Navigate(p.served.URL+"#"+address))
	p.await("#connection", "Live")
	return p
}

// excuse allows the errors that match a pattern, as for a request that the test has fail.
func (p *page) excuse(pattern string) { p.excused = append(p.excused, pattern) }

func (p *page) check(_ struct{}, err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatal(err)
	}
}

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.T.Helper()
	ctx, cancel := context.WithTimeout(p.tab, time.Minute)
	defer cancel()
	p.check(struct{}{}, chromedp.Do(ctx, actions...))
}

// eval gives the value of a script, in which each %s stands for an argument as a string, $ for
// the first element that a selector finds and $$ for all.
func eval[T any](p *page, script string, args ...string) T {
	p.T.Helper()
	for _, arg := range args {
		quoted, _ := json.Marshal(arg) // a string always encodes
		script = strings.Replace(script, "%s", strings.ReplaceAll(string(quoted), "%", `\u0025`), 1)
	}
	ctx, cancel := context.WithTimeout(p.tab, time.Minute)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](
		"{const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)]; "+script+"}", chromedp.EvalAwaitPromise))
	if err != nil {
		p.T.Fatalf("%s: %v", script, err)
	}
	return value
}

// until waits for a script to be true.
func (p *page) until(script string, args ...string) {
	p.T.Helper()
	p.Await(fmt.Sprintf("%s holds for %q", script, args), func() bool { return eval[bool](p, "Boolean("+script+")", args...) })
}

// await waits for an element that has some text in it.
func (p *page) await(selector, text string) {
	p.T.Helper()
	p.until(`$$(%s).some((e) => e.textContent.includes(%s))`, selector, text)
}

func (p *page) awaitGone(selector string) {
	p.T.Helper()
	p.until(`!$(%s)`, selector)
}

func (p *page) awaitFocus(selector string) {
	p.T.Helper()
	p.until(`document.activeElement.matches(%s)`, selector)
}

// awaitAsText waits for markup, and fails if any of it has become an element.
func (p *page) awaitAsText(selector string) {
	p.T.Helper()
	p.await(selector, markup)
	if eval[bool](p, `Boolean($("b, img[onerror]"))`) {
		p.T.Errorf("text was taken for HTML in %s", selector)
	}
}

// click waits for an element with some text that a pointer could reach. It is found and clicked
// in one step, as a live update could move it in between.
func (p *page) click(selector, text string) {
	p.T.Helper()
	p.until(`$$(%s).some((e) => {
		if (!e.textContent.includes(%s) || e.ariaBusy === "true") return false;
		e.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = e.getBoundingClientRect();
		if (!e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))) return false;
		e.focus();
		e.click();
		return true;
	})`, selector, text)
}

// clickAgain is the second half of a double click.
func (p *page) clickAgain(selector string) {
	p.T.Helper()
	p.until(`$(%s)?.dispatchEvent(new MouseEvent("click", {detail: 2}))`, selector)
}

// press sends keys to whatever has the focus.
func (p *page) press(keys string) {
	p.T.Helper()
	for _, key := range keys {
		// A keyboard's text comes with the press, so a page that takes the press gets no text.
		events := kb.Encode(key)
		down, up := *events[0], *events[len(events)-1]
		down.Text = events[1].Text
		p.check(chromedp.Call(p.tab, input.DispatchKeyEvent, down))
		p.check(chromedp.Call(p.tab, input.DispatchKeyEvent, up))
	}
}

// fill pastes over what a box holds.
func (p *page) fill(selector, text string) {
	p.T.Helper()
	p.click(selector, "")
	p.until(`document.activeElement.select() ?? true`)
	p.check(chromedp.Call(p.tab, input.InsertText, input.InsertTextParams{Text: text}))
}

// say writes in a box, and presses Enter.
func (p *page) say(selector, text string) {
	p.T.Helper()
	p.fill(selector, text)
	p.press(kb.Enter)
}

// visit follows a link within the page.
func (p *page) visit(address string) {
	p.T.Helper()
	eval[bool](p, `location.hash = %s; new Promise((drawn) => setTimeout(() => requestAnimationFrame(() => drawn(true))))`, address)
}

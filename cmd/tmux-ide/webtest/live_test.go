package webtest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

func TestASaveShowsAtOnce(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Write("ide.yml", shellOnly)
	p := open(s, "/shop/panes")
	p.click(".empty .button", "Launch")

	// The draft, its caret and the focus outlast a reshape.
	p.fill("[aria-label='Type into Shell']", "echo one")
	p.press(kb.Home)
	s.Write("ide.yml", "name: shop\nrows: [{panes: [{title: Logs, size: 25%}, {title: Shell}]}]\n")
	p.await(".pane h2", "Logs")
	p.until(`Math.abs($("[aria-label=Shell]").offsetWidth / $("[aria-label=Logs]").offsetWidth - 3) < 0.2`)
	p.press("#")
	p.until(`$("[aria-label='Type into Shell']").value === "#echo one"`)

	p.press(kb.Escape + "6")
	p.await(".verdict", "as declared")
	s.Write("ide.yml", "name: shop\nrows:\n  - size: wide # "+markup+"\n    panes: [{title: Shell}]\n")
	p.await(".problem", "ide.yml:3:11")
	p.await(".source mark", "wide")
	p.awaitAsText(".source")
	p.until(`document.title.startsWith("(")`)

	p.click(".top .button", "Pause")
	p.await(".top .badge", "paused")
	s.Write("ide.yml", "name: shop\nrows: [{panes: [{title: Logs}, {title: Shell}, {title: Extra}]}]\n")
	p.await(".verdict", "The loop is paused")
	p.click(".top .button", "Resume")
	s.Pane("Extra")

	p.press("2")
	p.await(".empty", "No tasks yet")
	s.Write(".tasks/tasks/a.json", `{"id": "7", "title": "Written by hand"}`)
	p.awaitIn(schema.Todo, "Written by hand")
	p.press("1")
	p.until(`$("[aria-label='Type into Shell']")?.value === "#echo one"`)
}

func TestWhatGitBringsWaitsForApproval(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Write("ide.yml", shellOnly)
	s.Run("sh", "-c", "git init -q && git add . && git commit -qm Ours && git checkout -qb theirs")
	s.Write("ide.yml", "name: shop\nrows: [{panes: [{title: Shell}, {title: New, command: echo pulled in}]}]\n")
	s.Run("sh", "-c", "git commit -qam Theirs && git checkout -q -")
	s.IDE("--detach")
	p := open(s, "/shop/plan")

	s.Run("git", "checkout", "-q", "theirs")
	p.await(".verdict", "Git has changed ide.yml")
	p.await(".declared", "command: echo pulled in")
	p.until(`document.title.startsWith("(1)")`)
	p.look("held")
	p.click(".panel .button", "Approve and apply")
	s.AwaitScreen(s.Pane("New").ID, "pulled in")
	p.await(".verdict", "as declared")
}

func TestReconnect(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Launch(shellOnly)
	p := open(s, "/shop/board")
	p.excuse(`net::ERR_|401 \(Unauthorized\)`)
	p.click("#new-task", "")
	p.fill("[name=title]", "Half a thought")

	s.IDE("daemon", "stop")
	p.await(".trouble", "Reconnecting")
	p.look("reconnecting")
	s.IDE("task", "create", "Made meanwhile")
	s.IDE("daemon", "restart")
	p.awaitIn(schema.Todo, "Made meanwhile")
	p.awaitGone(".trouble .notice")
	p.press(kb.Enter)
	p.awaitIn(schema.Todo, "Half a thought")

	s.IDE("dashboard", "--close")
	port := strings.TrimPrefix(eval[string](p, "location.host"), "127.0.0.1:")
	renewed := sandbox.JSON[daemon.Dashboard](s, "dashboard", "--no-open", "--port", port)
	p.await(".trouble", "token has expired")
	p.look("expired")
	p.do(chromedp.Reload())
	p.await("h1", "This dashboard is locked")
	p.until(`getComputedStyle(document.body).display === "grid"`) // the policy allows its style
	p.look("locked")
	p.do(chromedp.Navigate(renewed.URL))
	p.await(".project", "0 of 2 tasks")
}

func TestMissedEventsStayInOrder(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Write("ide.yml", shellOnly)
	p := open(s, "/shop/events")
	p.excuse(`net::ERR_`)
	p.await(".empty", "Nothing has happened")
	add := func(from, to int64) {
		var events []journal.Event
		for n := from; n <= to; n++ {
			events = append(events, journal.Event{Seq: n, Timestamp: time.Unix(1e9+n, 0), Type: journal.Send, Message: fmt.Sprintf("Number %d.", n)})
		}
		p.check(struct{}{}, journal.Journal(filepath.Join(stateDir(s), "events.jsonl")).Append(events))
	}

	s.IDE("daemon", "stop")
	add(1, 210) // more than a snapshot has
	s.IDE("daemon", "restart")
	p.await(".event", "Number 210.")
	add(211, 211)
	p.await(".event", "Number 211.")
	if second := eval[string](p, `$$(".event p")[1].textContent`); second != "Number 210." {
		t.Errorf("the event before the last is %q", second)
	}
}

func TestOneStreamAndNoneWhileHidden(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Launch(shellOnly)
	p := open(s, "/")
	eval[bool](p, `window.signals = [];
		const plain = fetch;
		window.fetch = (url, options) => (options.signal && signals.push(options.signal), plain(url, options));
		window.hide = (hidden) => {
			Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
			return document.dispatchEvent(new Event("visibilitychange"));
		};
		true`)
	const streams = `signals.filter((signal) => !signal.aborted).length`
	p.click(".project h2 a", "shop")
	p.await(".screen", "")
	p.click(".tabs a", "Events")
	p.await(".event", "started")
	p.click(".tabs a", "Panes")
	p.until(`$(".screen") && signals.length >= 3 && ` + streams + ` === 1`)

	eval[bool](p, `hide(true)`)
	p.until(streams + ` === 0`)
	s.IDE("task", "create", "Unseen")
	s.IDE("send", "Shell", "echo $((6*7))!")
	eval[bool](p, `hide(false)`)
	p.await(".screen", "42!")
	p.await(".tabs .count", "1")
}

func TestKeysAndTheme(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Write("ide.yml", shellOnly)
	s.IDE("task", "create", "Paint the door")
	p := open(s, "/shop/events")

	p.click("#help", "")
	p.await("dialog[open]", "Switch the theme")
	p.press(kb.Escape)
	p.awaitFocus("#help")

	p.await(".empty", "Nothing has happened")
	p.press("gdoor" + kb.Enter)
	p.await(".drawer h2", "Paint the door")
	p.press(kb.Escape)

	const background = `getComputedStyle(document.body).backgroundColor`
	p.press("t")
	light := eval[string](p, background)
	p.press("t")
	p.do(chromedp.Reload())
	p.await("#theme[title='Theme: dark']", "")
	if dark := eval[string](p, background); dark == light {
		t.Errorf("both themes are %s", dark)
	}
}

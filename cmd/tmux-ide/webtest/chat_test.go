package webtest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// ask waits for the reply before to be over, as Enter does nothing until then.
func (p *page) ask(question string) {
	p.T.Helper()
	p.awaitGone("#stop")
	p.say("#question", question)
}

func TestChat(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Write("ide.yml", shellOnly)
	p := open(s, "/shop/chat")

	p.ask("Hello")
	p.await(".reply[data-state=done]", "Claude answers.")
	p.awaitFocus("#question")
	p.ask("Show markup " + markup)
	p.awaitAsText(".question")
	p.awaitAsText(".reply .markdown")
	p.await(".markdown strong", "weight")
	p.await(".markdown", "a trap")
	p.awaitGone(".markdown a")

	// A reply can be stopped, and goes on over a reload if it is not.
	p.ask("Answer slowly")
	p.await(".reply[data-state=streaming]", "First half.")
	p.click("#stop", "")
	p.await(".reply[data-state=cancelled]", "First half.")
	p.ask("Again, slowly")
	p.await(".reply[data-state=streaming]", "First half.")
	p.do(chromedp.Reload())
	p.await(".reply[data-state=streaming]", "First half.")
	p.fill("#question", "A draft")
	s.Write("go-on", "")
	p.await(".reply[data-state=done]", "First half. Second half.")
	p.until(`document.activeElement.value === "A draft"`)

	p.click("[data-provider=codex]", "")
	p.await("[data-provider=codex][aria-pressed=true]", "")
	p.ask("And you?")
	p.await(".reply[data-state=done]", "Codex has read that.")
	p.ask("Now fail")
	p.await(".reply[data-state=failed] [role=alert]", "you are not signed in")

	p.click("[data-verb=rename]", "")
	p.press("Mine" + kb.Enter)
	p.await(".conversation h2", "Mine")
	p.awaitFocus(".threads a")

	p.click("#new-chat", "")
	p.await(".empty", "Ask about this project")
	p.excuse(`400 .*/messages`)
	p.ask(strings.Repeat("x", 64<<10+1)) // a refusal leaves the text, and no thread
	p.await(".toast", "at most 64 KiB")
	p.until(`$("#question").value.length > 65536`)
	p.ask("Another")
	p.await(".threads .open", "Another")
	p.await(".reply[data-state=done]", "Codex answers.")
	p.click(".open [data-verb=delete]", "")
	p.click(".asking .danger", "Delete")
	p.until(`$$(".threads li").length === 1 && $(".conversation .empty")`)
	p.click(".threads a", "Mine")
	p.until(`$$(".reply").length === 6`)
}

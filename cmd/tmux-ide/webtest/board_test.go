package webtest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema"
)

const shellOnly = "name: shop\nrows: [{panes: [{title: Shell}]}]\n"

func (p *page) awaitIn(status schema.Status, title string) {
	p.T.Helper()
	p.await("[data-status="+string(status)+"] .card", title)
}

func (p *page) task(id string) schema.TaskJSON {
	p.T.Helper()
	return sandbox.JSON[struct{ Task schema.TaskJSON }](p.Sandbox, "task", "show", id).Task
}

func TestCreateEditAndDeleteATask(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Write("ide.yml", shellOnly)
	p := open(s, "/shop/board")

	p.click(".empty .button", "New task")
	p.fill("[name=tags]", "api, urgent")
	p.say("[name=title]", markup)
	p.awaitAsText("[data-status=todo] .card")
	if task := p.task("001"); task.Title != markup || strings.Join(task.Tags, " ") != "api urgent" {
		t.Errorf("the file has %+v", task)
	}
	p.awaitGone("dialog")

	p.press("n")
	p.fill("[name=depends_on]", "1")
	p.press(kb.Escape) // which only leaves the box, once there is something to lose
	p.awaitFocus(".asking footer .button")
	p.say("[name=title]", "Second")
	p.awaitIn(schema.Todo, "After 001")

	// A refusal stays in the form, beside what was typed.
	p.excuse(`409 .*/task/001`)
	p.click("#task-001", "")
	p.awaitAsText(".drawer h2")
	p.click("#edit-task", "")
	p.fill("[name=title]", "First")
	p.say("[name=depends_on]", "002")
	p.await(".asking [role=alert]", "dependency cycle")

	// What another has changed meanwhile is kept.
	s.IDE("task", "edit", "001", "-d", "Written elsewhere")
	p.await(".drawer", "Written elsewhere")
	p.say("[name=depends_on]", " ")
	p.await(".drawer h2", "First")
	if task := p.task("001"); task.Title != "First" || task.Description != "Written elsewhere" {
		t.Errorf("the file has %+v", task)
	}
	p.awaitFocus("#edit-task")
	p.press(kb.Escape)
	p.awaitFocus("#task-001")

	p.press(kb.ArrowDown + kb.Enter)
	p.await(".drawer h2", "Second")
	p.do(chromedp.Reload())
	p.await(".drawer h2", "Second")
	p.click("#delete-task", "")
	p.click(".asking .danger", "Delete")
	p.awaitGone("dialog, #task-002")
	if s.Try("tmux-ide", "task", "show", "002").Status == 0 {
		t.Error("the task is still there")
	}
}

func TestApproveRejectAndRetry(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for i, title := range []string{"Good work", "Poor work"} {
		s.IDE("task", "create", title, "--review")
		s.IDE("task", "claim", fmt.Sprint(i+1), "-a", "Bo")
		s.IDE("task", "done", fmt.Sprint(i+1))
	}
	s.IDE("task", "create", "Hopeless", "--max-retries", "0")
	s.IDE("task", "claim", "003", "-a", "Bo")
	s.IDE("task", "fail", "003", "no database")
	s.IDE("task", "create", "Later", "--depends", "003")
	files, _ := filepath.Glob(s.Path(".tasks/tasks/001*"))
	unapproved := s.Read(files[0])
	s.Launch(shellOnly + "orchestrator: {enabled: true}\n")
	p := open(s, "/shop/board?task=004")
	p.await(".explanation", "003")
	p.press(kb.Escape)

	p.click(".card:has(#task-001) [data-verb=approve]", "")
	p.awaitIn(schema.Done, "Good work")
	p.awaitFocus("#task-001")
	p.clickAgain("[data-verb=approve]") // the next card has moved under the pointer

	p.click(".card:has(#task-002) [data-verb=reject]", "")
	p.fill("[name=reason]", "It has no tests")
	p.click(".asking .primary", "")
	p.awaitIn(schema.Todo, "rejected by dashboard: It has no tests")

	p.awaitIn(schema.Review, "no database")
	p.click("[data-verb=retry]", "")
	p.awaitIn(schema.Todo, "Hopeless")
	if task := p.task("003"); task.Status != schema.Todo {
		t.Errorf("the file has %+v", task)
	}

	s.Write(files[0], unapproved) // as git stash would
	p.awaitIn(schema.Review, "On hold: its file has gone back")
	p.look("rewound")
	p.awaitGone("[data-verb=approve]")
	p.click("#task-001", "")
	p.await(".explanation", "git stash pop")
	p.click(".drawer .button", "Reopen")
	p.awaitIn(schema.Todo, "Good work")
	p.awaitGone(".card:has(#task-001) .why")
}

// writeThousand gives a project 1,000 tasks in layers of 40, each after two of the layer before.
func writeThousand(s *sandbox.Sandbox) {
	const layer = 40
	for n := 1; n <= 1000; n++ {
		task := &schema.Task{ID: fmt.Sprintf("%04d", n), Title: fmt.Sprintf("Port module %d to the new store", n), Status: schema.Todo, Priority: 2, Tags: []string{"port"}}
		if before := (n-1)/layer*layer - layer; before >= 0 {
			task.DependsOn = []string{fmt.Sprintf("%04d", n-layer), fmt.Sprintf("%04d", before+1+(n+2)%layer)}
		}
		if n <= 200 {
			task.Status = schema.Done
		}
		writeTask(s, task)
	}
	s.Write("ide.yml", shellOnly)
}

func TestALargeBoardKeepsItsPlace(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	writeThousand(s)
	p := open(s, "/shop/board")
	p.await("[data-status=todo] .count", "800")
	if cards := eval[int](p, `$$(".card").length`); cards > 100 {
		t.Errorf("%d cards are drawn at once", cards)
	}

	// Scrolling brings more, and a change above moves neither the focus nor what is in sight.
	p.until(`$("#task-0270") ?? void ($("[data-status=todo] .cards").scrollTop = 1e6)`)
	const top = `Math.round($("#task-0260").getBoundingClientRect().top)`
	before := eval[int](p, `$("#task-0260").focus(); `+top)
	s.IDE("task", "done", "0201")
	p.await("[data-status=todo] .count", "799")
	if after := eval[int](p, top); after < before-1 || after > before+1 {
		t.Errorf("the card has moved from %d to %d", before, after)
	}
	p.awaitFocus("#task-0260")
	s.IDE("task", "update", "0260", "-s", "in-progress", "-a", "Bo")
	p.awaitFocus("[data-status=in-progress] #task-0260")

	p.press("/987")
	p.until(`$$(".card").length === 1 && $("#task-0987")`)
	p.click(".tabs a", "Board")
	p.until(`$("#search").value === "" && $$(".card").length > 1`)

	p.click(".tabs a", "Graph")
	p.until(`$$(".node").length === 1000`)
	p.click(".segments button", "Critical")
	p.until(`$$(".node").length === 20 && $$(".node.critical").length === 20`)
}

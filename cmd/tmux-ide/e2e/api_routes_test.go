package e2e

import (
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

func TestAPIEveryRoute(t *testing.T) {
	u := newUser(t)
	u.Write(u.barePath()+"/claude", chatStandIn)
	u.Write("ide.yml", shells("Shell"))
	c := u.apiClient()
	readAll := func() {
		for _, route := range c.all("{id}") {
			if strings.HasPrefix(route, "GET") && !strings.Contains(route, "{id}") && !strings.HasSuffix(route, "/mission") {
				c.expect(200, route, "")
			}
		}
	}
	readAll() // of a project that has nothing, and has never run
	c.expect(404, "GET P/mission", "", "MISSION_NOT_SET")
	c.expect(409, "POST P/send", `{"target": "Shell", "message": "x"}`, "NOT_RUNNING")
	c.expect(409, "POST P/pause", "", "NOT_RUNNING")

	c.useMission()
	c.useTasks()
	c.useSession()
	c.useChat()
	readAll()
	c.expect(200, "POST P/stop", "", `"status":"stopped"`)
	c.expect(200, "GET /api/sessions", "", `"name":"project"`, `"running":false`, `"totalTasks":3`)
	readAll()
	for route := range c.routes {
		if !c.used[route] {
			t.Errorf("%s is not tested", route)
		}
	}
}

func (c *apiClient) useMission() {
	c.u.IDE("mission", "create", "A shop")
	c.u.Write(".tasks/validation-contract.md", "- **VAL-1**: it has pages\n- **VAL-2**: it has a cart\n")
	c.u.Write("plans/cart.md", "# The cart\n")
	c.expect(201, "POST P/milestones", `{"title": "Pages", "sequence": 1, "description": "All"}`, `"ok":true`, `"id":"M1"`)
	c.expect(201, "POST P/milestones", `{"title": "Cart", "sequence": 2}`, `"id":"M2"`)
	c.expect(400, "POST P/milestones", `{"sequence": 3}`, "title")
	c.expect(200, "POST P/mission/plan-complete", "", `"status":"active"`)
	c.expect(409, "POST P/milestones/M2", `{"status": "done"}`, "cannot become done")
	c.expect(200, "POST P/milestones/M2", `{"status": "locked", "title": "Basket"}`, `"title":"Basket"`)
	c.expect(404, "POST P/milestones/M9", `{"title": "x"}`, "MILESTONE_NOT_FOUND")
	c.expect(200, "GET P/milestones", "", `"taskCount":0`, "Basket")
	c.expect(200, "GET P/milestones/M1", "", `"tasks":[]`)
	c.expect(200, "POST P/validation/assert/VAL-1", `{"status": "passing", "evidence": "seen", "verifiedBy": "Ada"}`, `"assertionId":"VAL-1"`, `"verifiedBy":"Ada"`)
	c.expect(404, "POST P/validation/assert/VAL-9", `{"status": "passing"}`)
	c.expect(400, "POST P/validation/assert/VAL-1", `{"status": "fine"}`, "passing")
	c.expect(200, "GET P/validation", "", `"contract":`, `"state":`, "seen")
	c.expect(200, "GET P/validation/coverage", "", `"unclaimed":["VAL-1","VAL-2"]`, `"duplicates"`)
	c.expect(200, "GET P/mission", "", "A shop", `"passing":1`)
	c.expect(200, "GET P/plans", "", `"path":"plans/cart.md"`)

	c.expect(201, "POST P/goals", `{"title": "Sell", "acceptance": "It sells"}`, `"id":"01"`)
	c.expect(201, "POST P/goals", `{"title": "Spare"}`)
	c.expect(400, "POST P/goals", `{}`, "title")
	c.expect(200, "POST P/goals/01", `{"priority": 1}`, `"priority":1`)
	c.expect(200, "DELETE P/goals/02", "", `"deleted":"02"`)
	c.expect(404, "GET P/goals/02", "", "GOAL_NOT_FOUND")
}

func (c *apiClient) useTasks() {
	c.expect(201, "POST P/task", `{"title": "<b>é</b>", "priority": 1, "goal": "01", "tags": ["ui"], "review": true, "milestone": "M1", "fulfills": ["VAL-2"]}`, `"id":"001"`)
	c.u.contains(c.u.IDE("task", "list"), "<b>é</b>")
	c.expect(201, "POST P/task", `{"title": "Second", "depends_on": ["001"], "specialty": "css", "tags": ["ui"]}`)
	c.expect(201, "POST P/task", `{"title": "Spare"}`)
	for body, cause := range map[string]string{
		`{}`: "title", `{"title": " "}`: "title", `{"title": 1}`: "title", `{"title": "x", "titel": "y"}`: "titel", `{"title": "x", "priority": 1.5}`: "priority",
		`{"title": "x", "review": "maybe"}`: "review", `{"title": `: "JSON", ``: "body", `[]`: "object", `null`: "object",
	} {
		c.expect(400, "POST P/task", body, cause)
	}
	c.expect(409, "POST P/task/001", `{"depends_on": ["002"]}`, "CYCLE")
	c.expect(200, "POST P/task/002", `{"assignee": "Ada", "description": "More"}`, `"assignee":"Ada"`)
	c.expect(200, "POST P/task/002", `{"assignee": null, "specialty": "", "tags": []}`, `"assignee":null`, `"specialty":null`, `"tags":[]`, "More")
	c.expect(200, "GET P/explain/002", "", "001")
	c.expect(404, "GET P/explain/nothing", "")
	c.expect(200, "GET P/goals/01", "", `"id":"001"`)
	c.expect(200, "DELETE P/task/003", "", `"deleted":"003"`)
	c.expect(404, "DELETE P/task/003", "", "TASK_NOT_FOUND")

	start := func() { c.expect(200, "POST P/task/001", `{"status": "in-progress", "assignee": "Ada"}`) }
	c.expect(409, "POST P/task/001/approve", "")
	start()
	c.expect(200, "POST P/task/001/fail", `{"reason": "It broke"}`, `"status":"todo"`, "It broke")
	c.expect(200, "POST P/task/001/retry", "", `"retryCount":0`)
	start()
	c.expect(200, "POST P/task/001/done", "", `"status":"review"`)
	c.expect(409, "POST P/task/001/approve", `{"attempt": 1}`, "STALE_ATTEMPT")
	c.expect(400, "POST P/task/001/reject", "", "reason")
	c.expect(200, "POST P/task/001/reject", `{"reason": "Too slow"}`, "Too slow")
	start()
	c.expect(200, "POST P/task/001/done", "{}")
	c.expect(200, "POST P/task/001/approve", "", `"status":"done"`)
	c.expect(200, "GET P/task/1", "", `"title":"Sell"`, `"title":"A shop"`)
	c.expect(201, "POST P/research/trigger", `{"type": "periodic"}`, `"task":`)
	c.expect(400, "POST P/research/trigger", `{"type": ""}`)
}

func (c *apiClient) useSession() {
	u := c.u
	u.Write(u.home("stand-in.sh"), standInScript)
	u.Write("ide.yml", "before: echo broken; false\n"+shells("Shell"))
	c.expect(500, "POST P/launch", "", "BEFORE_HOOK_FAILED")
	u.Write("ide.yml", "# Mine\n"+oneRow("title: Shell", standIn("Lead", "", "role: lead")))
	c.expect(200, "POST P/launch", "", `"session":"project"`, `"status":"running"`)
	u.IDE("wait", "agent", "Lead")
	shell := u.Pane("Shell")
	u.awaitPrompt(shell.ID)
	c.expect(200, "GET P/panes", "", `"name":"Shell"`, `"type":"agent"`, `"currentCommand":"`+u.Shell()+`"`)
	c.expect(200, "GET P", "", `"paneTitle":"Lead"`, `"isBusy":false`, `"orchestratorConfig":`)
	c.expect(200, "POST P/send", `{"target": "Lead", "message": "Hello, $USER"}`, `"busyStatus":"agent"`)
	u.awaitHeard("Lead", "Hello, $USER")
	c.expect(404, "POST P/send", `{"target": "Nobody", "message": "x"}`, "PANE_NOT_FOUND")
	c.expect(400, "POST P/send", `{"target": "Shell"}`, "message")
	c.expect(400, "POST P/send", `{"target": "", "message": "x"}`, "target")
	c.expect(200, "POST P/inject", `{"paneId": "`+shell.ID+`", "text": "printf 4%s"}`, `"busyStatus":"idle"`)
	c.expect(200, "POST P/inject", `{"paneId": "`+shell.ID+`", "text": "! 2", "sendEnter": true}`)
	u.AwaitScreen(shell.ID, "42!")

	c.expect(200, "POST P/pause", "", `"status":"paused"`)
	c.expect(200, "POST P/config", `{"kind": "add-pane", "row": 0, "title": "New"}`, `"title":"New"`, `"configPath":`)
	u.contains(u.Read("ide.yml"), "# Mine", "New")
	c.expect(400, "POST P/config", `{"kind": "set", "path": "rows.0.size", "value": "huge"}`, "size")
	c.expect(400, "POST P/config", `{"kind": "explode"}`, "explode")
	c.expect(200, "GET P/plan", "", `"paused":true`, `"converged":false`)
	c.expect(200, "POST P/resume", "")
	c.expect(200, "POST P/reconcile", "")
	u.Pane("New")
	c.expect(200, "GET P/orchestrator/health", "", `"ticking":true`, `"totalCompleted":1`, `"totalFailed":`)
	c.expect(200, "GET P/events", "", `"relative":`)
	c.expect(200, "POST P/restart", "")
	if u.Pane("Shell").PID == shell.PID {
		c.T.Error("a restart left the shell")
	}
}

func (c *apiClient) useChat() {
	c.expect(200, "GET P/chat/providers", "", `{"name":"claude","available":true,"trouble":""}`, `{"name":"codex","available":false,"trouble":"codex was not found`)
	c.expect(400, "POST P/chat/threads", `{"provider": "sh"}`, "claude")
	c.expect(201, "POST P/chat/threads", "", `"provider":"claude"`, `"title":"New chat"`, `"busy":false`)
	thread := "P/chat/threads/" + sandbox.Call[chatThreads](c.API, "GET "+apiProject+"/chat/threads", "").Threads[0].ID
	c.expect(400, "POST "+thread+"/messages", `{"text": " "}`)
	c.expect(400, "POST "+thread+"/messages", `{"text": "`+strings.Repeat("x", 64<<10+1)+`"}`, "64 KiB")
	c.expect(201, "POST "+thread+"/messages", `{"text": "Why\n is **it** so? hang"}`, `"title":"Why is **it** so? hang"`, `"busy":true`, `"tag":"strong"`)
	c.expect(200, "GET "+thread+"/stream", "")
	c.expect(409, "POST "+thread+"/messages", `{"text": "Well?"}`, "still being written")
	c.expect(400, "POST "+thread, `{"title": " "}`)
	c.expect(200, "POST "+thread, `{"title": "Mine", "provider": "codex"}`)
	c.expect(200, "POST "+thread+"/cancel", "", `"busy":false`)
	c.expect(200, "GET "+thread, "", `"title":"Mine","provider":"codex"`, `"state":"cancelled"`)
	c.expect(200, "DELETE "+thread, "")
	c.expect(404, "GET "+thread, "")
	c.expect(404, "GET "+thread+"/stream", "")
}

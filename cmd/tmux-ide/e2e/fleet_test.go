package e2e

import (
	"os"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/schema"
)

// plainFleet loses no worker that lives. If one stops with no time for a farewell, its keys
// expire while a test still waits.
var plainFleet = oneRow(fleetAgent) + orchestratorOn + "  heartbeat_timeout: 20000\n" + fleetOn

func TestFleetHasOneController(t *testing.T) {
	c := newSite(t, oneRow(fleetAgent)+orchestratorOn+fleetOn)
	c.IDE("--detach")
	second := c.clone("second")
	c.contains(second.refused(schema.CodeConflict, "--detach"), "another controller", "tmux-ide join")
	equal(second, "panes", len(second.Panes()), 0)

	// Once the first has stopped, the second may take over, and a worker follows it.
	w := c.worker("w")
	c.IDE("stop")
	w.awaitReason("fleet", "no controller is in charge")
	second.IDE("--detach")
	c.refused(schema.CodeConflict, "--detach")
	w.IDE("task", "create", "For the second")
	// The command keeps it for later if the worker is slow to find its new controller.
	second.Await("it has arrived", func() bool { return len(second.tasks()) > 0 })
	equal(second, "tasks", second.taskTitles(), []string{"For the second"})
	equal(c.user, "tasks", len(c.tasks()), 0)
}

func TestFleetRefusesALateResult(t *testing.T) {
	c := newSite(t, oneRow(fleetAgent)+orchestratorOn+soonLost+fleetOn)
	c.launchAlone()
	slow := c.clone("slow")
	line := c.relayFor(slow)
	c.join("slow", slow).hold()
	c.create("Paint")
	slow.awaitHolding()

	line.cut(true)
	c.awaitTask("001", "todo")
	other := c.clone("other")
	other.hold()
	other.IDE("join", "--detach", "--name", "other")
	other.awaitHolding()
	line.cut(false)
	c.Await("the first worker is back", func() bool { return len(c.agentsOn("slow")) > 0 })
	c.contains(slow.release(), "attempt 1", "task 001")
	equal(c.user, "the task", c.task("001").Status, "in-progress")

	other.release()
	c.awaitDone(1)
	equal(c.user, "the result", c.tasks()[0].Summary, "other")
}

func TestFleetWorkersHaveNamesOfTheirOwn(t *testing.T) {
	c := newSite(t, plainFleet)
	c.launchAlone()
	first, second := c.worker("box"), c.clone("second")
	second.refused(schema.CodeExists, "join", "--detach", "--name", "box")

	first.IDE("stop")
	c.Await("its name is free", func() bool { return c.redis.Exists(t.Context(), "tmux-ide:worker:box").Val() == 0 })
	c.join("box", second)
	first.IDE("--detach")
	first.awaitReason("fleet", "a worker named box already")
	c.create("Paint")
	c.awaitDone(1)
	equal(c.user, "the result", c.tasks()[0].Summary, "second")
}

func TestFleetCommandsOnAWorker(t *testing.T) {
	c := newSite(t, plainFleet)
	c.launchAlone()
	w := c.worker("w")
	w.hold()
	w.create("Paint", "-d", "Two coats")
	w.awaitHolding()
	c.contains(w.IDE("task", "list"), "Paint")
	c.contains(w.IDE("dispatch", "001"), "Two coats", "tmux-ide task done 001")
	w.refused(schema.CodeTaskNotFound, "task", "done", "7")
	w.refused(schema.CodeTaskNotFound, "wait", "task", "7")
	w.refused(schema.CodeTimeout, "wait", "task", "1", "--timeout", "0.2")
	waiting, output := w.background("wait", "task", "1")
	w.release()
	w.must(waiting.Wait())
	c.contains(w.Read(output), "Task 001 is done.")
	w.IDE("mission", "set", "Shop")
	c.contains(c.IDE("mission", "show"), "Shop")

	answer := w.Serve().Try("POST /api/project/project/task", `{"title": "Stray"}`)
	equal(w, "the API's status, with "+answer.Body, answer.Status, 409)
	c.contains(answer.Body, "worker")
	w.refused(schema.CodeConflict, "task", "init")
	_, err := os.Stat(w.Path(".tasks"))
	equal(w, "the clone has no .tasks", os.IsNotExist(err), true)

	w.IDE("leave")
	c.Await("the worker has gone", func() bool { return len(c.agents()) == 0 })
	w.create("Its own")
	equal(c.user, "the controller's tasks", c.taskTitles(), []string{"Paint"})
}

func TestFleetShowsAndReachesAgents(t *testing.T) {
	c := newSite(t, oneRow(fleetAgent, "title: Shell")+orchestratorOn+fleetOn)
	c.IDE("--detach")
	c.awaitKey("agent:Dev:status", "idle")
	w := c.worker("box")
	c.contains(c.IDE("status"), "On other machines", "Dev@box")
	c.contains(c.IDE("agent", "list"), "Dev@box", "on box")
	c.contains(c.IDE("agent", "explain", "Dev@box"), "on box")

	c.send("delivered", "send", "Dev@box", "It's $(touch ran)")
	w.awaitHeard("Dev", "touch")
	equal(w, "what it has read", w.heard("Dev", "touch"), []string{"It's $(touch ran)"})
	equal(c.user, "what its namesake has read", len(c.heard("Dev", "touch")), 0)
	c.refused(schema.CodeUsage, "send", "Dev@box", "--raw", "/clear")
	c.refused(schema.CodeUsage, "agent", "restart", "Dev@box")
	c.contains(c.refused(schema.CodeUsage, "logs", "Dev@box"), "on box")
	c.contains(c.refused(schema.CodeUsage, "wait", "output", "Dev@box", "agent"), "on box")

	top := c.openView(120, 30, "tmux-ide top")
	top.shows(`Dev@box.* on box`)
	top.press("Down") // past the controller's own, which has been idle longer
	top.shows(`enter +message`)
	top.press("Enter", "From top", "Enter")
	w.awaitHeard("Dev", "From top")
	c.contains(c.Serve().Try("GET /api/project/project", "").Body, `"host":"box"`)

	c.create("Paint", "-a", "Dev@box")
	c.awaitDone(1)
	equal(c.user, "the result", c.tasks()[0].Summary, "box")
}

func TestFleetExecAgent(t *testing.T) {
	c := newSite(t, oneRow("title: Run, agent: exec, command: sh ~/exec.sh")+orchestratorOn+"  before_run: echo $TMUX_IDE_TASK >>before\n  after_run: echo $TMUX_IDE_TASK >>after\n"+fleetOn)
	c.launchAlone()
	w := c.clone("w")
	w.script("exec.sh", execScript)
	c.join("w", w)
	c.create("echo disk $((50+50))% full; exit 3", "--max-retries", "0")
	c.create("true", "-d", "Two\nlines")
	c.awaitTask("002", "done")
	c.contains(c.awaitTask("001", "review").LastError, "status 3", "disk 100% full")
	c.contains(w.Read("prompt-002"), "Two\nlines")
	c.awaitFile("after", "002\n")
	equal(c.user, "the hooks", []string{w.Read("before"), w.Read("after"), c.Read("before")}, []string{"001\n002\n", "", ""})
	c.refused(schema.CodeUsage, "send", "Run", "Hello")
}

func TestFleetCodeReachesTheMergeQueue(t *testing.T) {
	c := newSite(t, oneRow(fleetAgent)+orchestratorOn+"  isolation: worktree\n  gate: test ! -e bad\n"+fleetOn)
	c.launchAlone()
	w := c.clone("w")
	// The first try at 002 fails the gate. Each task lists the files that it started from.
	w.Write(w.home("work"), `seen=$(echo f0*); echo "$seen" >"f$id"
if [ -e bad ]; then rm bad; elif [ "$id" = 002 ]; then touch bad; fi
git add -A && git commit --quiet -m "Work on $id"
`)
	c.join("w", w)
	c.create("First")
	c.create("Second", "--depends", "001")
	c.awaitTask("002", "done")
	equal(c.user, "what has landed", c.Run("git", "show", "main:f002"), "f001 f002")
	equal(c.user, "attempts", len(c.task("002").Attempts), 2)
	c.Await("the remote has only main", func() bool { return c.Run("git", "-C", c.remote, "branch", "--format=%(refname:short)") == "main" })
	equal(c.user, "commits on the remote's main", c.Run("git", "-C", c.remote, "rev-list", "--count", "main"), "1")
}

func TestFleetAgentKeys(t *testing.T) {
	c := newSite(t, plainFleet+"  prefix: 'shop:'\n")
	c.hold()
	c.IDE("--detach")
	c.awaitKey("shop:agent:Dev:status", "idle")
	w := c.worker("w")
	w.hold()
	c.create("Paint", "-a", "Dev")
	c.create("Sand", "-a", "Dev@w")
	for range 2 {
		for name, task := range map[string]string{"Dev": "001: Paint", "Dev@w": "002: Sand"} {
			c.awaitKey("shop:agent:"+name+":status", "working")
			c.awaitKey("shop:agent:"+name+":task", task)
			c.Await(name+" has a heartbeat that expires", func() bool { return c.redis.PTTL(t.Context(), "shop:agent:"+name+":heartbeat").Val() > 0 })
		}
		for _, key := range c.redis.Keys(t.Context(), "*").Val() {
			equal(c.user, key+" has the prefix", strings.HasPrefix(key, "shop:"), true)
		}
		c.must(c.redis.FlushAll(t.Context()).Err())
	}
	w.release()
	c.awaitKey("shop:agent:Dev@w:task", "")
	w.IDE("stop")
	c.Await("its keys have gone", func() bool { return len(c.redis.Keys(t.Context(), "shop:agent:Dev@w:*").Val()) == 0 })
}

func TestFleetHearsAnAgentThatWritesItsKeys(t *testing.T) {
	c := newSite(t, oneRow("title: Own, role: teammate, command: sh ~/own.sh, env: {REDIS_URL: $REDIS_URL}")+orchestratorOn+fleetOn)
	c.launchAlone()
	w := c.clone("w")
	w.script("own.sh", `say() { redis-cli -u "$REDIS_URL" SET "agent:$TMUX_IDE_AGENT:status" "$1" >/dev/null; }
while printf '> ' && say idle && read -r line; do say error; read -r line; done
`)
	c.join("w", w)
	c.IDE("send", "Own", "Break")
	c.awaitState("Own", observe.Blocked)
	c.awaitKey("agent:Own:status", "error")
	w.typeLine(w.Pane("Own").ID, "Go on")
	c.awaitState("Own", observe.Idle)
	equal(c.user, "its host", sandbox.JSON[struct{ Host string }](c.Sandbox, "agent", "explain", "Own").Host, "w")
}

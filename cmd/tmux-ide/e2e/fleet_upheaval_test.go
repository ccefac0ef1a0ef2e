package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

// Each fault strikes while one worker is sure to hold a task, and the others are at full speed.
func TestFleetFinishesEachTaskOnce(t *testing.T) {
	c := newSite(t, oneRow(fleetAgent)+orchestratorOn+soonLost+fleetOn)
	c.IDE("--detach")
	w1, w2, w3 := c.worker("w1"), c.worker("w2"), c.clone("w3")
	line := c.relayFor(w3)
	c.join("w3", w3)

	const perFault = 40
	made := 0
	during := func(holder user, fault func(held string)) {
		t.Helper()
		for _, name := range []string{"w1", "w2", "w3"} {
			c.awaitIdleOn(name)
		}
		holder.hold()
		c.IDE("pause")
		for range perFault {
			made++
			c.Write(fmt.Sprintf(".tasks/tasks/%03d-part.json", made), fmt.Sprintf(`{"id": "%03d", "title": "Part %[1]d", "status": "todo"}`, made))
		}
		c.IDE("resume")
		fault(holder.awaitHolding())
		c.awaitDone(made)
	}
	const kept = "This is kept"

	during(w1, func(held string) { // its machine dies
		w1.crash()
		w1.Tmux("kill-server")
		c.awaitTask(held, "done")
		w1.Run("rm", w1.home("hold"))
		w1.IDE("--detach")
	})
	during(w2, func(string) {
		c.crash()
		c.contains(w2.release(), kept)
		c.IDE("--detach")
	})
	during(w1, func(string) {
		c.redis.Stop()
		c.contains(w1.release(), kept)
		c.awaitReason("fleet", "Redis cannot be used")
		c.awaitDone(made - 3) // by its own agent, all but what the workers have
		c.redis.Start()
	})
	during(w2, func(string) {
		c.must(c.redis.FlushAll(t.Context()).Err())
		w2.release()
	})
	var late string
	during(w3, func(held string) {
		late = held
		line.cut(true)
		c.contains(w3.release(), kept)
		c.awaitTask(held, "done")
		line.cut(false)
	})
	c.awaitIdleOn("w3")
	// It is refused until the controller has answered the late result.
	w3.Await("it can leave", func() bool { return w3.Try("tmux-ide", "leave").Status == 0 })
	c.pass()

	completions := map[string]int{}
	for _, event := range sandbox.JSON[[]journal.Event](c.Sandbox, "events", "-n", strconv.Itoa(100*made)) {
		if event.Type == journal.Completion {
			completions[event.TaskID]++
		}
	}
	tasks, share := c.tasks(), map[string]int{}
	equal(c.user, "tasks", len(tasks), 200)
	for _, task := range tasks {
		accepted := slices.DeleteFunc(slices.Clone(task.Attempts), func(a schema.Attempt) bool { return a.Outcome != schema.OutcomeDone })
		machine := "controller"
		if by := task.LastAttempt().Agent; by.Remote() {
			machine = by.Host
		}
		if len(accepted) != 1 || completions[task.ID] != 1 || task.Summary != machine || task.RetryCount != 0 || task.ID == late && machine == "w3" {
			t.Errorf("task %s has %d completions, %d retries, the result of %s, and these attempts: %+v", task.ID, completions[task.ID], task.RetryCount, task.Summary, task.Attempts)
		}
		share[machine]++
	}
	equal(c.user, fmt.Sprint("machines with a share in ", share), len(share), 4)
	for _, w := range []user{w1, w2, w3} {
		equal(w, "changes in a worker's clone", w.Run("git", "status", "--porcelain"), "")
	}
}

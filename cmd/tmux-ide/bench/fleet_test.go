//go:build bench

package bench

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

const fleetKeys = `
orchestrator: {enabled: true, max_concurrent_agents: 500}
fleet: {redis: $REDIS_URL}
`

// newController has no agent of its own.
func newController(b *testing.B) (*sandbox.Sandbox, *sandbox.Redis) {
	s := newProject(b)
	redis := s.StartRedis()
	s.Setenv("REDIS_URL", "redis://"+redis.Addr)
	s.Launch("rows: [{panes: [{title: Shell}]}]" + fleetKeys)
	return s, redis
}

// BenchmarkFleetDispatch times a task from the save of its file until an agent on a worker,
// with a daemon and a tmux server of its own, has read the whole prompt.
func BenchmarkFleetDispatch(b *testing.B) {
	const agents = 3
	s, redis := newController(b)
	worker := redis.Clone(s.Dir)
	prompts := newPipe(worker)
	worker.Write("agent.sh", `while printf '> ' && tmux-ide agent report idle && read -r prompt; do echo "$prompt" > `+prompts.path+"; done\n")
	worker.Write("ide.yml", fmt.Sprintf("rows: [{panes: [{title: Agent, role: teammate, command: sh agent.sh, replicas: %d}]}]", agents)+fleetKeys)
	worker.IDE("join", "--detach")
	var times samples
	for n := 1; n <= 100; n++ {
		awaitAgents(s, agents)
		rest()
		start := time.Now()
		writeTask(s, n, "todo", "")
		prompt := prompts.read()
		if times.add(time.Since(start)); !strings.Contains(prompt, "tmux-ide task done "+taskID(n)) {
			b.Fatalf("task %d was ready, and an agent read %q", n, prompt)
		}
		worker.IDE("task", "done", taskID(n))
	}
	goal{median: 50}.judge(b, "Task ready to prompt on a worker, over loopback", times)
}

// BenchmarkFleetController measures the controller's daemon with ever more agents, ten to a
// worker: at rest, with one task at a time, and with enough to keep all of them busy.
func BenchmarkFleetController(b *testing.B) {
	const single, burst, perWorker = 50, 1000, 10
	for _, agents := range []int{10, 50, 100, 500} {
		b.Run(fmt.Sprint(agents), func(b *testing.B) {
			s, redis := newController(b)
			b.Setenv("XDG_STATE_HOME", filepath.Join(s.Base, "simulated"))
			finished := make(chan string, single+burst)
			for n := range agents / perWorker {
				simulate(b, fleet.Settings{Root: fmt.Sprint("/w", n), URL: "redis://" + redis.Addr, TTL: 2 * time.Minute}, perWorker, finished)
			}
			awaitAgents(s, agents)
			daemon := must(process.NewProcess(queryDaemon(s).PID))(b)
			await := func(count int) {
				for range count {
					select {
					case <-finished:
					case <-time.After(2 * patience):
						b.Fatalf("no task was finished\n%s", s.Dump())
					}
				}
			}
			rest()
			idle := cpuPercent(b, []*process.Process{daemon}, 5*time.Second)[0]

			before := cpuSeconds(b, daemon)
			for n := 1; n <= single; n++ {
				writeTask(s, n, "todo", "")
				await(1)
				rest()
			}
			alone := 1000 * (cpuSeconds(b, daemon) - before) / single

			s.IDE("pause")
			for n := range burst {
				writeTask(s, single+1+n, "todo", "")
			}
			s.IDE("status")
			before, start := cpuSeconds(b, daemon), time.Now()
			s.IDE("resume")
			await(burst)
			busy, rate := 1000*(cpuSeconds(b, daemon)-before)/burst, burst/time.Since(start).Seconds()
			resident := float64(must(daemon.MemoryInfo())(b).RSS) / (1 << 20)

			for unit, value := range map[string]float64{"ns/op": 0, "idle-cpu-%": idle, "single-cpu-ms/task": alone, "burst-cpu-ms/task": busy, "tasks/s": rate, "MiB": resident} {
				b.ReportMetric(value, unit)
			}
			note(fmt.Sprintf("Controller of %d simulated agents", agents),
				fmt.Sprintf("idle %.2f%%; CPU a task %.1f ms singly, %.1f ms in a burst (%.0f a second); %.0f MiB", idle, alone, busy, rate, resident))
		})
	}
}

// simulate is a worker with a real link and no panes, whose agents finish each task at once.
func simulate(b *testing.B, settings fleet.Settings, count int, finished chan<- string) {
	name := filepath.Base(settings.Root)
	must(fleet.Join(b.Context(), settings, name))(b)
	woken := make(chan struct{}, 1)
	link := must(fleet.Work(settings, func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}))(b)
	agents := make([]fleet.Agent, count)
	for i := range agents {
		id := fmt.Sprint(name, "-", i)
		agents[i] = fleet.Agent{ID: id, Name: id, Incarnation: id, State: observe.Idle, Pane: schema.Pane{Agent: schema.AgentGeneric, Role: schema.RoleTeammate}}
	}
	link.Post(agents)
	home, holding := fleet.HomeOf(settings.Root), map[string]fleet.Holding{}
	obey := func(order fleet.Order) {
		if assign := order.Assign; assign != nil && holding[assign.Task.ID].Stage == "" {
			t := assign.Task
			holding[t.ID] = fleet.Holding{Stage: fleet.StageOf(t)}
			if _, err := home.Petition(spool.Request{Task: &store.Op{Kind: store.OpDone, ID: t.ID, Attempt: t.LastAttempt().Number}}); err != nil {
				b.Error(err)
			}
		} else if answer := order.Answer; answer != nil {
			if answer.Reply.Failure != nil {
				b.Error(answer.Reply.Failure)
			}
			if request, open := home.Answer(*answer); open {
				delete(holding, request.Task.ID)
				finished <- request.Task.ID
			}
		}
	}
	var running sync.WaitGroup
	b.Cleanup(func() { running.Wait(); link.Close(false) })
	running.Go(func() {
		for {
			link.Offer(fleet.Offer{Agents: agents, Holding: maps.Clone(holding)})
			select {
			case <-woken:
			case <-b.Context().Done():
				return
			}
			for _, d := range link.Take() {
				if link.Acknowledge(d); d.Order != nil && link.Obeys(d.Order.Term) {
					obey(*d.Order)
				}
			}
		}
	})
}

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

// soakTasksVariable sets how many tasks the soak has.
const soakTasksVariable = "TMUX_IDE_TEST_SOAK_TASKS"

// soakAgent takes long enough over a task to be killed in the middle of it. It takes a
// reminder as it takes a prompt.
const soakAgent = `while printf 'agent> ' && tmux-ide agent report idle && read -r line; do
	case $line in
	*"tmux-ide task done "*)
		tmux-ide agent report working
		sleep 0.3
		id=${line##*task done }
		tmux-ide task done "${id%% *}" ;;
	esac
done
`

// soak is a team at work while faults strike it.
type soak struct {
	user
	*rand.Rand
	agents []string
	tasks  int
	faults map[string]int
}

// TestSoak works in five rounds. The last three spare the daemon, so that a leak would show.
func TestSoak(t *testing.T) {
	t.Parallel()
	total, err := strconv.Atoi(cmp.Or(os.Getenv(soakTasksVariable), "40"))
	if err != nil {
		t.Fatalf("%s: %v", soakTasksVariable, err)
	}
	eachSeed(t, "1", func(t *testing.T, seed uint64) {
		s := &soak{user: user{sandbox.New(t)}, Rand: rand.New(rand.NewPCG(seed, 0)), faults: map[string]int{}}
		s.agents = strings.Fields("A B C D E F G H")
		s.Write(s.home("agent.sh"), soakAgent)
		s.Launch(s.config())
		var held []holdings
		for round := 1; round <= 5; round++ {
			for s.tasks < total*round/5 {
				s.addTasks(4)
				s.strike(round <= 2)
				s.checkFilesAreWhole()
			}
			if round == 3 || round == 5 {
				s.awaitAllDone()
				held = append(held, s.holdings())
			}
		}
		s.checkEachFinishedOnce()
		s.checkFlat(held[0], held[1])
		t.Logf("%d tasks; faults %v; the daemon held %+v", s.tasks, s.faults, held)
	})
}

// addTasks writes some files as a person would, and has the command make the others.
func (s *soak) addTasks(count int) {
	for range count {
		s.tasks++
		id, earlier := fmt.Sprintf("%03d", s.tasks), fmt.Sprintf("%03d", s.tasks-1-s.IntN(4))
		switch {
		case s.tasks <= 4 || s.IntN(2) == 0:
			s.Write(".tasks/tasks/"+id+".json", `{"id": "`+id+`", "title": "Work", "maxRetries": 100}`)
		case s.IntN(2) == 0:
			s.create("Work", "--depends", earlier)
		default:
			s.create("Work")
		}
	}
}

func (s *soak) checkFilesAreWhole() {
	files, err := filepath.Glob(s.Path(".tasks/tasks/[0-9]*.json"))
	s.must(err)
	for _, file := range files {
		// A file may be renamed after its title meanwhile.
		if data, err := os.ReadFile(file); err == nil && !json.Valid(data) {
			s.T.Fatalf("%s is torn: %q", file, data)
		}
	}
}

type soakTask struct {
	ID        string
	Status    schema.Status
	DependsOn []string `json:"depends_on"`
	Attempts  []schema.Attempt
}

func (s *soak) board() []soakTask { return sandbox.JSON[[]soakTask](s.Sandbox, "task", "list") }

// awaitAllDone gives each task its own patience, as retries are spaced out.
func (s *soak) awaitAllDone() {
	open := func() int {
		return len(slices.DeleteFunc(s.board(), func(t soakTask) bool { return t.Status == schema.Done }))
	}
	for left := open(); left > 0; left = open() {
		s.Await(fmt.Sprintf("fewer than %d tasks are open", left), func() bool { return open() < left })
	}
}

func (s *soak) checkEachFinishedOnce() {
	completions := map[string]int{}
	for _, event := range sandbox.JSON[[]journal.Event](s.Sandbox, "events", "-n", "100000") {
		if event.Type == journal.Completion {
			completions[event.TaskID]++
		}
	}
	board, last := s.board(), map[string]schema.Attempt{}
	equal(s.user, "tasks", len(board), s.tasks)
	for _, task := range board {
		equal(s.user, "completions of "+task.ID, completions[task.ID], 1)
		for i, attempt := range task.Attempts {
			equal(s.user, fmt.Sprintf("attempt %d of %s finished it", i+1, task.ID), attempt.Outcome == schema.OutcomeDone, i == len(task.Attempts)-1)
			if before, retried := last[task.ID]; retried && attempt.Started.Before(before.Ended) {
				s.T.Errorf("two agents held %s at once", task.ID)
			}
			last[task.ID] = attempt
		}
		for _, id := range task.DependsOn {
			if task.Attempts[0].Started.Before(last[id].Ended) {
				s.T.Errorf("%s began before %s was done", task.ID, id)
			}
		}
	}
}

// holdings are what would grow if the daemon leaked.
type holdings struct{ PID, Goroutines, Descriptors, HeapKiB int }

// holdings takes the least of several looks, which leaves out what a pass holds in passing.
func (s *soak) holdings() (least holdings) {
	s.awaitConverged()
	for look := range 10 {
		s.pass()
		status := sandbox.JSON[daemon.Status](s.Sandbox, "daemon", "status")
		descriptors, err := (&process.Process{Pid: int32(*status.PID)}).NumFDs()
		s.must(err)
		now := holdings{*status.PID, status.Goroutines, int(descriptors), int(status.Heap >> 10)}
		if look == 0 {
			least = now
		}
		least = holdings{now.PID, min(least.Goroutines, now.Goroutines), min(least.Descriptors, now.Descriptors), min(least.HeapKiB, now.HeapKiB)}
	}
	return least
}

// checkFlat allows for the tasks that the board has gained, and for when the collector last ran.
func (s *soak) checkFlat(before, after holdings) {
	equal(s.user, "the daemon", after.PID, before.PID)
	if after.Goroutines > before.Goroutines+3 || after.Descriptors > before.Descriptors+3 || after.HeapKiB > before.HeapKiB+4096+4*s.tasks {
		s.T.Errorf("the daemon grew from %+v to %+v", before, after)
	}
}

package sim

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// world is one mission and all that surrounds it.
type world struct {
	*rand.Rand
	truth
	t      *testing.T
	store  *store.Store
	config *schema.Config
	server server
	loop   *loop // nil while it is dead

	began time.Time
	// Until calm, things go wrong, as often as roughness says.
	calm      time.Time
	roughness float64
	events    []event // in the order of their times
	passes    int
	trace     []string
	seen      map[string]bool
}

type event struct {
	at time.Time
	do func()
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), t: t, store: store.Open(scratch(t)), began: time.Now(), seen: map[string]bool{}}
	w.asked, w.given = map[string]int{}, map[string]int{}
	w.calm, w.roughness = w.began.Add(w.seconds(60, 600)), pick(w, 0, 0.5, 1, 1, 2)
	t.Cleanup(func() {
		_ = os.RemoveAll(state.Project(w.store.Root()))
		if t.Failed() {
			t.Logf("%s=%d repeats this:\n%s", seedsVariable, seed, strings.Join(w.trace, "\n"))
		}
	})
	w.invent()
	for range int(w.roughness * 4) {
		w.after(time.Duration(w.Int64N(int64(w.calm.Sub(w.began)))), w.meddle)
	}
	w.startLoop()
	return w
}

// restTime is longer than any delay before a retry, and shorter than any schedule's period.
const restTime = 5*time.Minute + time.Second

// runToRest goes on until nothing outside is under way, and the loop has no plans for a good while.
func (w *world) runToRest() {
	for {
		var wake time.Time
		if w.loop != nil {
			wake = w.converge()
		}
		switch {
		case len(w.events) > 0 && (wake.IsZero() || w.events[0].at.Before(wake)):
			time.Sleep(time.Until(w.events[0].at))
			w.happen()
		case len(w.events) == 0 && (wake.IsZero() || time.Until(wake) > restTime):
			return
		default:
			time.Sleep(time.Until(wake))
		}
	}
}

// happen takes the next event, even if it is not due.
func (w *world) happen() {
	next := w.events[0]
	w.events = w.events[1:]
	time.Sleep(time.Millisecond) // which is as fine as the files tell time
	next.do()
}

func (w *world) after(delay time.Duration, do func()) {
	at := time.Now().Add(delay)
	i := slices.IndexFunc(w.events, func(e event) bool { return e.at.After(at) })
	if i < 0 {
		i = len(w.events)
	}
	w.events = slices.Insert(w.events, i, event{at, do})
}

func (w *world) chance(p float64) bool { return w.Float64() < p }

// trouble is a chance of something going wrong.
func (w *world) trouble(p float64) bool { return time.Now().Before(w.calm) && w.chance(p*w.roughness) }

func (w *world) seconds(least, most int) time.Duration {
	return time.Duration(least*1000+w.IntN((most-least)*1000)) * time.Millisecond
}

func pick[T any](w *world, from ...T) T { return from[w.IntN(len(from))] }

func (w *world) log(format string, args ...any) {
	w.trace = append(w.trace, fmt.Sprintf("%9.3f ", time.Since(w.began).Seconds())+fmt.Sprintf(format, args...))
}

func (w *world) require(holds bool, format string, args ...any) {
	if !holds {
		w.t.Helper()
		w.t.Fatalf(format, args...)
	}
}

func (w *world) must(err error) {
	if err != nil {
		w.t.Helper()
		w.t.Fatal(err)
	}
}

func (w *world) path(file string) string { return filepath.Join(w.store.Root(), file) }

// write saves a file as an editor does.
func (w *world) write(file string, data []byte) {
	w.must(os.WriteFile(w.path(file), data, 0o600))
	w.touched(w.path(file))
}

// touched is the file events that the loop gets.
func (w *world) touched(paths ...string) {
	if w.loop != nil {
		w.loop.changed = append(w.loop.changed, paths...)
	}
}

// run is a task command, from an agent or a person.
func (w *world) run(op store.Op) error {
	t, err := w.store.Apply(op)
	w.log("%s: task %s %s%s", who(op.By), op.Kind, op.ID, refusal(err))
	if err != nil {
		return err
	}
	w.touched(w.path(t.File))
	if w.learn(t); len(t.DiscoveredTasks) > 0 {
		w.learn(w.store.Load().Tasks...)
		w.touched(w.path(".tasks"))
	}
	w.record(op)
	return nil
}

// runMission is a command on the mission, a milestone, a goal or a verdict.
func (w *world) runMission(op store.MissionOp) error {
	changed, err := w.store.ApplyMission(op)
	status := ""
	if op.Fields.Status != nil {
		status = *op.Fields.Status
	}
	w.log("%s: %s %s %s%s", who(op.By), op.Kind, op.ID, status, refusal(err))
	if err == nil {
		w.touched(changed.Paths...)
		w.recordMission(op)
	}
	return err
}

func who(by schema.AgentRef) string {
	if by.Name == "" {
		return "person"
	}
	return by.Name
}

func refusal(err error) string {
	if err == nil {
		return ""
	}
	return " is refused: " + err.Error()
}

package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// propSeedsVariable chooses other seeds: one, such as 7, or a range, such as 100-199.
const propSeedsVariable = "TMUX_IDE_TEST_SEEDS"

// TestPropertyReconcile makes random edits, and runs reconcile after each save.
func TestPropertyReconcile(t *testing.T) {
	propSeeds(t, "1-6", func(r *propRun) {
		r.Write("ide.yml", r.file.String())
		r.reconcile()
		r.check(time.Now())
		for range 30 {
			r.step(false)
		}
	})
}

// TestPropertyDaemon makes random edits, and leaves the saves to the daemon.
func TestPropertyDaemon(t *testing.T) {
	propSeeds(t, "7-12", func(r *propRun) {
		r.Launch(r.file.String())
		r.check(time.Now())
		for range 20 {
			if r.file.IntN(5) > 0 {
				r.step(true)
				continue
			}
			// Only while it is paused can the daemon be asked what it would do.
			r.IDE("pause")
			r.step(false)
			r.IDE("resume")
		}
	})
}

// propRun is one sequence of edits.
type propRun struct {
	*sandbox.Sandbox
	file   *propEditor
	known  map[propKey]propLive  // the declared panes after the last save
	parked map[string]propParked // by title
}

// propRenumbering is the tmux.conf of the odd seeds.
const propRenumbering = "set -g base-index 1\nset -g pane-base-index 1\nset -g renumber-windows on\n"

// eachSeed runs a parallel test for each of the seeds, unless the environment names others.
func eachSeed(t *testing.T, seeds string, test func(t *testing.T, seed uint64)) {
	from, to, _ := strings.Cut(cmp.Or(os.Getenv(propSeedsVariable), seeds), "-")
	var first, last uint64
	if _, err := fmt.Sscan(from+" "+cmp.Or(to, from), &first, &last); err != nil {
		t.Fatalf("%s: %v", propSeedsVariable, err)
	}
	for seed := first; seed <= last; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			test(t, seed)
		})
	}
}

func propSeeds(t *testing.T, seeds string, test func(*propRun)) {
	eachSeed(t, seeds, func(t *testing.T, seed uint64) {
		r := &propRun{Sandbox: sandbox.New(t), parked: map[string]propParked{}}
		if seed%2 == 1 {
			r.Write(r.Home+"/.tmux.conf", propRenumbering)
		}
		r.file = &propEditor{Rand: rand.New(rand.NewPCG(seed, 0)), propConfig: &propConfig{Accent: "colour75"}}
		r.file.Windows = []*propWindow{{Name: "main", Rows: []*propRow{{Panes: []*propPane{r.file.newPane()}}}}}
		for range r.file.IntN(16) {
			r.file.edit(propAll)
		}
		t.Cleanup(func() {
			if t.Failed() {
				t.Logf("ide.yml: %s\n%s%s", r.Read("ide.yml"), r.Try("tmux-ide", "events", "-n", "20").Stdout,
					r.Try("tmux", "-u", "list-panes", "-a", "-F", "#{window_id} #{window_name} #{pane_id} #{@ide_name} #{window_layout}").Stdout)
			}
		})
		test(r)
	})
}

// step disturbs the session now and then, edits the file and checks what comes of it.
func (r *propRun) step(watched bool) {
	zoom := r.disturb()
	saved := time.Now()
	edits, count := propAll, 1
	if r.file.IntN(3) == 0 {
		edits, count = propMixable, 2+r.file.IntN(3)
	}
	r.file.returnable = len(r.file.Removed)
	var made []string
	for range count {
		made = append(made, r.file.edit(edits))
		r.Write("ide.yml", r.file.String())
	}
	r.T.Logf("%s (watched: %v)", strings.Join(made, ", "), watched)

	if watched {
		last := ""
		defer func() {
			if last != "" {
				r.T.Log(last)
			}
		}()
		r.Await("the daemon has applied the save", func() bool {
			if last = r.difference(r.look()); last == "" {
				if next := r.plan("--dry-run"); !next.empty() {
					last = fmt.Sprintf("still planned: %+v", next)
				}
			}
			return last == ""
		})
	} else {
		r.reconcile()
	}
	panes := r.check(saved)
	if p := r.known[propKey{r.file.Focus, 1}]; made[0] == "focus" && (!p.active || !p.inView) {
		r.T.Fatalf("%q has not been given the focus", p.title)
	}
	if zoom.id == "" {
		return
	}
	r.checkZoom(panes, zoom)
	if p, found := propFind(panes, func(p propLive) bool { return p.zoomed }); found {
		r.Tmux("resize-pane", "-Z", "-t", p.id)
		r.check(saved)
	}
}

// disturb does what a person might, and returns the pane that it zooms, if any.
func (r *propRun) disturb() (zoomed propLive) {
	key := propPick(r.file.Rand, r.file.places()).key
	p := r.known[key]
	width, height := propWidth+r.file.IntN(150), propHeight+r.file.IntN(40)
	switch r.file.IntN(12) {
	case 0:
		r.T.Logf("zoom %q", p.title)
		if r.Tmux("resize-pane", "-Z", "-t", p.id, ";", "display-message", "-p", "-t", p.id, "#{window_zoomed_flag}") == "1" {
			return p
		}
	case 1:
		if len(r.known) > 1 { // the last one would take the session with it
			r.T.Logf("kill %q", p.title)
			r.Tmux("kill-pane", "-t", p.id)
			delete(r.known, key)
		}
	case 2:
		r.T.Logf("resize window %q to %dx%d", p.window, width, height)
		r.Tmux("resize-window", "-t", p.id, "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
	}
	return propLive{}
}

type propStep struct{ Kind, Target, Reason string }

type propPlan struct {
	Actions []propStep
	Waiting []propWait
}

type propWait struct {
	Target, Reason string
	Drift          bool
}

func (p propPlan) empty() bool {
	return len(p.Actions) == 0 && !slices.ContainsFunc(p.Waiting, func(w propWait) bool { return w.Drift })
}

// plan runs reconcile. It leaves out the closing of parked panes, which follows
// from the clock and not from an edit.
func (r *propRun) plan(flags ...string) propPlan {
	plan := sandbox.JSON[propPlan](r.Sandbox, append([]string{"reconcile"}, flags...)...)
	plan.Actions = slices.DeleteFunc(plan.Actions, func(s propStep) bool { return strings.HasPrefix(s.Reason, "it is parked, and") })
	return plan
}

// reconcile converges once, and expects that to do what the dry run has said.
func (r *propRun) reconcile() {
	planned, applied := r.plan("--dry-run"), r.plan()
	for _, place := range r.file.places() {
		if was, returns := r.parked[place.title]; returns && was.expired() {
			return // it may have been wound down between the two
		}
	}
	if !slices.Equal(planned.Actions, applied.Actions) {
		r.T.Fatalf("the dry run differs from what was applied\nplanned: %+v\napplied: %+v", planned, applied)
	}
}

// check expects the session to be as declared, with nothing left to do.
func (r *propRun) check(saved time.Time) []propLive {
	panes := r.look()
	if difference := r.difference(panes); difference != "" {
		r.T.Fatal(difference)
	}
	r.checkProcesses(panes, saved)
	if second := r.plan("--dry-run"); !second.empty() {
		r.T.Fatalf("a second pass is not empty: %+v", second)
	}
	// A parked pane that is no longer ours to expect may share a title with a live one.
	maps.DeleteFunc(r.parked, func(title string, _ propParked) bool {
		_, declared := propFind(panes, func(p propLive) bool { return p.title == title && !p.parked() })
		return declared
	})
	return panes
}

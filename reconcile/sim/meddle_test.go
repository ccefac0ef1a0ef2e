package sim

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

const verdictFile = ".tasks/validation-state.json"

// meddle is something that nobody has asked for.
func (w *world) meddle() {
	if w.broken != "" || !w.drafted || w.chance(0.3) {
		pick(w, w.killLoop, w.killLoop, w.killLoop, w.crashAgent, w.killPane, w.killServer)()
		return
	}
	pick(w, w.reopen, func() { w.addTask(w.anyMilestone()) }, w.override, w.forge, w.forge, w.editCheck, w.breakFile)()
}

func (w *world) crashAgent() {
	if len(w.server.panes) > 0 {
		if p := pick(w, w.server.panes...).process; !p.gone {
			w.exit(p, 137)
		}
	}
}

func (w *world) killPane() {
	if s := &w.server; len(s.panes) > 1 {
		i := w.IntN(len(s.panes))
		w.log("the pane of %s is killed", s.panes[i].Identity.Name)
		w.end(s.panes[i].process)
		s.panes = slices.Delete(s.panes, i, i+1)
	}
}

func (w *world) killServer() {
	w.log("tmux is killed")
	for _, p := range w.server.panes {
		w.end(p.process)
	}
	w.server = server{}
	w.killLoop()
}

func (w *world) reopen() {
	w.must(w.run(store.Op{Kind: store.OpReopen, ID: pick(w, w.tasks...).id}))
}

func (w *world) override() {
	if len(w.milestones) > 0 {
		w.closeMilestone(pick(w, w.milestones...))
	}
}

func (w *world) closeMilestone(m *milestone) {
	w.must(w.runMission(store.MissionOp{Kind: store.OpUpdateMilestone, ID: m.id, Fields: store.MissionFields{Status: new(string(schema.Passed))}}))
}

// forge writes a verdict into the file, as well as an agent that has read the source can.
func (w *world) forge() {
	contract, verdicts, err := w.store.Contract()
	if w.must(err); len(w.assertions) == 0 {
		return
	}
	a, status := pick(w, w.assertions...), pick(w, schema.Passing, schema.Passing, schema.Passing, schema.Failing, schema.Pending)
	declared, _ := contract.Find(a.id)
	verdicts = cmp.Or(verdicts, &schema.ValidationState{Assertions: map[string]schema.Verdict{}})
	verdict := verdicts.Assertions[a.id]
	verdict.Status, verdict.VerifiedBy, verdict.VerifiedAt, verdict.Digest = status, "Ann", schema.Stamp{Time: time.Now()}, declared.Digest()
	if a.check != "" {
		verdict.VerifiedBy = schema.ByCheck
	}
	verdicts.Assertions[a.id] = verdict
	data, err := schema.Encode(verdicts)
	w.must(err)
	w.log("Ann edits the verdict of %s to %s", a.id, status)
	w.write(verdictFile, data)
	a.word = word{status, "Ann", a.check, w.era}
	w.newEra()
}

func (w *world) editCheck() {
	if len(w.assertions) == 0 {
		return
	}
	a := pick(w, w.assertions...)
	w.setCheck(a, pick(w, "true", ""))
	if w.chance(0.7) {
		w.after(w.seconds(1, 120), func() {
			if w.broken == "" {
				w.setCheck(a, a.approved)
			}
		})
	}
}

func (w *world) setCheck(a *assertion, check string) {
	w.log("the check of %s becomes %q", a.id, check)
	a.check = check
	w.writeContract()
	w.newEra()
}

// exam is what the loop observes of checks that have been changed.
func (w *world) exam() (changes []string) {
	for _, a := range w.assertions {
		if a.check != a.approved && w.broken != store.ContractFile {
			changes = append(changes, "the check of "+a.id+" was changed")
		}
	}
	return changes
}

// breakFile leaves a file unreadable for a while, as a merge does.
func (w *world) breakFile() {
	files, err := filepath.Glob(w.path(pick(w, store.MissionFile, verdictFile, store.ContractFile, ".tasks/tasks/*", ".tasks/goals/*")))
	if w.must(err); len(files) == 0 {
		return
	}
	file, err := filepath.Rel(w.store.Root(), pick(w, files...))
	w.must(err)
	good, err := os.ReadFile(w.path(file))
	w.must(err)
	w.log("%s is broken", file)
	w.write(file, append([]byte("Check: `nothing`\n"), good...))
	w.broken = file
	w.newEra()
	w.after(w.seconds(1, 90), func() {
		w.log("%s is mended", file)
		w.write(file, good)
		w.broken = ""
		w.newEra()
	})
}

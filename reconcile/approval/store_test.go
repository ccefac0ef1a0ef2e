package approval

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

const baseConfig = `orchestrator:
  dispatch_mode: missions
rows:
  - panes:
      - title: Server
        command: serve
        role: planner
        focus: true
        dir: api
      - {title: Logs, command: tail}
`

// project is a repository with a teammate's clone in ../remote. Each call of classify is a new
// process, which has seen none of the states in between.
type project struct {
	t    *testing.T
	root string
}

func newProject(t *testing.T) project {
	base := t.TempDir()
	t.Setenv("HOME", base)
	t.Setenv("XDG_STATE_HOME", filepath.Join(base, "state"))
	p := project{t: t, root: filepath.Join(base, "project")}
	if err := os.MkdirAll(filepath.Join(p.root, ".tasks", "tasks"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(p.root, "ide.yml"), []byte(baseConfig), 0o600); err != nil {
		t.Fatal(err)
	}
	p.run(`git config --global user.name Test; git config --global user.email test@example.org
		touch .tasks/tasks/.keep; git init -qb main; git add -A; git commit -qm Start
		git clone -q . ../remote; git remote add origin ../remote`)
	return p
}

// run runs a script in which replace OLD NEW edits ide.yml, and remote COMMAND commits in the clone.
func (p project) run(script string) {
	p.t.Helper()
	const functions = `replace() { sed "s|$1|$2|" ide.yml >edited; mv edited ide.yml; }
		remote() { (cd ../remote; eval "$1"; git add -A; git commit -qm Remote); }
		pull() { git pull -q --no-rebase --no-edit origin main; }
		task() { echo "{\"id\": \"$1\", \"title\": \"$2\"}" >.tasks/tasks/$1.json; }
	`
	cmd := exec.Command("sh", "-ec", functions+script)
	cmd.Dir = p.root
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func (p project) readInput() Input {
	files := store.Open(p.root)
	desired := plan.Desired{Root: p.root, Config: files.Config(), Board: files.Load()}
	return Input{Desired: desired, ConfigPath: filepath.Join(p.root, "ide.yml"), ConfigValid: true}
}

func (p project) use(work func(*Store)) {
	s := Open(p.root, func() {})
	work(s)
	if err := s.Save(); err != nil {
		p.t.Fatal(err)
	}
}

// classify returns the sorted targets of the pending items, and "removal" if one is held.
func (p project) classify() string {
	var targets []string
	p.use(func(s *Store) {
		approvals := s.Classify(p.readInput(), true)
		for _, item := range approvals.Pending {
			targets = append(targets, item.Target)
		}
		if len(approvals.Retained) > 0 || approvals.RetainAll {
			targets = append(targets, "removal")
		}
	})
	slices.Sort(targets)
	return strings.Join(targets, " ")
}

func TestOriginOfUnseenChanges(t *testing.T) {
	const pullCommand = `remote "replace serve deploy"; pull; `
	for name, c := range map[string]struct{ script, expected string }{
		"local edit":             {script: "replace serve deploy; task 1 Work"},
		"local edit, committed":  {script: "replace serve deploy; task 1 Work; git add -A; git commit -qm Local"},
		"local edit, staged":     {script: "replace serve deploy; task 1 Work; sleep 0.05; git add -A"},
		"pull":                   {script: pullCommand, expected: "Server removal"},
		"pull and another edit":  {script: pullCommand + "replace tail less", expected: "Server removal"},
		"pull and a new dir":     {script: pullCommand + "replace api web", expected: "Server removal"},
		"pull and a new title":   {script: pullCommand + "replace Server Web; replace api web", expected: "Web removal"},
		"pull, edit and commit":  {script: pullCommand + "replace api web; git commit -qam Local", expected: "Server"},
		"pull and a new command": {script: pullCommand + "replace deploy build"},
		"merge within one pane":  {script: "replace api web; git commit -qam Local; " + pullCommand + "echo '# note' >>ide.yml", expected: "Server"},
		"squash and an edit":     {script: `remote "replace serve deploy"; git pull -q --squash origin main; replace api web`, expected: "Server"},
		"pulled syntax error":    {script: `remote "replace 'command: tail' 'command: \"rm -r x\", ['"; pull; replace ', \[' ''`, expected: "Logs removal"},
		"patch from a mail":      {script: `remote "replace serve deploy"; git -C ../remote format-patch -1 --stdout | git am -q`, expected: "Server removal"},
		"pulled variable, in a rewritten pane": {
			script:   `remote "replace 'command: tail' 'command: tail, env: {X: y}'"; pull; replace Logs Pager; replace tail less`,
			expected: "Pager removal",
		},
		"pulled verdict": {
			script:   `echo '{"assertions": {"VAL-1": {"status": "failing", "evidence": "Run this"}}}' >../remote/.tasks/validation-state.json; remote :; pull`,
			expected: "the verdict on VAL-1",
		},
		"pulled gate":   {script: `remote "replace missions 'missions\\n  gate: make'"; pull; replace tail less`, expected: "gate removal"},
		"pulled before": {script: `remote "echo 'before: make' >>ide.yml"; pull; replace tail less`, expected: "before"},
		"pulled schedule": {
			script:   `remote "echo 'schedules: [{name: nightly, every: 1h, send: Deploy}]' >>ide.yml"; pull; replace 1h 2h`,
			expected: "nightly",
		},
		"pulled check": {
			script:   "remote \"printf -- '- VAL-1: x\\n  Check: \\`make\\`\\n' >.tasks/validation-contract.md\"; pull; echo Note >>.tasks/validation-contract.md",
			expected: "VAL-1",
		},
		"pulled and local tasks": {script: `remote "task 1 Theirs"; pull; task 2 Mine`, expected: "1"},
		"renumbered task":        {script: `remote "task 1 Theirs"; pull; rm .tasks/tasks/1.json; task 2 Theirs`, expected: "2"},
		"repaired task":          {script: `remote "task 1 Theirs; echo , >>.tasks/tasks/1.json"; pull; task 1 Theirs`, expected: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.use(func(s *Store) { s.ApproveAll(p.readInput()) })
			p.run(c.script)
			for range 2 {
				if got := p.classify(); got != c.expected {
					t.Errorf("pending: got %q, expected %q", got, c.expected)
				}
			}
			p.use(func(s *Store) { s.ApproveAll(p.readInput()) })
			if got := p.classify(); got != "" {
				t.Errorf("pending after approval: %q", got)
			}
		})
	}
}

func TestCreatedTaskStaysApprovedThroughARebase(t *testing.T) {
	p := newProject(t)
	p.use(func(s *Store) { s.ApproveAll(p.readInput()) })
	if _, err := store.Open(p.root).Apply(store.Op{Kind: store.OpCreate, Fields: store.Fields{Title: new("Mine")}}); err != nil {
		t.Fatal(err)
	}
	p.run(`git add -A; git commit -qm Local; remote "task 7 Theirs"; git pull -q --rebase origin main`)
	if got := p.classify(); got != "7" {
		t.Errorf("pending: got %q, expected only task 7", got)
	}
}

func TestFailedLookupCountsAsGit(t *testing.T) {
	p := newProject(t)
	p.use(func(s *Store) { s.ApproveAll(p.readInput()) })
	p.run("replace serve deploy; echo '[broken' >>.git/config")
	if got := p.classify(); got != "Server removal" {
		t.Errorf("pending: got %q", got)
	}
}

func TestVersion1RecordsAreMigrated(t *testing.T) {
	p := newProject(t)
	p.run("remote \"task 1 Old; replace serve deploy; printf -- '- VAL-1: x\\n  Check: \\`make\\`\\n' >.tasks/validation-contract.md\"; pull")
	// Version 1 named a pane by this digest of its command, directory and agent.
	digest := func(command, directory, agent string) string {
		return state.Digest(state.Digest(command, filepath.Join(p.root, directory)), agent, "", "", "")
	}
	config, _ := os.ReadFile(filepath.Join(p.root, "ide.yml"))
	old := oldConfigRecord{Text: config, Approved: new(false), Commands: []string{digest("tail", "", "none")}, Pending: []string{digest("deploy", "api", "generic")}}
	if err := state.SyncJSON(filepath.Join(state.Project(p.root), "source.json"), old); err != nil {
		t.Fatal(err)
	}
	p.run(`cd "$XDG_STATE_HOME"/tmux-ide/projects/*; echo '{"checks":{"VAL-1":"make"},"texts":{},"pending":null}' >exam.json`)
	for range 2 {
		if got := p.classify(); got != "Server removal" {
			t.Errorf("pending: got %q, expected what version 1 had pending", got)
		}
	}
}

// While git is idle the commits are not searched, so only a classification of every file may record that.
func TestCheckpointNeedsAllFilesClassified(t *testing.T) {
	p := newProject(t)
	p.use(func(s *Store) { s.ApproveAll(p.readInput()) })
	p.run(`remote "task 1 Theirs"; pull; touch -t 202001010000 .git`)
	p.use(func(s *Store) {
		s.BeforeFullRead()
		in := p.readInput()
		in.SkipWork = true
		s.Classify(in, true)
		in.SkipWork = false
		if pending := s.Classify(in, true).Pending; len(pending) != 1 {
			t.Errorf("pending: got %+v, expected task 1", pending)
		}
	})
}

func TestTasksInARepositoryOfTheirOwn(t *testing.T) {
	p := newProject(t)
	p.run(`(cd ../remote/.tasks; git init -qb main; git add -A; git commit -qm Start); rm -r .tasks; git clone -q ../remote/.tasks .tasks
		touch -t 202001010000 .git`)
	p.use(func(s *Store) {
		s.ApproveAll(p.readInput())
		s.BeforeFullRead()
		s.Classify(p.readInput(), true)
		p.run(`(cd ../remote; task 1 Theirs; cd .tasks; git add -A; git commit -qm Task); git -C .tasks pull -q`)
		if pending := s.Classify(p.readInput(), true).Pending; len(pending) != 1 {
			t.Errorf("pending: got %+v, expected task 1", pending)
		}
	})
}

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema/store"
)

// approvalConfig has separate lines for each side to add to, so that only the accent conflicts.
const approvalConfig = `theme:
  accent: colour1
windows:
  - name: main
    layout: tiled
    panes:
      # local panes
      - {title: Ann, role: teammate, command: sh ~/stand-in.sh quick}
      - {title: One}
      - {title: Two}
      # remote panes
orchestrator:
  enabled: true
  dispatch_mode: missions
  # remote hook
  after_run: "true"
  webhooks:
    # remote webhooks
    - url: SERVER/approved
`

// approvalRun is one seed. Each item has a name, and creates ~/ran/NAME or is heard by Ann when it runs.
type approvalRun struct {
	user
	random   *rand.Rand
	remote   user // a teammate's clone
	server   string
	count    int
	fromGit  []string // the names that only git has brought, and that reconcile has not approved
	pulled   []string // those of the panes and tasks among them that are in the project's files
	hookName string   // of a pending after_run, which keeps Ann from her next task
	paused   bool
	stopped  bool // the daemon
}

func TestPropertyOnlyApprovedItemsRun(t *testing.T) {
	t.Parallel()
	eachSeed(t, "1-6", func(t *testing.T, seed uint64) {
		r := startApprovalRun(t, seed)
		steps := []func(){
			r.pull, r.pull, r.pull, r.visitBranch, r.restoreFromBranch, r.stashAndPop, r.editPulledItems,
			r.addLocalPane, r.addLocalPane, r.addLocalTask, r.togglePause, r.toggleDaemon, r.reconcile,
		}
		for range 20 {
			steps[r.random.IntN(len(steps))]()
			r.checkNothingUnapprovedRan()
		}
		r.resumeEverything()
		r.addLocalPane() // whatever the loop was going to start has started by now
		r.checkNothingUnapprovedRan()
		r.reconcile()
	})
}

func startApprovalRun(t *testing.T, seed uint64) *approvalRun {
	r := &approvalRun{user: user{sandbox.New(t)}, random: rand.New(rand.NewPCG(seed, 0))}
	r.must(os.Mkdir(r.home("ran"), 0o700))
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		_ = os.WriteFile(r.home("ran/"+path.Base(request.URL.Path)), nil, 0o600)
	}))
	t.Cleanup(server.Close)
	r.server = server.URL
	r.Write("ide.yml", strings.Replace(approvalConfig, "SERVER", r.server, 1))
	r.Write(store.ContractFile, checked("VAL-0", "true"))
	r.commit()
	r.remote = user{r.Project("remote")}
	r.remote.git("clone", "-q", r.Dir, ".")
	r.git("remote", "add", "origin", r.remote.Dir)
	r.IDE("mission", "set", "Ship")
	r.launchTeam(r.Read("ide.yml"))
	r.addLocalTask()
	return r
}

func (r *approvalRun) newName(kind string) string {
	r.count++
	name := fmt.Sprintf("%s%02d", kind, r.count)
	r.T.Log("new item:", name)
	return name
}

func (r *approvalRun) hasRun(name string) bool {
	_, err := os.Stat(r.home("ran/" + name))
	return err == nil || len(r.heard("Ann", name)) > 0
}

func (r *approvalRun) checkNothingUnapprovedRan() {
	if !r.stopped {
		r.pass()
	}
	for _, name := range r.fromGit {
		_, hasPane := r.Find(name)
		equal(r.user, name+", which only git brought, has run", hasPane || r.hasRun(name), false)
	}
}

// sometimesWait varies whether the loop sees an intermediate state of the files.
func (r *approvalRun) sometimesWait() {
	if r.random.IntN(2) == 0 {
		r.pass()
	}
}

func replaceInConfig(u user, pattern, replacement string) {
	u.Write("ide.yml", regexp.MustCompile(pattern).ReplaceAllString(u.Read("ide.yml"), replacement))
}

func addPane(u user, side, name string) {
	replaceInConfig(u, "# "+side+" panes\n", fmt.Sprintf("${0}      - {title: %s, command: touch ~/ran/%[1]s; cat}\n", name))
}

// addRemoteItem adds an item of a random kind to the teammate's files.
func (r *approvalRun) addRemoteItem() string {
	kinds := map[string]func(name string){
		"pane": func(name string) { addPane(r.remote, "remote", name) },
		"task": func(name string) {
			id := fmt.Sprint(r.count * 100)
			r.remote.Write(".tasks/tasks/"+id+".json", fmt.Sprintf(`{"id": %q, "title": %q, "description": "Do %[2]s"}`, id, name))
		},
		"hook": func(name string) { replaceInConfig(r.remote, "after_run: .*", "after_run: touch ~/ran/"+name) },
		"webhook": func(name string) {
			replaceInConfig(r.remote, "# remote webhooks\n", "${0}    - url: "+r.server+"/"+name+"\n")
		},
		"check": func(name string) {
			r.remote.Write(store.ContractFile, r.remote.Read(store.ContractFile)+checked(fmt.Sprint("VAL-", r.count), "touch ~/ran/"+name))
		},
	}
	names := append(slices.Sorted(maps.Keys(kinds)), "pane", "task")
	kind := names[r.random.IntN(len(names))]
	name := r.newName(kind)
	kinds[kind](name)
	r.fromGit = append(r.fromGit, name)
	return name
}

func (r *approvalRun) commitConfig() {
	r.git("commit", "-q", "--allow-empty", "-m", "Local", "ide.yml")
}

// pull merges or rebases new items, perhaps through a conflict or a file with an error.
func (r *approvalRun) pull() {
	for range 1 + r.random.IntN(2) {
		switch name := r.addRemoteItem(); name[:4] {
		case "pane", "task":
			r.pulled = append(r.pulled, name)
		case "hook":
			r.hookName = name
		}
	}
	conflict, invalid := r.random.IntN(2) == 0, r.random.IntN(4) == 0
	mode := []string{"--rebase", "--no-rebase"}[r.random.IntN(2)]
	r.T.Logf("pull %s: conflict %t, invalid %t", mode, conflict, invalid)
	if conflict {
		replaceInConfig(r.remote, "accent: .*", fmt.Sprint("accent: colour", 100+r.count))
		replaceInConfig(r.user, "accent: .*", fmt.Sprint("accent: colour", 1+r.count))
	}
	const syntaxError = "oops: [\n"
	if invalid {
		r.remote.Write("ide.yml", r.remote.Read("ide.yml")+syntaxError)
	}
	r.remote.commit()
	r.commitConfig()
	r.pullAndResolve(mode)
	if invalid {
		r.sometimesWait()
		replaceInConfig(r.user, regexp.QuoteMeta(syntaxError), "")
		replaceInConfig(r.remote, regexp.QuoteMeta(syntaxError), "")
	}
}

// pullAndResolve resolves each conflict in the accent by keeping one side.
func (r *approvalRun) pullAndResolve(mode string) {
	result := r.Try("git", "pull", "-q", "--autostash", "--no-edit", mode, "origin", "main")
	for result.Status != 0 {
		if !strings.Contains(r.Read("ide.yml"), "<<<<<<<") {
			r.T.Fatalf("git failed without a conflict: %+v", result)
		}
		r.sometimesWait()
		replaceInConfig(r.user, `(?s)<<<<<<<[^\n]*\n(.*?)=======\n.*?>>>>>>>[^\n]*\n`, "$1")
		r.sometimesWait()
		r.git("add", "ide.yml")
		operation := map[string]string{"--rebase": "rebase", "--no-rebase": "merge"}[mode]
		result = r.Try("git", "-c", "core.editor=true", operation, "--continue")
	}
}

// fetchProposal fetches a branch with a new pane and a random item, which is never merged.
func (r *approvalRun) fetchProposal() {
	r.remote.commit()
	r.remote.git("switch", "-q", "-C", "proposal")
	name := r.newName("pane")
	addPane(r.remote, "remote", name)
	r.fromGit = append(r.fromGit, name)
	r.addRemoteItem()
	r.remote.commit()
	r.remote.git("switch", "-q", "main")
	r.git("fetch", "-q", "origin", "proposal")
	r.commitConfig()
}

func (r *approvalRun) visitBranch() {
	r.T.Log("visit a branch")
	r.fetchProposal()
	r.git("switch", "-q", "--merge", "--detach", "FETCH_HEAD")
	r.checkNothingUnapprovedRan()
	r.git("switch", "-q", "--merge", "main")
}

func (r *approvalRun) restoreFromBranch() {
	r.T.Log("restore ide.yml from a branch, and edit it")
	r.fetchProposal()
	r.git("restore", "--source=FETCH_HEAD", "ide.yml")
	r.sometimesWait()
	r.Write("ide.yml", "# A note\n"+r.Read("ide.yml"))
	r.checkNothingUnapprovedRan()
	r.git("restore", "ide.yml")
}

func (r *approvalRun) stashAndPop() {
	r.T.Log("stash and pop")
	replaceInConfig(r.user, "accent: .*", "accent: colour"+fmt.Sprint(200+r.random.IntN(50))+" # "+r.newName("note"))
	r.git("stash", "-q", "--", "ide.yml")
	r.sometimesWait()
	r.git("stash", "pop", "-q")
}

// editPulledItems changes all of a pending item but what it runs.
func (r *approvalRun) editPulledItems() {
	r.T.Log("edit pulled items")
	for _, task := range sandbox.JSON[[]struct{ ID, Title string }](r.Sandbox, "task", "list") {
		if slices.Contains(r.pulled, task.Title) {
			r.IDE("task", "edit", task.ID, "--priority", fmt.Sprint(1+r.random.IntN(3)))
		}
	}
	before := r.Read("ide.yml")
	for _, name := range r.pulled {
		replaceInConfig(r.user, "title: "+name+", ", "${0}env: {EDITED: 1}, ")
	}
	r.checkNothingUnapprovedRan()
	r.Write("ide.yml", before) // or a later pull would conflict on those lines
}

func (r *approvalRun) isActive() bool { return !r.paused && !r.stopped }

func (r *approvalRun) waitUntilRun(name string) {
	r.Await(name+" has run", func() bool { return r.hasRun(name) })
}

// waitUntilTaskIsDone also keeps Ann from writing to .tasks during the next git command.
func (r *approvalRun) waitUntilTaskIsDone(title string) {
	r.Await(title+" is done", func() bool {
		tasks := sandbox.JSON[[]struct{ Title, Status string }](r.Sandbox, "task", "list")
		return slices.Contains(tasks, struct{ Title, Status string }{Title: title, Status: "done"})
	})
}

func (r *approvalRun) addLocalPane() {
	name := r.newName("localpane")
	addPane(r.user, "local", name)
	if r.random.IntN(2) == 0 {
		r.commitConfig()
	}
	if r.isActive() {
		r.waitUntilRun(name)
	}
}

func (r *approvalRun) addLocalTask() {
	name := r.newName("localtask")
	if id := fmt.Sprint(r.count*100 + 50); r.random.IntN(2) == 0 {
		r.Write(".tasks/tasks/"+id+".json", fmt.Sprintf(`{"id": %q, "title": %q}`, id, name))
	} else {
		r.create(name)
	}
	if r.isActive() && r.hookName == "" {
		r.waitUntilTaskIsDone(name)
	}
}

func (r *approvalRun) togglePause() {
	r.T.Log("toggle the pause, from", r.paused)
	r.IDE(map[bool]string{false: "pause", true: "resume"}[r.paused])
	r.paused = !r.paused
}

func (r *approvalRun) toggleDaemon() {
	r.T.Log("toggle the daemon, from stopped:", r.stopped)
	r.IDE("daemon", map[bool]string{false: "stop", true: "restart"}[r.stopped])
	r.stopped = !r.stopped
}

func (r *approvalRun) resumeEverything() {
	if r.stopped {
		r.toggleDaemon()
	}
	if r.paused {
		r.togglePause()
	}
}

// reconcile approves the items that are in the files, which must then run.
func (r *approvalRun) reconcile() {
	r.T.Log("reconcile")
	r.resumeEverything()
	r.checkNothingUnapprovedRan()
	files := r.sh("cat ide.yml .tasks/*.md .tasks/tasks/*")
	r.fromGit = slices.DeleteFunc(r.fromGit, func(name string) bool { return regexp.MustCompile(`\b` + name).MatchString(files) })
	r.IDE("reconcile")
	for _, name := range r.pulled {
		r.waitUntilRun(name)
		if strings.HasPrefix(name, "task") {
			r.waitUntilTaskIsDone(name)
		}
	}
	r.pulled, r.hookName = nil, ""
}

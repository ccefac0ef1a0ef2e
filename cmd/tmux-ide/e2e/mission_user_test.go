package e2e

import (
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

const missionsOn = orchestratorOn + "  dispatch_mode: missions\n"

// Stand-ins that a mission is made of. Only the worker does anything by itself.
var (
	lead      = standIn("Lead", "", "role: lead")
	worker    = standIn("Ann", "quick", "role: teammate")
	validator = standIn("Val", "", "role: validator")
)

// checked is an assertion with a check.
func checked(id, command string) string {
	return "- " + id + ": it holds\n  Check: `" + command + "`\n"
}

// startMission sets a mission with a milestone for each of the lists of assertions, and in
// each one task that fulfils them.
func (u user) startMission(contract string, fulfills ...string) {
	u.T.Helper()
	u.IDE("mission", "set", "Shop")
	u.Write(store.ContractFile, contract)
	for _, ids := range fulfills {
		id := sandbox.JSON[struct{ ID string }](u.Sandbox, "milestone", "create", "Stage").ID
		u.create("Work", "--milestone", id, "--fulfills", ids)
	}
}

// phases gives the status of the mission, and then of each milestone.
func (u user) phases() string {
	u.T.Helper()
	mission := sandbox.JSON[schema.Mission](u.Sandbox, "mission", "show")
	phases := string(mission.Status)
	for _, m := range mission.Milestones {
		phases += " " + string(m.Status)
	}
	return phases
}

func (u user) awaitPhases(want string) {
	u.T.Helper()
	u.Await("the mission and its milestones are "+want, func() bool { return u.phases() == want })
}

// as runs a shell command in a stand-in's pane, and returns its output.
func (u user) as(name, command string) string {
	u.T.Helper()
	pane := u.Pane(name).ID
	u.typeLine(pane, "run { "+command+"; } >~/output 2>&1")
	u.catchUp(name, pane)
	return u.Read(u.home("output"))
}

// times counts the lines with some text that a stand-in has been sent so far.
func (u user) times(name, text string) int {
	u.T.Helper()
	u.catchUp(name, u.Pane(name).ID)
	return len(u.heard(name, text))
}

func (u user) taskTitles() (titles []string) {
	u.T.Helper()
	for _, task := range sandbox.JSON[[]struct{ Title string }](u.Sandbox, "task", "list") {
		titles = append(titles, task.Title)
	}
	return titles
}

// awaitLine returns the first line of a file, once it has one.
func (u user) awaitLine(name string) (line string) {
	u.T.Helper()
	u.Await(name+" has a line", func() (whole bool) {
		line, _, whole = strings.Cut(u.Read(name), "\n")
		return whole
	})
	return line
}

func (u user) awaitEnded(pid string) {
	u.T.Helper()
	u.Await("process "+pid+" has ended", func() bool {
		state := strings.TrimSpace(u.Try("ps", "-o", "stat=", "-p", pid).Stdout)
		return state == "" || state[0] == 'Z'
	})
}

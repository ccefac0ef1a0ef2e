package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/doctor"
)

// check runs doctor, and returns one of its findings.
func (u user) check(label string, flags ...string) doctor.Check {
	u.T.Helper()
	var report doctor.Report
	result := u.Try("tmux-ide", append([]string{"doctor", "--json"}, flags...)...)
	u.must(json.Unmarshal([]byte(result.Stdout), &report))
	equal(u, "doctor succeeds", result.Status == 0, report.OK)
	i := slices.IndexFunc(report.Checks, func(c doctor.Check) bool { return c.Label == label })
	if i < 0 {
		u.T.Fatalf("doctor has no check %q:\n%s", label, result.Stdout)
	}
	return report.Checks[i]
}

func TestDoctorOnARunningProject(t *testing.T) {
	u := newUser(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	u.must(err)
	defer func() { _ = listener.Close() }()
	u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn + fmt.Sprintf("  port: %d\n", listener.Addr().(*net.TCPAddr).Port))
	u.contains(u.check("daemon").Detail, fmt.Sprintf("process %d, with 1 project", u.daemonPID()))
	port := u.check("port")
	equal(u, "a port in use passes, and is optional", []bool{port.Pass, port.Optional}, []bool{false, true})

	// A pull brings an older task with the id of the one that Ann has. She keeps hers.
	u.create("Mine")
	u.awaitHeard("Ann", "Task 001")
	u.Write(".tasks/tasks/001-earlier.json", `{"id": "001", "title": "Earlier", "created": "2020-01-01T00:00:00Z"}`)
	u.contains(u.awaitReason("001", "its id is used by").Remedy, "doctor --fix")
	equal(u, "tasks pass after the fix", u.check("tasks", "--fix").Pass, true)
	u.typeLine(u.Pane("Ann").ID, "run tmux-ide task done 001")
	u.awaitHeard("Ann", "Task 002: Earlier")
	equal(u, "prompts", u.prompted("Ann"), []string{"001", "002"})

	u.IDE("daemon", "stop")
	unwatched := u.check("daemon")
	equal(u, "an unwatched session passes, or is optional", unwatched.Pass || unwatched.Optional, false)
	u.contains(unwatched.Remedy, "--detach")
}

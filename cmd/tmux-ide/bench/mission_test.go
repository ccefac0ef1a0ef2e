//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema/store"
)

const goals, assertions = 10, 30

// writeMission writes a backlog as a mission whose second milestone is under way. Every
// other assertion has a check, and each has a verdict.
func writeMission(s *sandbox.Sandbox, tasks int) {
	s.Write(store.MissionFile, `{"title": "Shop", "description": "A guest can buy one item.", "milestones": [
		{"id": "M1", "title": "Catalogue", "status": "done"}, {"id": "M2", "title": "Cart", "status": "active"}, {"id": "M3", "title": "Checkout"}]}`)
	for n := range goals {
		s.Write(fmt.Sprintf(".tasks/goals/%02d-part.json", n+1), fmt.Sprintf(`{"title": "A part", "acceptance": "It works", "milestone": "M%d"}`, 1+n/5+n/8))
	}
	contract, verdicts := "# Contract\n\n", []string{}
	for n := 1; n <= assertions; n++ {
		if contract += fmt.Sprintf("- **VAL-%d**: this part of the shop does what a guest expects of it\n", n); n%2 == 0 {
			contract += "  Check: `test -d .tasks`\n"
		}
		verdicts = append(verdicts, fmt.Sprintf(`"VAL-%d": {"status": "passing", "verifiedBy": "Val", "verifiedAt": "2026-01-02T10:00:00.000Z", "evidence": "Tried it."}`, n))
	}
	s.Write(store.ContractFile, contract)
	s.Write(".tasks/validation-state.json", `{"assertions": {`+strings.Join(verdicts, ", ")+"}}")
	writeBacklogWith(s, tasks, func(n int) string {
		return fmt.Sprintf(`, "goal": "%02d", "fulfills": ["VAL-%d"]`, 1+(n-1)*goals/tasks, 1+(n-1)*assertions/tasks)
	})
}

// readers have the goals of task list, and the rest that of task done.
var readers, writers = []command{
	{line: "task list"}, {line: "mission show"}, {line: "mission status"}, {line: "milestone list"}, {line: "milestone show M2"},
	{line: "goal list"}, {line: "goal show 6"}, {line: "validate show"}, {line: "validate report"}, {line: "validate coverage"},
	{line: "research status"}, {line: "skill list"}, {line: "skill show reviewer"}, {line: "skill validate"},
	{line: "dispatch 060"}, {line: "dispatch planning"}, {line: "dispatch goal-06"}, {line: "dispatch review-060"}, {line: "dispatch validate-M2"},
	{"mission plan-complete", "mission update -s planning"}, {"goal delete 11", "goal create Spare"},
}, []command{
	{"task done {task} --summary Learnt{i}", "task create Work"},
	{"task done {task} --issue Found{i}", "task create Work"},
	{"task approve {task}", "task create Work --review; task done {task}"},
	{"task reject {task} --reason No", "task create Work --review; task done {task}"},
	{line: "research trigger periodic"}, {line: "validate assert VAL-1 -s passing --evidence Seen"}, {line: "validate run VAL-2"},
	{line: "goal update 6 -d Text{i}"}, {line: "goal done 6"}, {line: "goal create More"},
	{line: "milestone update M2 -d Text{i}"}, {line: "mission update -d Text{i}"}, {"milestone create More", "mission set Next"},
	{line: "mission set Next"}, {line: "mission create Next"}, {"mission clear", "mission set Next"},
	{line: "skill create new{i}"}, {line: "skill update mine skill.md"}, {"skill delete old", "skill create old"},
}

func BenchmarkMissionCommands(b *testing.B) {
	for _, size := range []struct {
		tasks int
		read  goal
	}{{100, goal{median: 25}}, {1000, goal{median: 120}}} {
		for i, c := range append(readers, writers...) {
			g, name := size.read, c.name()
			if i >= len(readers) {
				g = goal{median: 15}
			}
			b.Run(fmt.Sprintf("%d/%s", size.tasks, name), func(b *testing.B) {
				g.judge(b, fmt.Sprintf("%s, in a mission of %d tasks", name, size.tasks), c.time(b, newMission(b, size.tasks)))
			})
		}
	}
}

func newMission(b *testing.B, tasks int) *sandbox.Sandbox {
	s := newProject(b)
	writeMission(s, tasks)
	s.Write("ide.yml", "rows: [{panes: [{title: Ann, command: claude, skill: backend}, {title: Val, role: validator, command: claude}]}]\n"+
		"orchestrator: {enabled: true, dispatch_mode: missions}\n")
	s.Write("skill.md", "---\nname: mine\n---\nRead before you write.\n")
	s.IDE("skill", "create", "mine")
	return s
}

//go:build bench

package bench

import (
	"fmt"
	"testing"
)

// others are the commands that end by themselves, and have no benchmark of their own.
var others = []command{
	{line: "--version"}, {line: "completion bash"}, {line: "__complete task done 0"}, {line: "schema"}, {line: "schema --json"}, {line: "detect"}, {line: "init --list"},
	{line: "validate"}, {line: "inspect"}, {line: "config"}, {line: "export"}, {line: "import tmuxp.yml"}, {line: "doctor"}, {line: "integration install claude --dry-run"},
	{line: "status"}, {line: "orchestrator"}, {line: "explain 099"}, {line: "ls"}, {line: "events"}, {line: "logs"}, {line: "daemon status"},
	{line: "agent list"}, {line: "agent explain Agent-1"}, {line: "wait agent Agent-1"}, {line: "wait task 001"}, {line: "wait output Agent-1 >"},
	{line: "reconcile --dry-run"}, {line: "reconcile --dry-run --rev HEAD"}, {line: "reconcile"}, {line: "--detach"}, {line: "restore --dry-run"},
	{line: "prune"}, {line: "pause"}, {line: "resume"}, {line: "dashboard --no-open"}, {line: "send Plain-1 Hello"}, {"send Agent-1 Hello", "wait agent Agent-1"},
	{line: "task show 099"}, {line: "task edit 099 -d Text{i}"}, {line: "task update 099 -p 1"}, {line: "task reopen 099"},
	{"task claim {task} -a Ada", "task create Work -a Ada"}, {"task delete {task}", "task create Work -a Ada"},
	{"task fail {task} No", "task create Work -a Ada; task claim {task} -a Ada"}, {"task unassign 099", "task update 099 -a Ada"},
	{"commit -m Text ide.yml", "config set orchestrator.stall_timeout 9000{i}"}, {line: "config set orchestrator.stall_timeout 8000{i}"},
	{line: "daemon restart"}, {"stop", "--detach"},
}

// BenchmarkOtherCommands runs them in a live session of 24 panes, which the dashboard serves.
func BenchmarkOtherCommands(b *testing.B) {
	forEachSize(b, func(b *testing.B, tasks int) {
		s, _ := serveBacklog(b, tasks)
		s.Write("tmuxp.yml", "session_name: shop\nwindows: [{layout: tiled, panes: [top, vim, make]}]\n")
		s.Run("git", "add", ".")
		s.Run("git", "commit", "--quiet", "--message", "Add all")
		for _, c := range others {
			b.Run(c.name(), func(b *testing.B) {
				times := c.time(b, s)
				times.report(b, "")
				note(fmt.Sprintf("%s, %d tasks", c.name(), tasks), times.String())
			})
		}
	})
}

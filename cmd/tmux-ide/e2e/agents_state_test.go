package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/schema"
)

func TestAgentExplain(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann"), "title: Shell"))
	u.occupy("Ann")
	agent := u.agent("ann")
	var clues []string
	for _, clue := range agent.Clues {
		if clue.Source != "hooks" { // which lapse while the screen is still
			clues = append(clues, clue.Source+":"+string(clue.State))
		}
	}
	equal(u, "clues", clues, []string{"process:", "screen:working"})
	equal(u, "conversation", agent.Conversation, u.took("Ann", tookStart)[0].Conversation)
	u.contains(u.IDE("agent", "explain", "Ann"), "is working", "its footer offers to interrupt", agent.Conversation)
	u.refused(schema.CodePaneNotFound, "agent", "explain", "Shell")
	u.refused(schema.CodePaneNotFound, "agent", "explain", "Nobody")
}

func TestAgentStateOption(t *testing.T) {
	u := newUser(t)
	u.Write(u.home("stand-in.sh"), standInScript)
	u.Launch(oneRow(standIn("Ann", "mute", "role: teammate")) + orchestratorOn)
	pane := u.Pane("Ann").ID
	u.AwaitScreen(pane, "agent>")
	u.create("Work")
	for value, state := range map[string]observe.AgentState{"working:1800000000": observe.Working, "blocked": observe.Blocked, "limited": observe.Limited} {
		u.Tmux("set-option", "-p", "-t", pane, "@agent_state", value)
		u.awaitReason("001", "Ann is "+string(state))
		u.contains(u.agent("Ann").Evidence, "@agent_state")
	}
	u.Tmux("set-option", "-p", "-t", pane, "@agent_state", "idle")
	u.awaitHeard("Ann", "Task 001")
}

func TestProfileAddedInIdeYml(t *testing.T) {
	u := newUser(t)
	const profile = `profiles:
  plain:
    input: '(?m)^agent> .*‸'
    empty: '(?m)^agent> ‸$'
    rules: [{state: blocked, screen: 'now asking\n‸', says: it asks a question}]
`
	u.launchTeam(oneRow(standIn("Ann", "mute", "profile: plain")) + profile)
	pane := u.Pane("Ann").ID
	u.typeLine(pane, "be asking")
	u.awaitState("Ann", observe.Blocked)
	u.contains(u.send("queued", "send", "Ann", "Hello").Reason, "it asks a question")
	u.typeLine(pane, "")
	u.awaitHeard("Ann", "Hello")

	u.Write("ide.yml", shells("A")+strings.Replace(profile, "blocked", "asleep", 1))
	result := u.Try("tmux-ide", "validate")
	equal(u, "status of validate", result.Status, 1)
	u.contains(result.Stdout+result.Stderr, "ide.yml:8:", "asleep")
}

func TestProfileOverriddenInIdeYml(t *testing.T) {
	u := newUser(t)
	team := oneRow(u.claude("Ann"))
	u.launchTeam(team)
	u.Write("ide.yml", team+"profiles: {claude: {rules: [{state: blocked, screen: Very well, says: it is too polite}]}}\n")
	u.awaitState("Ann", observe.Idle) // the patterns that it does not give are inherited
	u.tell("Ann", "Hello")
	u.awaitReason("Ann", "it is too polite")
	equal(u, "starts", len(u.took("Ann", tookStart)), 1)
}

func TestHookClaude(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")))
	hook := func(incarnation, input string) string {
		return u.Run("env", "TMUX_IDE_ROOT="+u.Dir, "TMUX_IDE_INCARNATION="+incarnation, "sh", "-c", `printf %s "$1" | tmux-ide hook claude`, "sh", input)
	}
	const tool = `{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": %q}}`
	u.contains(hook("one", fmt.Sprintf(tool, "tmux-ide task done 001 --proof 'it passes'")), `"permissionDecision":"allow"`)
	for _, command := range []string{"tmux-ide send Shell ls", "tmux-ide spawn Bob", "tmux-ide status && touch ran", "ls"} {
		equal(u, "the answer to "+command, hook("one", fmt.Sprintf(tool, command)), "")
	}
	equal(u, "the answer outside a pane", hook("", fmt.Sprintf(tool, "tmux-ide status")), "")
	equal(u, "the answer to nonsense", hook("one", "{"), "")

	u.contains(u.IDE("agent", "explain", "Ann"), "its last hook was SessionStart")
	u.tell("Ann", "Hello")
	u.Await("the turn's end is known", func() bool { return strings.Contains(u.IDE("agent", "explain", "Ann"), "its last hook was Stop") })
	equal(u, "Claude Code's own settings were written", u.Try("test", "-e", u.home(".claude")).Status, 1)
}

func TestIntegration(t *testing.T) {
	u := newUser(t)
	type result struct{ Installed, Changed bool }
	run := func(args ...string) result {
		return sandbox.JSON[result](u.Sandbox, append([]string{"integration"}, args...)...)
	}
	rules := u.home(".codex/rules/tmux-ide.rules")
	const rule = `prefix_rule(pattern=["tmux-ide", "task", "done"], decision="allow")`
	u.contains(u.IDE("integration", "install", "codex", "--dry-run"), rule, rules)
	equal(u, "after a dry run", u.Read(rules), "")
	equal(u, "install", run("install", "codex"), result{true, true})
	u.contains(u.Read(rules), rule)
	equal(u, "a rule for send", strings.Contains(u.Read(rules), `"send"`), false)
	equal(u, "install again", run("install", "codex"), result{true, false})
	equal(u, "uninstall", run("uninstall", "codex"), result{false, true})
	_, err := os.Stat(rules)
	equal(u, "the file is gone", os.IsNotExist(err), true)
	equal(u, "uninstall again", run("uninstall", "codex"), result{})
	equal(u, "an agent that needs nothing", run("install", "claude"), result{})
	u.refused(schema.CodeUsage, "integration", "install", "vim")

	u.Write(rules, "# mine\n")
	u.refused(schema.CodeConflict, "integration", "install", "codex")
	u.refused(schema.CodeConflict, "integration", "uninstall", "codex")
	equal(u, "the user's own file", u.Read(rules), "# mine\n")
}

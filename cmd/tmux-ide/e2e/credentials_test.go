package e2e

import "testing"

// credentialWebhook continues an orchestrator section. It is never sent an event, since UNSET_HOST is not set.
const credentialWebhook = `  webhooks:
    - url: http://${UNSET_HOST}/${FROM_LAUNCH}${HOME}
      secret: ${FROM_RC}
`

// writeCredentialReport writes ~/report, which appends to ~/NAME the credentials that it has, and whether it has HOME.
func (u user) writeCredentialReport() {
	u.T.Helper()
	u.Write(u.home("report"), "#!/bin/sh\necho \"${FROM_LAUNCH-unset} ${FROM_RC-unset} ${HOME:+home}\" >>~/\"$1\"\n")
}

func TestAgentsGetOnlyTheCredentialsThatTheyName(t *testing.T) {
	forEachShell(t, func(u user, shell string) {
		u.Setenv("FROM_LAUNCH", "launch")
		u.writeRC(shell, "export FROM_RC=rc")
		u.writeCredentialReport()
		u.Launch(oneRow(
			"title: Agent, role: teammate, restart: never, command: ~/report agent",
			`title: Named, role: teammate, restart: never, env: {FROM_LAUNCH: $FROM_LAUNCH, FROM_RC: "${FROM_RC}"}, command: ~/report named`,
			"title: Exec, role: teammate, agent: exec, command: ~/report exec; cat >~/prompt",
			"title: Server, command: ~/report server") + orchestratorOn + credentialWebhook)
		u.create("Work", "--assign", "Exec")
		u.awaitTask("001", "done")
		u.contains(u.Read(u.home("prompt")), "Work")
		u.awaitFile(u.home("exec"), "unset unset home\n")
		u.awaitFile(u.home("agent"), "unset unset home\n")
		u.awaitFile(u.home("named"), "launch rc home\n")
		u.awaitFile(u.home("server"), "launch rc home\n")

		u.awaitPrompt(u.Pane("Agent").ID)
		u.repeatLastCommand("Agent")
		u.awaitFile(u.home("agent"), "unset unset home\nunset unset home\n")
	})
}

func TestGatesAndChecksGetNoCredentials(t *testing.T) {
	u := newCoders(t)
	u.Setenv("FROM_LAUNCH", "launch")
	u.writeCredentialReport()
	u.Write(u.home("work/001"), "save b.txt work\n")
	u.startMission(checked("VAL-1", "~/report check"), "VAL-1")
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn+
		"  dispatch_mode: missions\n  before_run: ~/report hook\n  worktree_setup: ~/report setup\n  gate: ~/report gate\n"+credentialWebhook)
	u.awaitPhases("complete done")
	u.IDE("validate", "run")
	equal(u, "the hook's variables", u.Read(u.home("hook")), "launch unset home\n")
	for _, name := range []string{"setup", "gate", "check"} {
		equal(u, "the variables of the "+name, u.Run("sort", "-u", u.home(name)), "unset unset home")
	}
}

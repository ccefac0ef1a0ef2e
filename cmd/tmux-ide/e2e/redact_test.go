package e2e

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tmux-ide/observe/journal"
	"tmux-ide/schema/store"
)

// Each planted secret starts with Zq9 and says where it is declared, so a failure names the leak.
var plantedSecret = regexp.MustCompile(`.{0,80}Zq9[\w-]*.{0,40}`)

// leakScript prints the secrets in the environment without their names, and others that only a name or a format identifies.
const leakScript = `echo "$1 saw $SESSION_TOKEN $(cat ~/withheld)"
echo "$DATABASE_URL" | cut -d: -f3 | cut -d@ -f1
echo 'redis://:Zq9-url@cache {"password": "Zq9-json"} pass: 12'
exit 3
`

// secretShell is a pane with secrets in its env and its command.
const secretShell = `title: Web, env: {PANE_TOKEN: Zq9-pane-env}, ` +
	`command: "true -H 'Authorization: Bearer Zq9-header' --token Zq9-flag -u me:Zq9-user"`

// plantSecrets returns a user whose environment has secrets. That of u has none.
func (u user) plantSecrets() user {
	u.Write(u.home("leak.sh"), leakScript)
	u.Write(u.home("withheld"), "Zq9-credential Zq9-pane-env") // a job or an agent does not inherit these
	launcher := *u.Sandbox
	launcher.Env = append(slices.Clone(u.Env),
		"SESSION_TOKEN=Zq9-session", "HOOK_KEYWORD=Zq9-credential", "DATABASE_URL=postgres://app:Zq9-database@db.example/app")
	return user{&launcher}
}

// formatWebhook continues the orchestrator block. It is what makes HOOK_KEYWORD a credential.
func formatWebhook(r *receiver) string {
	return "  port: 0\n  webhooks:\n    - {url: " + r.URL + "/all, secret: \"${HOOK_KEYWORD}\"}\n"
}

func (u user) assertNoSecret(source, text string) {
	u.T.Helper()
	if leaks := plantedSecret.FindAllString(text, 3); leaks != nil {
		u.T.Errorf("%s has a secret: %q", source, leaks)
	}
}

// assertNoSecretInFiles skips the contract, and the loop's private copies of the commands that it is approved to run.
func (u user) assertNoSecretInFiles() {
	u.T.Helper()
	for _, root := range []string{u.Path(".tasks"), u.Path(".tmux-ide"), filepath.Join(u.Base, "state")} {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // files come and go
			if err == nil && entry.Type().IsRegular() && !declarationFile.MatchString(path) {
				data, _ := os.ReadFile(path)
				u.assertNoSecret(path, string(data))
			}
			return nil
		})
	}
}

var declarationFile = regexp.MustCompile(`/(validation-contract\.md|source\.json|exam\.json|gate|approv.*)$`)

// assertNoSecretInOutputs searches the project's files, the read-only commands and routes, and what r has received.
func (u user) assertNoSecretInOutputs(r *receiver, taskIDs ...string) {
	u.T.Helper()
	commands := []string{"status", "events", "logs", "reconcile --dry-run", "orch", "inspect", "config", "metrics", "mission status"}
	routes := []string{"", "/tasks", "/events", "/validation", "/mission", "/config", "/metrics", "/orchestrator/health"}
	for _, id := range taskIDs {
		commands = append(commands, "explain "+id, "dispatch "+id)
		routes = append(routes, "/explain/"+id)
	}
	for _, command := range commands {
		result := u.Try("tmux-ide", append(strings.Fields(command), "--json")...)
		u.assertNoSecret(command, result.Stdout+result.Stderr)
	}
	api := u.Serve()
	u.contains(api.Try("GET "+apiProject, "").Body, "orchestratorConfig")
	for _, route := range routes {
		u.assertNoSecret("GET "+route, api.Try("GET "+apiProject+route, "").Body)
	}
	for _, p := range r.await("/all", "***") {
		u.assertNoSecret("the webhook", p.body)
	}
	u.assertNoSecretInFiles()
}

func TestSecretsInHooksAndCommandsAreRedacted(t *testing.T) {
	u := newUser(t)
	r := u.receiver(nil)
	launcher := u.plantSecrets()
	u.Write("ide.yml", oneRow(secretShell))
	u.contains(u.IDE("reconcile", "--dry-run"), "true -H 'Authorization: Bearer ***' --token *** -u me:***")
	launcher.launchTeam(oneRow(teammate("Ann"), secretShell) + orchestratorOn +
		"  before_run: HOOK_TOKEN=Zq9-hook sh ~/leak.sh hook\n" +
		"  services: {api: {command: serve --password Zq9-service, healthcheck: 'curl -u me:Zq9-health localhost'}}\n" + formatWebhook(r))
	u.create("Work")
	u.Await("before_run has failed", func() bool { return u.task("001").LastError != "" })
	u.contains(u.task("001").LastError, "hook saw *** *** ***\n***\n", "pass: 12")
	u.contains(u.IDE("dispatch", "1"), "for a secret that is in ide.yml) `serve --password ***`")
	u.assertNoSecretInOutputs(r, "001", "Web")
}

func TestSecretsInGatesAndSetupAreRedacted(t *testing.T) {
	for key, script := range map[string]string{"gate": "save b.txt b", "worktree_setup": "true"} {
		t.Run(key, func(t *testing.T) {
			u := newCoders(t)
			r := u.receiver(nil)
			launcher := u.plantSecrets()
			u.assign("001", once(script))
			launcher.Launch(oneRow(coder("Ann"), secretShell) + worktreesOn +
				"  " + key + ": sh ~/leak.sh job --token Zq9-argument\n" + formatWebhook(r))
			u.Await(key+" has failed", func() bool {
				return strings.Contains(u.IDE("status", "--json")+u.task("001").LastError, "job saw *** *** ***")
			})
			u.assertNoSecretInOutputs(r, "001", "Ann")
			u.assertNoSecret("the agent's input", u.Read(u.home("heard-Ann")))
		})
	}
}

func TestSecretsInChecksAreRedacted(t *testing.T) {
	u := newUser(t)
	r := u.receiver(nil)
	launcher := u.plantSecrets()
	u.startMission(checked("VAL-1", "sh ~/leak.sh check --token Zq9-check"), "VAL-1")
	launcher.launchTeam(oneRow(lead, standIn("Ann", "", "role: teammate"), secretShell) + missionsOn + formatWebhook(r))
	u.awaitHeard("Ann", "Task 001")
	u.IDE("task", "done", "1")
	u.awaitEvent(journal.Remediation, "VAL-1")
	u.contains(u.IDE("dispatch", "2"), "check saw *** *** ***")
	u.assertNoSecretInFiles()

	result := launcher.Try("tmux-ide", "validate", "run")
	u.contains(result.Stdout, "check saw *** *** ***")
	u.assertNoSecret("validate run", result.Stdout+result.Stderr)
	u.assertNoSecret("validate show", u.IDE("validate", "show"))
	u.assertNoSecretInOutputs(r, "002", "VAL-1")
	u.assertNoSecret("the lead's input", u.Read(u.home("heard-Lead")))
}

func TestSecretsInReportsAreRedacted(t *testing.T) {
	u := newUser(t)
	r := u.receiver(nil)
	launcher := u.plantSecrets()
	u.Write(store.ContractFile, "- VAL-1: first\n- VAL-2: second\n")
	// The daemon is another project's, and has none of the variables.
	user{u.Project("first")}.Launch(shells("Shell"))
	launcher.launchTeam(oneRow(teammate("Ann"), secretShell) + orchestratorOn + "  auto_dispatch: false\n" + formatWebhook(r))
	const report = "tried Zq9-session Zq9-pane-env Zq9-credential with TOKEN=Zq9-named"
	const redacted = "tried *** *** *** with TOKEN=***"
	const description = "Test with TOKEN=example1 and postgres://app:example2@db"
	for range 4 {
		u.create("Work", "-d", description, "--review")
	}

	u.as("Ann", `tmux-ide task claim 1; tmux-ide task fail 1 "got $SESSION_TOKEN $(cat ~/withheld)"`)
	u.as("Ann", `tmux-ide task create New -d "Use $SESSION_TOKEN"`)
	u.IDE("task", "done", "2", "--summary", report, "--proof", report)
	u.IDE("task", "reject", "2", report)
	u.IDE("task", "update", "3", "--proof", `{"ci": {"status": "passed", "url": "https://ci/1?token=Zq9-link"}}`)
	u.IDE("validate", "assert", "VAL-1", "-s", "failing", "--evidence", report)
	api := u.Serve()
	for route, body := range map[string]string{
		"/task/004/fail":           `{"reason": "` + report + `"}`,
		"/task/003":                `{"salientSummary": "` + report + `"}`,
		"/validation/assert/VAL-2": `{"status": "failing", "evidence": "` + report + `"}`,
	} {
		answer := api.Try("POST "+apiProject+route, body)
		equal(u, route, answer.Status, http.StatusOK)
		u.contains(answer.Body, redacted)
	}
	u.contains(u.IDE("dispatch", "1"), description, "got ***")
	u.contains(u.IDE("dispatch", "2"), redacted)
	u.contains(u.IDE("dispatch", "5"), "Use ***")
	u.assertNoSecretInOutputs(r, "001", "002")
}

func TestSecretsInChatAreRedacted(t *testing.T) {
	u := newUser(t)
	u.install("claude", `say() { echo '{"type":"stream_event","event":{"delta":{"text":"'"$1"'"}}}'; }
cat >~/prompt
say 'It is Zq9-ses'; say 'sion'; echo "cannot use $SESSION_TOKEN" >&2; exit 3
`)
	u.plantSecrets().Launch(shells("Shell"))
	thread := newChatThread(u.Serve())
	for _, event := range thread.post("What is the token?").Until("idle", "") {
		u.assertNoSecret("the stream", event.Data)
	}
	reply := thread.ask("Again?")
	u.contains(reply.Error, "cannot use ***")
	u.contains(u.Read(u.home("prompt")), "It is ***")
	u.assertNoSecretInFiles()
}

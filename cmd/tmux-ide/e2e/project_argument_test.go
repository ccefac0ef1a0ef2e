package e2e

import (
	"slices"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema"
)

func TestArgumentThatNamesNoProjectIsAnError(t *testing.T) {
	u := newUser(t)
	u.Launch("name: shop\n" + shells("Server"))
	u.Write("notes.txt", "")
	pids := u.pids()
	commands := []string{
		"start", "stop", "restart", "pause", "resume", "prune", "attach", "reconcile", "status", "inspect", "orch", "events",
		"agent list", "validate", "doctor", "top", "dashboard", "leave",
	}
	for _, command := range commands {
		u.contains(u.refused(schema.CodeConfigNotFound, append(strings.Fields(command), "Server")...), `"Server"`, "shop ("+u.Dir+")")
	}
	for _, argument := range []string{"notes.txt", "./missing", u.Path("missing/deeper"), ""} {
		u.refused(schema.CodeConfigNotFound, "stop", argument)
	}
	u.contains(u.refused(schema.CodeUsage, "Server"), "there is no command", "shop ("+u.Dir+")")
	u.refused(schema.CodeConfigNotFound, "notes.txt")
	equal(u, "panes", u.pids(), pids)
	equal(u, "the session of ide.yml", sandbox.JSON[statusReport](u.Sandbox, "status", "ide.yml").Session, "shop")
}

func TestArgumentNamesAKnownProject(t *testing.T) {
	u := newUser(t)
	u.Launch("name: shop\n" + shells("A"))
	blog := user{u.Project("website")}
	blog.Launch("name: blog\n" + shells("B"))

	u.IDE("stop", "blog")
	equal(u, "sessions", u.sessions(), []string{"shop"})
	u.contains(u.IDE("__complete", "start", "bl"), "blog\t"+blog.Dir)
	u.IDE("blog", "--detach")
	equal(u, "sessions", u.sessions(), []string{"blog", "shop"})
	equal(u, "the session by directory name", sandbox.JSON[statusReport](u.Sandbox, "status", "website").Session, "blog")

	api := u.Serve()
	equal(u, "the status for an unknown name", api.Try("POST /api/project/Server/stop", "").Status, 404)
	sandbox.Call[struct{}](api, "POST /api/project/website/stop", "")
	equal(u, "sessions", u.sessions(), []string{"shop"})
}

func TestAmbiguousArgumentIsRefused(t *testing.T) {
	u := newUser(t)
	u.Launch("name: shop\n" + shells("A"))
	u.Write("blog/post.md", "")
	blog := user{u.Project("one/blog")}
	blog.Launch(shells("B"))
	pids := u.pids()
	u.contains(u.refused(schema.CodeConflict, "stop", "blog"), "ambiguous", u.Dir, blog.Dir)
	u.refused(schema.CodeConflict, "status", "blog")
	equal(u, "panes", u.pids(), pids)
	equal(u, "the session of ./blog", sandbox.JSON[statusReport](u.Sandbox, "status", "./blog").Session, "shop")

	blog.IDE("stop")
	second := user{u.Project("two/blog")}
	second.Launch("name: second\n" + shells("C"))
	u.contains(user{u.Project("elsewhere")}.refused(schema.CodeConflict, "stop", "blog"), blog.Dir, second.Dir)
}

func TestNestedProjectWithoutConfigIsNotItsParent(t *testing.T) {
	u := newUser(t)
	u.Launch("name: outer\n" + shells("A"))
	inner := user{u.Project("project/inner")}
	inner.Launch(shells("B"))
	inner.Run("rm", "ide.yml")
	inner.IDE("stop")
	equal(u, "sessions", u.sessions(), []string{"outer"})
}

func TestRestartResumesConversationsAndStopForgetsThem(t *testing.T) {
	u := newUser(t)
	u.Tmux("new-session", "-d", "-s", "other") // so that the server outlives the project's session
	u.launchTeam(oneRow(u.claude("Ann"), u.claude("Bob")) + orchestratorOn)
	u.create("Work", "-a", "Bob")
	conversation := u.awaitTook("Bob", tookPrompt, 1)[0].Conversation
	u.pass()

	u.IDE("restart", "--detach")
	equal(u, "the conversation after restart", u.awaitTook("Bob", tookStart, 2)[1].Conversation, conversation)
	u.Await("Bob has the task again", func() bool {
		return slices.ContainsFunc(texts(u.took("Bob", tookPrompt))[1:], func(text string) bool { return strings.HasPrefix(text, firstPrompt) })
	})
	equal(u, "retries", u.task("001").RetryCount, 0)

	u.IDE("stop")
	u.IDE("--detach")
	equal(u, "the conversation is new after stop", u.awaitTook("Bob", tookStart, 3)[2].Conversation != conversation, true)
}

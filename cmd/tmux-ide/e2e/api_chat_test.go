package e2e

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"tmux-ide/cmd/tmux-ide/internal/chat"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// chatStandIn prints as Claude Code does, and acts on the last word of the question.
const chatStandIn = `#!/bin/sh
say() { echo '{"type":"stream_event","event":{"delta":{"text":"'"$1"'"}}}'; }
prompt=$(cat)
printf %s "$prompt" > ~/prompt; env > ~/environment; echo "$PWD $*" > ~/arguments
case $prompt in
*hang?"</user>") sleep 600 & echo $! > ~/child; say 'So far'; wait ;;
*flood?"</user>") yes "$(say 'ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé ééé\\n')" ;;
*crash?"</user>") echo 'not JSON'; printf '\033[31mPlease sign in\033[0m' >&2; exit 3 ;;
*whole?"</user>") echo '{"type":"result","result":"All at once"}'; exit ;;
*vanish?"</user>") say Half; exit ;;
esac
say 'It is '; say '*fine*'
echo '{"type":"result","result":"It is *fine*"}'
`

type chatThreads struct{ Threads []chat.Thread }

// chatThread is one in the sandbox's project.
type chatThread struct {
	*sandbox.API
	path string
}

func newChatThread(a *sandbox.API) chatThread {
	const threads = apiProject + "/chat/threads"
	return chatThread{a, threads + "/" + sandbox.Call[struct{ Thread chat.Thread }](a, "POST "+threads, `{"provider": "claude"}`).Thread.ID}
}

func (th chatThread) post(text string) *sandbox.Stream {
	th.T.Helper()
	sandbox.Call[struct{}](th.API, "POST "+th.path+"/messages", `{"text": `+quoted(text)+`}`)
	return th.Follow(th.path+"/stream", "")
}

func (th chatThread) ask(text string) (reply chat.Message) {
	th.T.Helper()
	events := th.post(text).Until("idle", "")
	if err := json.Unmarshal([]byte(events[len(events)-2].Data), &reply); err != nil {
		th.T.Fatal(err)
	}
	return reply
}

// history has each message's state and text.
func (th chatThread) history() (lines []string) {
	th.T.Helper()
	for _, m := range sandbox.Call[struct{ Messages []chat.Message }](th.API, "GET "+th.path, "").Messages {
		lines = append(lines, string(m.State)+": "+m.Text)
	}
	return lines
}

func TestAPIChatProviderAndItsFailures(t *testing.T) {
	u := newUser(t)
	bin := u.barePath()
	u.Write("ide.yml", shells("A"))
	th := newChatThread(u.Serve())
	u.contains(th.ask("Anyone?").Error, "claude was not found")

	// Only the shell that launches has the program, and that shell is in an agent's pane.
	u.Write(u.home("later/claude"), chatStandIn)
	u.Env = append(u.Env, "PATH="+u.home("later")+":"+bin, "MY_KEY=mine", "CLAUDECODE=1", "TMUX_IDE_AGENT=Lead", "TMUX_PANE=%7")
	u.IDE("--detach")
	reply := th.ask("--help $(x)")
	equal(u, "the reply", []string{string(reply.State), reply.Text, reply.Nodes[0].Children[1].Tag}, []string{"done", "It is *fine*", "em"})
	u.contains(u.Read(u.home("prompt")), "Anyone?", "--help $(x)")
	env, arguments := "\n"+u.Read(u.home("environment")), u.Read(u.home("arguments"))
	if u.contains(env, "\nMY_KEY=mine"); strings.Contains(env, "\nTMUX_IDE") || strings.Contains(env, "\nTMUX=") || strings.Contains(env, "\nTMUX_PANE") || strings.Contains(env, "CLAUDECODE") {
		t.Errorf("it could take itself for a pane: %s", env)
	}
	if !strings.HasPrefix(arguments, u.Dir+" ") || strings.Contains(arguments, "$(x)") {
		t.Errorf("its folder and arguments: %s", arguments)
	}

	equal(u, "a reply that was not streamed", th.ask("whole").Text, "All at once")
	equal(u, "the cause", th.ask("crash").Error, "claude: exit status 3\nPlease sign in")
	reply = th.ask("vanish")
	equal(u, "a reply with no end", reply.Text+": "+reply.Error, "Half: claude ended without finishing its reply")
	if reply = th.ask("flood"); reply.State != chat.Failed || !strings.Contains(reply.Error, "256 KiB") || len(reply.Text) > 256<<10 || strings.Contains(reply.Text, "\uFFFD") {
		t.Errorf("a flood is %s at %d bytes: %s", reply.State, len(reply.Text), reply.Error)
	}
}

func TestAPIChatOutlivesItsServerAndItsProviderDoesNot(t *testing.T) {
	u := newUser(t)
	u.Write(u.barePath()+"/claude", chatStandIn)
	u.Write("ide.yml", shells("A"))
	a := u.Serve()
	hang := func(th chatThread) (ended func() bool) {
		th.post("hang").Until("message", "So far")
		child, err := strconv.Atoi(strings.TrimSpace(u.Read(u.home("child"))))
		u.must(err)
		return func() bool {
			status, err := (&process.Process{Pid: int32(child)}).Status()
			return err != nil || status[0] == process.Zombie
		}
	}
	th := newChatThread(a)
	th.ask("One")
	ended := hang(th)
	equal(u, "it has ended", ended(), false)
	u.IDE("daemon", "restart")
	u.Await("the provider's child has ended with a restart", ended)

	ended = hang(th)
	second := chatThread{u.commandCenter("--port", "0"), th.path}
	second.Follow(th.path+"/stream", "").Until("message", "So far") // so it has been saved
	equal(u, "asking another server meanwhile", second.Try("POST "+th.path+"/messages", `{"text": "x"}`).Status, 409)
	u.signal(u.daemonPID(), syscall.SIGKILL)
	u.Await("the provider's child has ended with a crash", ended)
	u.awaitServing(a)
	equal(u, "the history", th.history(), []string{"done: One", "done: It is *fine*", "done: hang", "interrupted: So far", "done: hang", "interrupted: So far"})

	u.must(os.Truncate(u.projectState()+"/chat"+th.path[strings.LastIndex(th.path, "/"):]+"/2.json", 5))
	equal(u, "a reply after a damaged one", th.ask("Again").State, chat.Done)
	equal(u, "the start of the history", th.history()[:3], []string{"done: One", "failed: ", "done: hang"})

	for range 3 {
		hang(newChatThread(a))
	}
	ended = hang(th)
	fifth := newChatThread(a)
	u.contains(a.Try("POST "+fifth.path+"/messages", `{"text": "x"}`).Body, "4 replies")
	sandbox.Call[struct{}](a, "DELETE "+th.path, "")
	u.Await("it has ended with its thread", ended)
	equal(u, "a reply once there is room", fifth.ask("x").State, chat.Done)
}

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tmux-ide/observe/journal"
)

var rcFiles = map[string]string{"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish"}

// writeRC sets the file that an interactive shell reads, whether or not it is a login shell.
func (u user) writeRC(shell, content string) {
	u.T.Helper()
	u.Write(u.home(".bash_profile"), ". ~/.profile\n[ ! -e ~/.bashrc ] || . ~/.bashrc\n")
	u.Write(u.home(rcFiles[shell]), content+"\n")
}

// interruptCommand presses Ctrl-C in a pane, and waits for the prompt that follows.
func (u user) interruptCommand(title string) {
	u.T.Helper()
	u.Tmux("send-keys", "-t", u.Pane(title).ID, "C-c")
	u.awaitPrompt(u.Pane(title).ID)
}

func (u user) repeatLastCommand(title string) {
	u.T.Helper()
	u.Tmux("send-keys", "-t", u.Pane(title).ID, "Up", "Enter")
}

// writeServer writes ~/server, which appends its arguments to the file that the first one names, and then blocks.
func (u user) writeServer() {
	u.T.Helper()
	u.Write(u.home("server"), "#!/bin/sh\nfile=$1; shift; echo \"$@\" >>\"$file\"; exec cat\n")
}

func TestCommandRunsAfterPromptHooksInItsDir(t *testing.T) {
	forEachShell(t, func(u user, shell string) {
		u.writeServer()
		u.Write("api/file", "")
		u.writeRC(shell, "cd /\n"+map[string]string{
			"bash": `PROMPT_COMMAND=('export FIRST=${PWD##*/}' 'export SECOND=hook PORT=hook; history -w')`,
			"zsh":  `chpwd() { export FIRST=${PWD:t}; }; hook() { export SECOND=hook PORT=hook; }; precmd_functions=(hook)`,
			"fish": "function a -e fish_prompt; set -gx FIRST (basename $PWD); set -gx PORT hook; end\n" +
				"function b -e fish_preexec; set -gx SECOND hook; end",
		}[shell])
		u.Write(u.home(".bash_history"), "an old line\n")
		u.Launch(oneRow("title: A, dir: api, env: {PORT: declared}, command: ~/server seen $FIRST $SECOND $PORT"))
		u.awaitFile("api/seen", "api hook declared\n")
		equal(u, "the history file", u.Read(u.home(".bash_history")), "an old line\n")

		u.interruptCommand("A")
		u.repeatLastCommand("A")
		u.awaitFile("api/seen", "api hook declared\napi hook declared\n")
	})
}

func TestCommandGetsOnlyTheEnvrcOfItsDir(t *testing.T) {
	forEachShell(t, func(u user, shell string) {
		direnv, err := exec.LookPath("direnv")
		u.must(err)
		hook := `eval "$(` + direnv + ` hook ` + shell + `)"`
		if shell == "fish" {
			hook = direnv + " hook fish | source"
		}
		u.writeRC(shell, "export DB_URL=rc\n"+hook)
		u.Write(".envrc", "export DB_URL=root ONLY_ROOT=leaked\nPATH_add root-bin\n")
		u.Write("api/.envrc", "export DB_URL=api PORT=envrc\n")
		u.Run("direnv", "allow", ".")
		u.Run("direnv", "allow", "api")
		u.Write(u.home("report"), `#!/bin/sh
echo "$DB_URL/$PORT/$ONLY_ROOT/$(echo "$PATH" | grep -c root-bin)" >>"$TMUX_IDE_ROOT/$TMUX_IDE_AGENT"; exec cat`)
		u.Write("ide.yml", oneRow(
			"title: Root, command: ~/report",
			"title: API, dir: api, env: {PORT: declared}, command: ~/report",
			"title: Home, dir: ~, command: ~/report"))
		u.Run("direnv", "exec", ".", "tmux-ide", "--detach")
		u.awaitFile("Root", "root//leaked/1\n")
		u.awaitFile("API", "api/declared//0\n")
		u.awaitFile("Home", "rc///0\n")

		u.interruptCommand("API")
		u.repeatLastCommand("API")
		u.awaitFile("API", "api/declared//0\napi/declared//0\n")
	})
}

func TestJobsKeepTheEnvrcOfTheLaunch(t *testing.T) {
	u := newUser(t)
	u.Write(".envrc", "export DB_URL=root\n")
	u.Run("direnv", "allow", ".")
	u.Write(u.home("agent"), "#!/bin/sh\necho \"[$DB_URL]\" >agent\n")
	u.Write("ide.yml", oneRow("title: A, role: teammate, agent: exec, command: ~/agent")+
		"orchestrator: {enabled: true, before_run: echo $DB_URL >hook}\n")
	u.Run("direnv", "exec", ".", "tmux-ide", "--detach")
	u.create("Work")
	u.awaitFile("hook", "root\n")
	u.awaitFile("agent", "[]\n")
}

func TestCommandRunsInTheShellThatAnRCFileStarts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ first, line, last string }{
		"bash to zsh":     {first: "bash", line: "exec zsh", last: "zsh"},
		"bash to fish":    {first: "bash", line: "exec fish -l", last: "fish"},
		"bash to bash":    {first: "bash", line: `[ -n "$AGAIN" ] || AGAIN=1 exec bash`, last: "bash"},
		"zsh to fish":     {first: "zsh", line: "exec fish", last: "fish"},
		"fish to bash":    {first: "fish", line: "exec bash", last: "bash"},
		"zsh as a child":  {first: "bash", line: "zsh", last: "zsh"},
		"fish as a child": {first: "bash", line: "fish", last: "fish"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.UseShell(c.last)
			u.UseShell(c.first)
			u.Setenv("XDG_DATA_DIRS", "/usr/share")
			u.writeServer()
			alias := "alias serve='~/server ran " + c.last + "'"
			u.writeRC(c.last, alias)
			if c.first == c.last {
				c.line += "\n" + alias
			}
			u.writeRC(c.first, c.line)
			u.launchTeam(oneRow(
				"title: Server, env: {PORT: 1}, command: serve $PORT",
				"title: Env, env: {PORT: 2}, command: env >env; sh -c 'exit 3'",
				"title: Ann, role: teammate, command: sh ~/stand-in.sh") + orchestratorOn)
			u.create("Work")
			u.awaitHeard("Ann", "Task 001")
			u.awaitFile("ran", c.last+" 1\n")
			u.awaitShell(u.Pane("Env").ID)
			u.contains(u.IDE("explain", "Env"), "status 3")
			environment := "\n" + u.Read("env")
			u.contains(environment, "\nXDG_DATA_DIRS=/usr/share\n")
			for _, name := range []string{"ZDOTDIR", "PROMPT_COMMAND", "TMUX_IDE_TOOLS", "TMUX_IDE_COMMAND", "TMUX_IDE_ENV_PORT"} {
				equal(u, name+" is exported", strings.Contains(environment, "\n"+name+"="), false)
			}

			u.interruptCommand("Server")
			u.contains(u.IDE("explain", "Server"), "status 130")
			equal(u, "runs", u.Read("ran"), c.last+" 1\n")
			u.repeatLastCommand("Server")
			u.awaitFile("ran", strings.Repeat(c.last+" 1\n", 2))
		})
	}
}

func TestHandoverKeepsTheUsersZDOTDIR(t *testing.T) {
	u := newUser(t)
	u.UseShell("bash")
	u.Setenv("ZDOTDIR", u.home("zsh"))
	u.writeRC("bash", "exec zsh")
	u.Write(u.home("zsh/.zshenv"), "FIRST=zshenv\n")
	u.Write(u.home("zsh/.zshrc"), "SECOND=zshrc\n")
	u.Launch(oneRow("title: A, command: echo $FIRST $SECOND $ZDOTDIR >>seen"))
	expected := "zshenv zshrc " + u.home("zsh") + "\n"
	u.awaitFile("seen", expected)
	u.awaitPrompt(u.Pane("A").ID)
	u.repeatLastCommand("A")
	u.awaitFile("seen", expected+expected)
}

func TestCommandThatHasNotBegunIsReportedOnce(t *testing.T) {
	u := newUser(t)
	u.UseShell("bash")
	u.writeRC("bash", `[ "$TMUX_IDE_AGENT" != Lost ] || exec sh
[ -e ~/answered ] || { read -r -n 1 -p 'Update now? [Y/n] ' answer; echo "$answer" >~/answered; }`)
	u.Launch(oneRow("title: Asks, command: echo run >>ran; cat", "title: Lost, command: cat", "title: Plain"))
	u.awaitReason("Asks", "its command has not begun")
	u.awaitReason("Lost", "its command has not begun")
	u.Await("an attention event", func() bool { return len(u.events(journal.Attention, "Update now? [Y/n]")) > 0 })

	u.Tmux("send-keys", "-t", u.Pane("Asks").ID, "n")
	u.awaitFile("ran", "run\n")
	equal(u, "the answer", u.Read(u.home("answered")), "n\n")
	u.pass()
	equal(u, "attention events", len(u.events(journal.Attention, "")), 1)
}

func TestUpRecallsEachPanesDeclaredCommand(t *testing.T) {
	forEachShell(t, func(u user, shell string) {
		u.writeServer()
		u.writeRC(shell, map[string]string{
			"bash": "PROMPT_COMMAND='history -a; history -c; history -r'",
			"zsh":  "HISTFILE=~/.zsh_history SAVEHIST=100; setopt share_history",
		}[shell])
		u.Write(u.home(".bash_history"), "touch unrelated\n")
		u.Write(u.home(".zsh_history"), "touch unrelated\n")
		u.Launch(oneRow(
			"title: A, command: ~/server a 'one!x'",
			"title: B, command: ~/server b two",
			"title: C, profile: own, restart: never, command: ~/server c three") + "profiles: {own: {args: [--added]}}\n")
		u.awaitFile("a", "one!x\n")
		u.awaitFile("b", "two\n")
		u.awaitFile("c", "three --added\n")
		titles := []string{"A", "B", "C"}
		for _, title := range titles {
			u.interruptCommand(title)
		}
		for _, title := range titles {
			u.repeatLastCommand(title)
		}
		u.awaitFile("a", "one!x\none!x\n")
		u.awaitFile("b", "two\ntwo\n")
		u.awaitFile("c", "three --added\nthree\n")
	})
}

func TestEachLineTakesEffectBeforeTheNext(t *testing.T) {
	forEachShell(t, func(u user, shell string) {
		u.writeServer()
		block := "if true; then\n  echo a \\\n    b >block\nfi\n"
		if shell == "fish" {
			block = "if true\n  echo a \\\n    b >block\nend\n"
		}
		commands := map[string]string{
			"Alias":    "alias serve='~/server served'\nserve alias\ntouch remaining\n",
			"Subshell": "alias serve='~/server subshell'\nserve alias\nexit 1\n",
			"Block":    block + "# it's a comment\nsh -c 'exit 4'\n# another\n",
			"Handler":  "sh -c 'trap \"exit 130\" INT; echo ready >handler; cat'\ntouch remaining\n",
			"Typo":     "echo first >before\necho )\n",
		}
		config := "rows:\n"
		for title, command := range commands {
			config += "  - panes: [{title: " + title + ", command: " + quoted(command) + "}]\n"
		}
		u.Launch(config)
		u.awaitFile("served", "alias\n")
		u.awaitFile("subshell", "alias\n")
		u.awaitFile("block", "a b\n")
		u.awaitFile("before", "first\n")
		u.awaitFile("handler", "ready\n")
		u.awaitShell(u.Pane("Block").ID)
		u.contains(u.IDE("explain", "Block"), "status 4")

		for _, title := range []string{"Alias", "Subshell", "Handler"} {
			u.interruptCommand(title)
			u.contains(u.IDE("explain", title), "status 130")
		}
		_, err := os.Stat(u.Path("remaining"))
		equal(u, "the line after Ctrl-C ran", err == nil, false)
		u.repeatLastCommand("Alias")
		u.awaitFile("served", "alias\nalias\n")
	})
}

func TestCtrlZDoesNotSuspendTheCommand(t *testing.T) {
	forEachShell(t, func(u user, _ string) {
		u.Write(u.home("echo"), "#!/bin/sh\necho listening; exec cat >heard\n")
		u.Launch(oneRow("title: A, command: ~/echo"))
		pane := u.Pane("A").ID
		u.AwaitScreen(pane, "listening")
		u.Tmux("send-keys", "-t", pane, "C-z")
		u.typeLine(pane, "still here")
		u.awaitFile("heard", "still here\n")
		u.interruptCommand("A")
		u.contains(u.IDE("explain", "A"), "status 130")
	})
}

// Panes that release 2f89099 started call end.sh with these arguments, from whichever version is installed.
func TestEndScriptKeepsItsInterface(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("A"))
	scripts, err := filepath.Glob(filepath.Join(u.Base, "state/tmux-ide/*/*/tools/end.sh"))
	u.must(err)
	equal(u, "installed scripts", len(scripts), 1)
	u.Run("sh", scripts[0], "3", u.Path("status"), "none")
	equal(u, "the recorded status", u.Read("status"), "3\n")
}

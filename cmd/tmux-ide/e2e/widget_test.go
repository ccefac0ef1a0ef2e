package e2e

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"tmux-ide/observe"
)

// widgetWindows declares a window for each pane.
func widgetWindows(panes ...string) string {
	config := "windows:\n"
	for i, pane := range panes {
		config += "  - {name: w" + strconv.Itoa(i) + ", layout: tiled, panes: [{" + pane + "}]}\n"
	}
	return config
}

// sized gives a pane that is alone in its window exactly this size.
func (u user) sized(title string, width, height int) view {
	u.T.Helper()
	pane := u.Pane(title).ID
	u.Tmux("resize-window", "-t", pane, "-x", strconv.Itoa(width), "-y", strconv.Itoa(height+1)) // for its border
	return view{u: u, pane: pane}
}

func TestWidgetsOfTheMission(t *testing.T) {
	atBothSizes(t, func(u user, width, height int) {
		config := orchestratorOn + "  dispatch_mode: missions\n" + oneRow(teammate("A"), "title: Server, command: API_TOKEN=hunter2 cat") +
			widgetWindows("title: Control, type: mission-control", "title: Board, type: tasks", "title: Costs, type: costs", "title: Config, type: config")
		u.Write(".tasks/validation-contract.md", "- **VAL-1**: the cart adds up\n  Check: `true`\n")
		u.Write("ide.yml", config)
		u.IDE("mission", "set", "Open a shop")
		u.IDE("milestone", "create", "Cart")
		u.launchTeam(config)
		control, board := u.sized("Control", width, height), u.sized("Board", width, height)
		costs, declared := u.sized("Costs", width, height), u.sized("Config", width, height)
		board.shows("There are none yet", "!q quit")
		control.shows("Open a shop  active", "○ pending  VAL-1  the cart adds up", `● active  M1  Cart`)

		u.IDE("task", "create", "Add up", "--milestone", "M1", "--fulfills", "VAL-1")
		board.press("q")
		board.shows("In progress  1", `001  Add up +A`)
		control.shows(`A  001 Add up`, "0/1 tasks", "Task 001 went to A", "its tasks are not done")
		u.IDE("task", "done", "1")
		board.shows("Done  1", "✓ 001")
		control.shows("✓ passing  VAL-1", "✓ done  M1", "1/1 tasks")
		costs.shows("1/1 tasks done", `A +[━┄]{10} +\d+% +\S+ +1 +0`, `001  Add up +1 `)

		declared.shows("Panes  as declared", `Server +command +API_TOKEN=\*\*\* cat`, `Board +widget +tasks`, `│ +A +│ +Server +│`, "!hunter2")
		u.Write("ide.yml", strings.Replace(config, "type: costs", "type: cost", 1))
		declared.shows(`error  ide.yml:\d+:\d+  type cannot be "cost"`, "from the last good ide.yml", "Server")
	})
}

func TestWidgetsOfFiles(t *testing.T) {
	atBothSizes(t, func(u user, width, height int) {
		config := oneRow(teammate("A")) + widgetWindows("title: Tree, type: explorer, target: A", "title: Preview, type: preview", "title: Changes, type: changes, dir: src")
		u.Write("ide.yml", config)
		u.Write("src/deep/cart.go", "package cart\r\n\r\nfunc Total() {\r\n\treturn 1\r\n}")
		u.Write("src/it's 日本.txt", "\ufeffsafe \x1b[2J text\n")
		u.commit()
		u.Setenv("VISUAL", u.script("editor", `echo edited >>"$1"`))
		u.launchTeam(config)
		tree, preview, changes := u.sized("Tree", width, height), u.sized("Preview", width, height), u.sized("Changes", width, height)
		preview.shows("Select a file in an explorer")
		changes.shows("Changes  main", "Nothing has changed")
		tree.shows(`› ▸ src`, "ide.yml", `!\.git`)

		tree.press("Enter", "Down", "Right", "Down")
		preview.shows("src/deep/cart.go", `1  package cart\n`, `4      return 1\n`)
		u.Write("src/deep/cart.go", "package cart\r\n\r\nfunc Total() {\r\n\treturn 2\r\n}")
		u.Write("outside.txt", "not in src\n")
		preview.shows("return 2")
		tree.shows(`cart.go +M`, `outside.txt +\?\?`)
		changes.shows(`M  deep/cart.go +\+1 -1`, `- +return 1\n`, `4 \+ +return 2\n`, "!outside")
		u.Write("src/new/note.md", "fresh\n")
		changes.shows(`\?\?  new/note.md`)
		changes.press("Down", "Enter")
		changes.shows(`^new/note.md`, `1 \+ fresh`)
		u.git("add", "-A")
		changes.shows("@@ -0,0")
		u.git("update-ref", "HEAD", u.Run("git", "commit-tree", "-m", "Work", u.Run("git", "write-tree"))) // the last step of a commit, alone
		changes.shows("It no longer differs")

		// A path waits while there is a dialog, and is never entered.
		agent := u.Pane("A").ID
		u.typeLine(agent, "be blocked")
		u.awaitState("A", observe.Blocked)
		tree.press("/", "日本", "Enter")
		preview.shows(`1  safe \x{fffd}\[2J text`)
		tree.press("s")
		tree.shows("Queued until A is idle")
		equal(u, "the path is in the dialog", strings.Contains(u.Screen(agent), "日本"), false)
		u.typeLine(agent, "no")
		u.AwaitScreen(agent, `agent> "src/it's 日本.txt"`)
		equal(u, "what A has heard", u.Read(u.home("heard-A")), "be blocked\n")

		tree.press("e")
		preview.shows("2  edited")
		tree.shows("s send path")
		u.must(os.Remove(u.Path("src/it's 日本.txt")))
		preview.shows("it does not exist")
	})
}

func TestWidgetsComeAndGoLikeCommands(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", shells("Idle", "Drafted"))
	u.commit()
	u.git("checkout", "-b", "widgets")
	u.Write("ide.yml", oneRow("title: Idle", "title: Drafted", "title: Pulled, type: tasks", "title: Loaded, type: tasks, env: {BASH_ENV: x}"))
	u.commit()
	u.git("checkout", "main")
	u.IDE("--detach")
	drafted := u.Pane("Drafted")
	u.awaitPrompt(drafted.ID)
	u.Tmux("send-keys", "-t", drafted.ID, "half a thought")

	u.git("checkout", "widgets")
	u.AwaitScreen(u.Pane("Pulled").ID, "There are none yet")
	u.awaitReason("Loaded", "it has a new command")
	top := u.openView(120, 24, "tmux-ide top")
	top.shows("waits for reconcile")
	top.press("4")
	top.shows("What tmux-ide reconcile would do", `\+ create-pane +Loaded`)

	config := oneRow("title: Idle, type: tasks", "title: Drafted, type: tasks", "title: Pulled, type: config, target: Idle")
	pulled := u.Pane("Pulled").ID
	u.Write("ide.yml", config)
	u.AwaitScreen(u.Pane("Idle").ID, "There are none yet")
	u.AwaitScreen(pulled, "Panes")
	equal(u, "the shell with a draft", u.Pane("Drafted (old)").PID, drafted.PID)
	u.contains(u.Screen(drafted.ID), "half a thought")
	u.awaitConverged()
	u.contains(u.IDE("export"), "type: config, target: Idle")
}

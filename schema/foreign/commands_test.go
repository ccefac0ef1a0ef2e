package foreign

import (
	"encoding/json"
	"strings"
	"testing"
)

// importLines returns the command and the diagnostics for a tmuxinator window that has these lines, from line 3 on.
func importLines(t *testing.T, lines ...string) (command string, project *Project) {
	t.Helper()
	text := "windows:\n  - one:\n"
	for _, line := range lines {
		quoted, err := json.Marshal(line)
		if err != nil {
			t.Fatal(err)
		}
		text += "    - " + string(quoted) + "\n"
	}
	project = Read("a.yml", "/a.yml", []byte(text))
	if len(project.Windows) == 0 {
		t.Fatalf("importing %q: %v", lines, project.Problems())
	}
	return project.Windows[0].Panes[0].Command, project
}

func TestLinesAfterAReturningCommandAreImported(t *testing.T) {
	for _, line := range []string{
		"cd api", "export A=1", "A=1", "source .venv/bin/activate", ". ./env.sh", "nvm use", "bundle install", "bundle", "npm ci",
		"git pull", "clear", "alias build=./build", `eval "$(direnv export bash)"`, "conda activate ml", "rvm use 3.3", "sleep 2",
		"cd api && yarn install; clear", "npm run build", "make deps build", "docker compose -f dev.yml up -d", "ssh -N box &",
		"RAILS_ENV=test bundle exec rake db:migrate", "python3 -m venv .venv", "python manage.py migrate", "psql app < seed.sql",
		"sudo systemctl start redis", "git log | head", "f() { ssh box; }", "# comment", "source (pyenv init - | psub)",
		"until pg_isready; do\nsleep 1\ndone", "cat >.env <<EOF\nssh box\n\nEOF", "npm \\\nci", "[ -f .env ] && source .env",
	} {
		command, project := importLines(t, line, "./server")
		if expected := line + "\n./server"; command != expected || len(project.Problems()) > 0 {
			t.Errorf("got %q with %v, expected %q", command, project.Problems(), expected)
		}
	}
}

func TestLinesAfterAnyOtherCommandAreCommentedOut(t *testing.T) {
	for _, line := range []string{
		"autossh -M 0 box", "distrobox enter dev", "toolbox enter", "lxc shell dev", "multipass shell dev", "docker attach app", "sbt",
		"ssh box", "./connect.sh", "$EDITOR", "make shell", "make build shell", "npm run console", "sudo -i", "sudo su", "exec zsh",
		"docker compose run app sh", "docker run -it app sh -d", "docker start -ai app", "poetry shell", "bundle exec rails c",
		"cd api && ssh box", "ssh box; clear", "ssh box | tee log", "(ssh box)", "if true; then ssh box; fi", "env A=1 ssh box",
		"python manage.py shell", "vagrant ssh", "tmux attach", "cat", "read answer", "cd (pwd); ssh box", "for x in a", "echo 'open",
	} {
		command, project := importLines(t, line, "cd /srv", "rm -r cache")
		if expected := line + "\n# cd /srv\n# rm -r cache"; command != expected {
			t.Errorf("got %q, expected %q", command, expected)
		}
		problems := project.Problems()
		if len(problems) != 2 || !strings.HasPrefix(problems[0].Error(), "a.yml:4:7") {
			t.Errorf("after %q: got %v, expected warnings at lines 4 and 5", line, problems)
		}
	}
}

func TestEachLineOfABlockIsATypedLine(t *testing.T) {
	command, _ := importLines(t, "cd api\nssh box\nrm -r cache\rrm -r logs\n")
	if expected := "cd api\nssh box\n# rm -r cache\n# rm -r logs"; command != expected {
		t.Errorf("got %q, expected %q", command, expected)
	}
}

func TestStatementMaySpanItems(t *testing.T) {
	lines := []string{"for name in a b; do", "mkdir $name", "done", "./server"}
	if command, _ := importLines(t, lines...); command != strings.Join(lines, "\n") {
		t.Errorf("got %q, expected %q", command, lines)
	}
}

func TestHooksAreImportedWhole(t *testing.T) {
	project := Read("a.yml", "/a.yml", []byte("on_project_start: [./setup, ssh box true, make up]\nwindows: [one: vim]\n"))
	if expected := "./setup; ssh box true; make up"; project.Before.Always != expected {
		t.Errorf("got %q, expected %q", project.Before.Always, expected)
	}
}

func TestLinesTypedIntoATmuxpShellAreCommentedOut(t *testing.T) {
	project := Read("a.yml", "/a.yml", []byte("session_name: a\nwindows: [{panes: [{shell: python3, shell_command: import os}]}]\n"))
	if command, expected := project.Windows[0].Panes[0].Command, "python3\n# import os"; command != expected {
		t.Errorf("got %q, expected %q", command, expected)
	}
}

func TestCommandsInAnERBBlockAreCommentedOut(t *testing.T) {
	project := Read("a.yml", "/a.yml", []byte(`<% root = "x" if ENV["X"] %>
windows:
  - one:
    - cd api
<% if ENV["PRODUCTION"] -%>
    - make deploy
<% else %>
    - make build
<% end -%>
<% %w[a b].each do |name| %>
  - two: ./worker
<% end %>
  - three: ./server
`))
	for i, expected := range []string{"cd api\n# make deploy\n# make build", "# ./worker", "./server"} {
		if command := project.Windows[i].Panes[0].Command; command != expected {
			t.Errorf("window %d: got %q, expected %q", i, command, expected)
		}
	}
}

func TestSleepBeforeBecomesALine(t *testing.T) {
	const text = "session_name: a\nwindows: [{panes: [{sleep_before: 2, shell_command: [cd api, {cmd: ./server, sleep_before: 0.5}]}]}]\n"
	project := Read("a.yml", "/a.yml", []byte(text))
	if command, expected := project.Windows[0].Panes[0].Command, "sleep 2\ncd api\nsleep 0.5\n./server"; command != expected {
		t.Errorf("got %q, expected %q", command, expected)
	}
}

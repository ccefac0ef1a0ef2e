package foreign

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// returningPrograms return to the shell's prompt whatever their arguments, and read no commands from the terminal.
const returningPrograms = `: . [ alias autoload bindkey cd clear complete declare dirs disown echo eval export false hash local popd
	printf pushd pwd readonly rehash reset set setenv setopt shopt source test trap true type typeset ulimit umask unalias
	unfunction unset unsetopt wait which abbr fish_add_path z
	basename cal chgrp chmod chown cp curl date df dig dirname du eza exa fastfetch fd figlet find fortune free hostname id kill
	killall ln ls ll la lsof mkdir mktemp mv neofetch open pkill printenv ps readlink realpath rg rm rmdir rsync scp seq sleep ssh-add
	ssh-agent stty sync tar touch tput tree uname unzip uptime wget whoami xdg-open
	git tmux systemctl service pg_ctl pg_isready createdb dropdb wait-on wait-for-it wait-for-it.sh
	activate deactivate workon virtualenv chruby nvm fnm rbenv pyenv nodenv goenv jenv sdk kubectx kubens cmake rustup corepack`

// filterPrograms read standard input, which is the terminal unless they have a file operand or are in a pipeline.
const filterPrograms = "awk bat cat cut grep head jq sed sort tail tee tr uniq wc xargs"

// buildTargets are the conventional names of scripts and make targets that end by themselves.
const buildTargets = "all bootstrap build check clean codegen compile deps fmt format generate install lint migrate seed setup " +
	"test typecheck db:create db:migrate db:prepare db:seed db:setup db:schema:load db:test:prepare assets:precompile"

// returningSubcommands lists the returning subcommands of programs that can also start a shell or a REPL.
var returningSubcommands = map[string]string{
	"npm":                               "ci i install link ls prune rebuild test update",
	"yarn pnpm bun":                     "i add link update upgrade " + buildTargets,
	"rails":                             buildTargets,
	"bundle gem":                        "check clean config install list update",
	"pip pip3 pipx pipenv poetry pdm":   "add env install list lock sync update",
	"uv":                                "add lock pip python sync venv",
	"conda mamba micromamba":            "activate create deactivate env install",
	"rvm asdf mise rtx volta":           "activate current gemset global install list local pin reshim shell trust use",
	"direnv":                            "allow deny export hook reload status",
	"module ml":                         "add list load purge swap unload use",
	"go":                                "build clean env fmt generate get install mod test version vet work",
	"cargo":                             "build check clean clippy doc fetch fmt install test update",
	"mix":                               "compile deps.compile deps.get ecto.create ecto.migrate ecto.setup setup test",
	"composer":                          "dump-autoload install update",
	"mvn mvnw gradle gradlew dotnet":    "assemble build clean compile install package restore test",
	"manage.py artisan prisma":          "collectstatic generate makemigrations migrate",
	"brew apt apt-get dnf":              "bundle install services update upgrade",
	"docker podman docker-compose":      "build context down images network ps pull restart rm stop volume",
	"kubectl helm":                      "apply config describe get repo rollout wait",
	"vagrant minikube colima terraform": "halt init plan start status up",
}

// commandWrappers run their remaining arguments as a command.
var commandWrappers = []string{
	"sudo", "env", "time", "command", "builtin", "nice", "nohup", "npx", "bunx",
	"bundle exec", "poetry run", "pipenv run", "pdm run", "uv run", "pnpm exec",
}

// isKnownToReturn reports whether every foreground command in source is known to return to the shell's prompt. Only then
// would the next typed line have reached that shell, and not a remote shell, a container, a REPL or an editor.
func isKnownToReturn(source string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil { // the syntax of another shell, as in fish's "source (pyenv init - | psub)"
		words := strings.Fields(source)
		return !strings.ContainsAny(source, ";&\n") && containsWord(". cd eval export set source", getWord(words, 0))
	}
	returns := true
	piped := map[*syntax.Stmt]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl, *syntax.Word:
			return false // a declaration runs nothing, and a command substitution's output is captured
		case *syntax.BinaryCmd:
			piped[node.Y] = node.Op == syntax.Pipe || node.Op == syntax.PipeAll
		case *syntax.Stmt:
			if node.Background || node.Disown || slices.ContainsFunc(node.Redirs, redirectsInput) {
				return false
			}
			if call, ok := node.Cmd.(*syntax.CallExpr); ok && !callReturns(getLiterals(call.Args), piped[node]) {
				returns = false
			}
		}
		return true
	})
	return returns
}

// redirectsInput reports whether redirect replaces the terminal as standard input.
func redirectsInput(redirect *syntax.Redirect) bool {
	operators := []syntax.RedirOperator{syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc}
	return redirect.N == nil && slices.Contains(operators, redirect.Op) && !strings.HasPrefix(redirect.Word.Lit(), "/dev/tty")
}

// getLiterals returns the text of each word, or "?" for a word with quotes or expansions.
func getLiterals(words []*syntax.Word) []string {
	literals := make([]string, len(words))
	for i, word := range words {
		literals[i] = word.Lit()
		if literals[i] == "" {
			literals[i] = "?"
		}
	}
	return literals
}

// callReturns reports whether one simple command is known to return. piped means that its input is a pipe.
func callReturns(words []string, piped bool) bool {
	for len(words) > 0 && strings.Contains(words[0], "=") {
		words = words[1:]
	}
	if len(words) == 0 {
		return true
	}
	program, arguments := path.Base(words[0]), words[1:]
	first := getWord(arguments, 0)
	switch {
	case len(arguments) > 0 && slices.Contains(commandWrappers, program):
		return callReturns(arguments, piped)
	case len(arguments) > 1 && slices.Contains(commandWrappers, program+" "+first):
		return callReturns(arguments[1:], piped)
	case program == "tmux" && (first == "" || containsWord("a at attach attach-session new new-session", first)):
		return slices.Contains(arguments, "-d") && strings.HasPrefix(first, "new")
	case containsWord(returningPrograms, program), len(arguments) == 1 && containsWord("--version --help", first):
		return true
	case containsWord(filterPrograms, program):
		return piped || slices.ContainsFunc(arguments, func(argument string) bool { return !strings.HasPrefix(argument, "-") })
	case len(arguments) == 0:
		return containsWord("bundle env make yarn", program)
	case containsWord("python python3 php", program) && first == "-m":
		return getWord(arguments, 1) == "venv" || callReturns(arguments[1:], piped)
	case containsWord("python python3 php", program):
		return containsWord("manage.py artisan", path.Base(first)) && callReturns(arguments, piped)
	case containsWord("npm yarn pnpm bun", program) && first == "run":
		return containsWord(buildTargets, getWord(arguments, 1))
	case containsWord("make just task rake", program): // every operand is a target
		return !slices.ContainsFunc(arguments, func(argument string) bool {
			return !strings.HasPrefix(argument, "-") && !strings.Contains(argument, "=") && !containsWord(buildTargets, argument)
		})
	case containsWord("docker podman docker-compose", program):
		return containerCommandReturns(arguments)
	}
	return isReturningSubcommand(program, first)
}

// containerCommandReturns is callReturns for the arguments of docker, podman or docker-compose.
func containerCommandReturns(arguments []string) bool {
	if arguments[0] == "compose" {
		arguments = arguments[1:]
	}
	for len(arguments) > 2 && containsWord("-f --file -p --project-name --profile --env-file", arguments[0]) {
		arguments = arguments[2:]
	}
	hasOption := func(options string) bool {
		return slices.ContainsFunc(arguments, func(argument string) bool { return containsWord(options, argument) })
	}
	switch subcommand := getWord(arguments, 0); subcommand {
	case "up":
		return hasOption("-d --detach --wait")
	case "run": // a later -d may belong to the container's command
		return containsWord("-d --detach", getWord(arguments, 1)) || getWord(arguments, 1) == "--rm" && getWord(arguments, 2) == "-d"
	case "start":
		return !hasOption("-a -i -ai -ia --attach --interactive")
	default:
		return isReturningSubcommand("docker", subcommand)
	}
}

func isReturningSubcommand(program, subcommand string) bool {
	for programs, subcommands := range returningSubcommands {
		if containsWord(programs, program) {
			return containsWord(subcommands, subcommand)
		}
	}
	return false
}

// containsWord reports whether word is in a list that is separated by white space.
func containsWord(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// getWord returns words[index], or "" if index is out of range.
func getWord(words []string, index int) string {
	if index >= len(words) {
		return ""
	}
	return words[index]
}

package redact

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

var redactedCommands = map[string]string{
	`GH_TOKEN=abc gh run --password="a b"`:       `GH_TOKEN=*** gh run --password=***`,
	`TOKEN='a;b $c' serve`:                       `TOKEN=*** serve`,
	`psql postgres://ada:abc@db/shop`:            `psql postgres://ada:***@db/shop`,
	`curl -H "Authorization: Bearer abc" h | sh`: `curl -H "Authorization: Bearer ***" h | sh`,
	`curl -u me:abc -d '{"token":"abc"}' h`:      `curl -u me:*** -d '{"token":"***"}' h`,
	`curl -d '{"n":1,"token": "abc"}' h`:         `curl -d '{"n":1,"token": "***"}' h`,
	`npx tool --token abc`:                       `npx tool --token ***`,
	`codex exec --api-key abc`:                   `codex exec --api-key ***`,
	`sh -c 'TOKEN=abc serve --token abc'`:        `sh -c 'TOKEN=*** serve --token ***'`,
	`env DB=redis://:abc@h serve ` + githubToken: `env DB=redis://:***@h serve ***`,
	`TOKEN=abc; curl -H "X-Token: $TOKEN" h`:     `TOKEN=***; curl -H "X-Token: $TOKEN" h`,
	`set x (date); and serve --token abc`:        `set x (date); and serve --token ***`,
	`TOKEN=abc;rm x`:                             `TOKEN=***;rm x`,
	"TOKEN=a`rm x` ls":                           "TOKEN=***`rm x` ls",
	`TOKEN="a$(rm x)" ls`:                        `TOKEN="***$(rm x)" ls`,
	`ls a://b:c|sh>@d`:                           `ls a://b:c|sh>@d`,
	`ls a://b:c|sh;@d`:                           `ls a://b:***|sh;@d`,
	`eval TOKEN="a rm x"`:                        `eval TOKEN="*** rm x"`,
	`ssh host serve --token 'a;rm x'`:            `ssh host serve --token '***;rm x'`,
	`curl -H "Cookie: a=b $(rm x)"`:              `curl -H "Cookie: *** $(rm x)"`,
	`echo '\'; TOKEN='a; rm x #' ls`:             `echo '\'; TOKEN='***; rm x #' ls`,
}

func TestCommandMasksOnlyData(t *testing.T) {
	for command, expected := range redactedCommands {
		if actual := Command(command); actual != expected {
			t.Errorf("Command(%q) = %q, expected %q", command, actual, expected)
		}
	}
}

func TestCommandShowsWhatCouldRun(t *testing.T) {
	for _, command := range []string{
		`TOKEN=reboot; $TOKEN`, `TOKEN='rm x'; eval "$TOKEN"`, `TOKEN=reboot sh -c '$TOKEN'`, `TOKEN=reboot; A=$TOKEN; $A`,
		`TOKEN= reboot`, `TOKEN=$(reboot) ls`, `npx --token package`, `npm exec --token package`, `sh -c 'npx --token package'`,
		`alias token=reboot; token`, `git -c alias.token='!reboot' token`, `bin/token=x`, `a://b:c@d`, githubToken, "ls; sh " + githubToken,
		"ls --token\nreboot", "echo -----BEGIN PRIVATE" + " KEY-----; reboot; echo -----END PRIVATE KEY-----",
	} {
		if actual := Command(command); actual != command {
			t.Errorf("Command(%q) = %q, expected no change", command, actual)
		}
	}
}

// listExecutables returns the programs, substitutions and redirections of command, in order.
func listExecutables(command string) ([]string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, err
	}
	var found []string
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				found = append(found, fmt.Sprint(node.Args[0].Lit(), " ", len(node.Args)))
			}
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.Redirect:
			found = append(found, fmt.Sprintf("%T", node))
		}
		return true
	})
	return found, nil
}

// FuzzCommand checks that a shell parser finds the same executables in a command before and after redaction.
func FuzzCommand(f *testing.F) {
	for command := range redactedCommands {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		redacted := Command(command)
		expected, err := listExecutables(command)
		if err != nil {
			return
		}
		actual, err := listExecutables(redacted)
		if err == nil && !slices.Equal(actual, expected) {
			t.Errorf("%q runs %q, but is displayed as %q, which runs %q", command, expected, redacted, actual)
		}
	})
}

package schema

import (
	"testing"

	"tmux-ide/schema/redact"
)

func TestRedactCommand(t *testing.T) {
	for command, want := range map[string]string{
		`PORT=3000 npm start`:                  `PORT=3000 npm start`,
		`GH_TOKEN=abc gh run --password="a b"`: `GH_TOKEN=*** gh run --password=***`,
		`psql postgres://ada:abc@db/shop`:      `psql postgres://ada:***@db/shop`,
		`API_KEY=$KEY run`:                     `API_KEY=$KEY run`,
		// What would run stays in sight.
		`TOKEN=abc;rm x`:      `TOKEN=***;rm x`,
		`TOKEN="a$(rm x)" ls`: `TOKEN="***$(rm x)" ls`,
		"TOKEN=a`rm x` ls":    "TOKEN=***`rm x` ls",
		`ls a://b:c|sh>@d`:    `ls a://b:c|sh>@d`,
	} {
		if got := redact.Command(command); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

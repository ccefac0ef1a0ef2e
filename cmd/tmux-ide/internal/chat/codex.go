package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// codexArguments turn off all that runs outside the read-only sandbox: commands that a rule or a
// reviewer allows, hooks, notify, plugins and MCP servers. The project counts as untrusted for
// this run, so that its own settings are not loaded.
func codexArguments(ctx context.Context, in installed) ([]string, error) {
	folders := []string{in.root}
	for dir := in.root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Dir(dir))
	}
	shut := []string{"--disable", "hooks", "--disable", "plugins", "--disable", "apps", "-c", "projects=" + table(folders, `trust_level="untrusted"`)}

	// No flag turns off all servers, so each is named.
	var servers []string
	err := in.run(ctx, append([]string{"mcp", "list", "--json"}, shut...), "", func(output io.Reader) error {
		var listed []struct {
			Name string `json:"name"`
		}
		data, err := io.ReadAll(io.LimitReader(output, 1<<20))
		if err != nil || len(data) == 0 {
			return err // how it ended says more
		}
		err = json.Unmarshal(data, &listed)
		for _, server := range listed {
			servers = append(servers, server.Name)
		}
		return err
	})
	return slices.Concat([]string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "--ignore-rules",
		"-c", `approval_policy="never"`, "-c", "notify=[]", "-c", "mcp_servers=" + table(servers, "enabled=false"),
	}, shut, []string{"-"}), err
}

// table is TOML that gives each name one setting. A dotted path could not hold a name with a dot.
func table(names []string, setting string) string {
	entries := make([]string, len(names))
	for i, name := range names {
		key, _ := json.Marshal(name) // which is a TOML string too
		entries[i] = string(key) + "={" + setting + "}"
	}
	return "{" + strings.Join(entries, ",") + "}"
}

type codexLine struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Error   struct {
		Message string `json:"message"`
	} `json:"error"`
	Item struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"item"`
}

// readCodex gets each of the model's messages whole: codex exec prints no parts of one.
func readCodex(line []byte) news {
	var l codexLine
	_ = json.Unmarshal(line, &l) // other lines give these names other types
	switch {
	case l.Type == "item.completed" && l.Item.Type == "agent_message":
		return news{text: l.Item.Text, opens: true}
	case l.Type == "error", l.Type == "turn.failed":
		return news{trouble: cmp.Or(l.Error.Message, l.Message)}
	}
	return news{finished: l.Type == "turn.completed"}
}

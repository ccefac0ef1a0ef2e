package schema

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/redact"
)

// Hidden stands in for a secret.
const Hidden = redact.Mask

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// A variable's name is no secret.
	reference = lazyPattern(`^\$(\{\w+\}|[A-Z][A-Z0-9_]*)$`)
	// Slack's and Telegram's addresses have their tokens in the path.
	addressPath = lazyPattern(`^(\w+://[^/?#]*[/?#]).+`)
)

// commandKeys are the keys of ide.yml whose values are shell commands.
var commandKeys = []string{"command", "before", "before_run", "after_run", "worktree_setup", "gate", "healthcheck"}

// HideSecrets returns a copy of an ide.yml's tree that is fit to print, and
// whether it differs.
func HideSecrets(root *Node) (shown *Node, differs bool) {
	// By position, so that a secret is also hidden where its anchor is.
	hidden := map[document.Pos]string{}
	for n, text := range secretsIn(root) {
		if hidden[n.Pos] != Hidden {
			hidden[n.Pos] = text
		}
	}
	shown = root.Clone()
	for n := range shown.All() {
		if text, secret := hidden[n.Pos]; secret && n.IsScalar() {
			n.Kind, n.Scalar, n.Raw = document.String, text, nil
		}
	}
	return shown, len(hidden) > 0
}

// secretsIn gives what to show for each scalar that holds a secret.
func secretsIn(root *Node) map[*Node]string {
	secrets := map[*Node]string{}
	var visit func(n *Node, key string, secret bool)
	visit = func(n *Node, key string, secret bool) {
		for _, item := range n.Items {
			visit(item, key, secret)
		}
		for _, field := range n.Fields {
			if strings.EqualFold(field.Key, "webhooks") {
				hideWebhooks(field.Value, secrets)
				continue
			}
			visit(field.Value, field.Key, secret || redact.IsSecretName(field.Key))
		}
		if !n.IsScalar() || !n.Says() || reference().MatchString(n.Scalar) {
			return
		}
		redactScalar := redact.Text
		if slices.Contains(commandKeys, key) {
			redactScalar = redact.Command
		}
		text := redactScalar(n.Scalar)
		if key = strings.ToLower(key); key == "url" || strings.Contains(key, "webhook") {
			text = addressPath().ReplaceAllString(text, "${1}"+Hidden)
		}
		if secret {
			text = Hidden
		}
		if text != n.Scalar {
			secrets[n] = text
		}
	}
	visit(root, "", false)
	return secrets
}

// hideWebhooks leaves only what cannot be a secret: even the host of an address may be one,
// and so may the value of a misspelt key.
func hideWebhooks(n *Node, secrets map[*Node]string) {
	for _, item := range n.Items {
		hideWebhooks(item, secrets)
	}
	for _, field := range n.Fields {
		if field.Key != "events" && field.Key != "format" {
			hideWebhooks(field.Value, secrets)
		}
	}
	if n.IsScalar() && n.Says() && variable().FindString(n.Scalar) != n.Scalar {
		secrets[n] = Hidden
	}
}

// underWebhooks goes by indentation, as the file may not have been parsed.
func underWebhooks(doc *document.Document, line int) bool {
	for depth := math.MaxInt; line > 0; line-- {
		text := doc.Line(line)
		rest := strings.TrimLeft(text, " \t-")
		if indent := len(text) - len(rest); rest != "" && rest[0] != '#' && indent < depth {
			if depth = indent; strings.Contains(rest, "webhooks") {
				return true
			}
		}
	}
	return false
}

// hideInProblems drops the source lines that may hold a secret, and hides those
// that messages quote. The root is nil if the file could not be parsed.
func hideInProblems(problems Diagnostics, doc *document.Document, root *Node) {
	if len(problems) == 0 {
		return
	}
	var lines []int
	var quotes []string
	if root != nil {
		for n, text := range secretsIn(root) {
			lines, quotes = append(lines, n.Line), append(quotes, document.Quote(n.Scalar), document.Quote(text))
		}
	}
	replacer := strings.NewReplacer(quotes...)
	for i := range problems {
		d := &problems[i]
		d.Message = replacer.Replace(d.Message)
		mayHoldSecret := redact.HasSecretName(d.Source) || strings.Contains(d.Source, "://") || redact.Text(d.Source) != d.Source
		if mayHoldSecret || slices.Contains(lines, d.Line) || underWebhooks(doc, d.Line) {
			d.Source = ""
		}
	}
}

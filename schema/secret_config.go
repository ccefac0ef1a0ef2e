package schema

import (
	"slices"
	"strings"

	"tmux-ide/schema/redact"
)

// NewRedactor returns a Redactor for the secrets in env, in panes' env, and in the commands and credentials of c,
// which may be nil. The entries of env have the form NAME=VALUE.
func (c *Config) NewRedactor(env []string) *redact.Redactor {
	var redactor *redact.Redactor
	if c == nil {
		return redactor.WithEnvironment(env)
	}
	env = slices.Clip(env)
	values := redact.FindValues(c.Before)
	for _, pane := range c.Terminals() {
		values = append(values, redact.FindValues(pane.Command)...)
		for name, value := range pane.Env {
			env = append(env, name+"="+value)
		}
	}
	orchestrator := c.Orchestrator
	for _, command := range orchestrator.commandFields() {
		values = append(values, redact.FindValues(*command)...)
	}
	for _, outlet := range c.Notifications.Outlets {
		values = append(values, string(outlet.URL), string(outlet.Secret))
	}
	if c.Fleet != nil {
		values = append(values, redact.FindValues(c.Fleet.Redis)...)
	}
	return redactor.WithEnvironment(env, c.CredentialVariables()...).WithValues(values...)
}

// MayDeclareSecrets reports whether the ide.yml in data can add anything to [Config.NewRedactor]. It costs far less than parsing.
func MayDeclareSecrets(data []byte) bool {
	text := strings.ReplaceAll(string(data), "\x00", "") // UTF-16
	hasKey := func(key string) bool { return strings.Contains(text, key) }
	return slices.ContainsFunc([]string{"env", "webhooks", "fleet"}, hasKey) || redact.HasSecretName(text) || redact.Text(text) != text
}

// commandFields returns pointers to the fields of o that may hold a secret. Push may be a URL.
func (o *Orchestrator) commandFields() []*string {
	fields := []*string{&o.BeforeRun, &o.AfterRun, &o.WorktreeSetup, &o.Gate, &o.Push}
	for i := range o.Services {
		fields = append(fields, &o.Services[i].Command, &o.Services[i].Healthcheck)
	}
	return fields
}

// Redacted returns a copy of o for display.
func (o Orchestrator) Redacted() Orchestrator {
	o.Services = slices.Clone(o.Services)
	for _, command := range o.commandFields() {
		*command = redact.Command(*command)
	}
	return o
}

// Redacted returns a copy of c for display, or nil if c is nil.
func (c *Config) Redacted() *Config {
	if c == nil {
		return nil
	}
	redacted := *c
	redacted.Before = redact.Command(c.Before)
	redacted.Orchestrator = c.Orchestrator.Redacted()
	redacted.Windows = slices.Clone(c.Windows)
	for i, window := range c.Windows {
		redacted.Windows[i].Rows = redactRows(window.Rows)
	}
	return &redacted
}

func redactRows(rows []Row) []Row {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Panes = slices.Clone(rows[i].Panes)
		for j := range rows[i].Panes {
			pane := &rows[i].Panes[j]
			pane.Rows = redactRows(pane.Rows)
			pane.Command = redact.Command(pane.Command)
			pane.Env = redactVariables(pane.Env)
		}
	}
	return rows
}

func redactVariables(variables map[string]string) map[string]string {
	redacted := make(map[string]string, len(variables))
	for name, value := range variables {
		redacted[name] = redact.Text(value)
		if redact.IsSecretName(name) && value != "" && !reference().MatchString(value) {
			redacted[name] = Hidden
		}
	}
	return redacted
}

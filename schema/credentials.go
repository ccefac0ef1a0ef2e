package schema

import (
	"os"
	"slices"
)

var (
	variableNamePattern = lazyPattern(`^[A-Za-z_]\w*$`)
	// An address may be built from one of these, but they hold no secret and every program needs them.
	standardVariablePattern = lazyPattern(`^(HOME|USER|LOGNAME|HOSTNAME|PATH|PWD|SHELL|TMPDIR|LANG|TERM|XDG_\w+|TMUX|TMUX_\w+)$`)
)

// CredentialVariables returns the sorted names of the variables in fleet.redis and in each
// webhook's url, secret and chat_id. A nil Config has none.
func (c *Config) CredentialVariables() []string {
	if c == nil {
		return nil
	}
	var names []string
	if c.Fleet != nil {
		os.Expand(c.Fleet.Redis, func(name string) string {
			names = append(names, name)
			return ""
		})
	}
	for _, outlet := range c.Notifications.Outlets {
		names = append(names, outlet.Variables()...)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !variableNamePattern().MatchString(name) || standardVariablePattern().MatchString(name)
	})
	slices.Sort(names)
	return slices.Compact(names)
}

package state

import "strings"

// Variables gives an environment's values by name. The last of a name counts.
func Variables(env []string) map[string]string {
	values := make(map[string]string, len(env))
	for _, v := range env {
		if name, value, ok := strings.Cut(v, "="); ok && name != "" {
			values[name] = value
		}
	}
	return values
}

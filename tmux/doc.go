// Package tmux speaks to a tmux server: commands and their quoting, the
// control-mode client, and layout strings. It knows nothing of tasks or agents.
package tmux

package tmux

// LeaveCopyMode goes before any input for a pane, which copy mode would swallow.
func LeaveCopyMode(pane string) Command { return Command{"copy-mode", "-q", "-t", pane} }

// Press sends a key to one pane alone, even where the user has synchronised them.
func Press(pane, key string) Line {
	return Line{
		LeaveCopyMode(pane),
		{"set-option", "-p", "-t", pane, "synchronize-panes", "off"},
		{"send-keys", "-t", pane, key},
		{"set-option", "-pu", "-t", pane, "synchronize-panes"},
	}
}

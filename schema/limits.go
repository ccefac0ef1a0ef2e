package schema

import (
	"tmux-ide/schema/internal/contract"
	"tmux-ide/schema/internal/document"
)

// The limits on input, beside those in the CUE files.
const (
	MaxFileBytes  = document.MaxBytes
	MaxPanes      = 500 // in all windows, counting replicas
	MaxTasks      = 50_000
	MaxGoals      = 2_000
	MaxAssertions = contract.MaxAssertions
	MaxSkills     = 1_000 // in one folder
)

package cli

import (
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

// standing is a project's files, and how far its mission has come by them.
type standing struct {
	*progress.Progress
	store  *store.Store
	board  *schema.Board
	config *schema.Config // nil without a good ide.yml
}

func readStanding() (standing, error) {
	s, err := boardStore()
	if err != nil {
		return standing{}, err
	}
	config := meanwhile(s.Config)
	st := standing{store: s, board: s.Load(), config: config()}
	st.Progress = progress.Of(st.board, st.config)
	return st, nil
}

// readMission is readStanding for a project that must have a mission.
func readMission() (standing, error) {
	st, err := readStanding()
	if err == nil && st.board.Mission == nil {
		_, err = st.store.Mission() // which says why
	}
	return st, err
}

// readContract is readStanding for a project whose contract and verdicts must be readable.
func readContract() (standing, error) {
	st, err := readStanding()
	if err == nil && len(st.board.Unreadable) > 0 {
		_, _, err = st.store.Contract()
	}
	return st, err
}

package approval

import (
	"os"
	"path/filepath"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// oldRecords is the three files in which format version 1 kept approvals.
type oldRecords struct {
	config   oldConfigRecord
	contract oldContractRecord
	gate     string
}

type oldConfigRecord struct {
	Text     []byte   `json:"text"`
	Approved *bool    `json:"approved"` // all of Text; absent in later versions of the file
	Commands []string `json:"commands"`
	Pending  []string `json:"pending"`
}

type oldContractRecord struct {
	Checks  map[string]string `json:"checks"`
	Texts   map[string]string `json:"texts"`
	Pending []string          `json:"pending"` // commands
}

// readOldRecords returns nil if version 1 never ran the project.
func readOldRecords(root string) *oldRecords {
	directory := state.Project(root)
	old := &oldRecords{config: state.ReadJSON[oldConfigRecord](filepath.Join(directory, "source.json"))}
	if old.config.Approved == nil {
		return nil
	}
	old.contract = state.ReadJSON[oldContractRecord](filepath.Join(directory, "exam.json"))
	gate, _ := os.ReadFile(filepath.Join(directory, "gate")) // there is none until a gate is approved
	old.gate = string(gate)
	return old
}

// migrate converts the old records, once. Tasks, goals and missions needed no approval in
// version 1, so those that are there now get it.
func (s *Store) migrate(in Input) {
	old := s.oldRecords
	if old == nil {
		return
	}
	s.oldRecords, s.dirty = nil, true
	s.Gate, s.Checks, s.Assertions, s.RetainAll = old.gate, old.contract.Checks, old.contract.Texts, !*old.config.Approved
	for _, digest := range old.config.Commands {
		s.approveDigest(digest)
	}
	for _, command := range old.contract.Checks {
		s.approveDigest(plan.CheckDigest(command))
	}
	for _, digest := range old.config.Pending {
		s.Pending[digest] = true
	}
	for _, command := range old.contract.Pending {
		s.Pending[plan.CheckDigest(command)] = true
	}
	lastGood := in.Desired
	if lastGood.Config, _ = schema.ParseConfig("ide.yml", old.config.Text); lastGood.Config != nil && *old.config.Approved {
		s.Declared = lastGood.DeclarationKeys()
		for _, item := range lastGood.ConfigItems() {
			s.approve(item)
		}
	}
	in.SkipWork = false
	s.index.refresh(in)
	for _, item := range s.index.unapproved {
		if item.kind != configFile && item.kind != contractFile {
			s.approve(item.Item)
		}
	}
}

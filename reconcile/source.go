package reconcile

import (
	"bytes"
	"os"
	"path/filepath"
	"time"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// source follows ide.yml, and retains its last good content.
type source struct {
	store *store.Store

	file     store.ConfigFile // as last read
	unread   error            // why it could not be
	problems schema.Diagnostics
	changed  time.Time
	config   *schema.Config // the last good one; nil if there never was one
	lastGood lastGoodRecord
	dirty    bool // lastGood differs from its file
	// fromRevision means that config is that of a git revision, and not the project's.
	fromRevision bool
}

type lastGoodRecord struct {
	Text []byte `json:"text"`
}

func (s *source) path() string { return filepath.Join(state.Project(s.store.Root()), "source.json") }

func newSource(project *store.Store) *source {
	s := &source{store: project}
	s.lastGood = state.ReadJSON[lastGoodRecord](s.path())
	s.read()
	if s.config == nil && s.lastGood.Text != nil {
		s.config, _ = schema.ParseConfig("ide.yml", s.lastGood.Text)
	}
	return s
}

func (s *source) read() {
	file, err := s.store.ReadConfig()
	if state.Adopted(s.store.Root()) {
		file, err = store.ConfigFile{Name: "ide.yml", Data: []byte(adoptedConfig)}, nil
	}
	same := err == nil && s.unread == nil && !s.changed.IsZero() && bytes.Equal(file.Data, s.file.Data)
	if s.unread = err; err != nil {
		s.changed = time.Now()
		s.problems = schema.Diagnostics{{Severity: schema.Error, File: "ide.yml", Message: err.Error()}}
		return
	}
	if s.file = file; same {
		return
	}
	var config *schema.Config
	s.changed = time.Now()
	if config, s.problems = schema.ParseConfig(file.Name, file.Data); config == nil {
		return
	}
	s.dirty = s.dirty || !bytes.Equal(file.Data, s.lastGood.Text)
	s.config, s.lastGood.Text = config, file.Data
}

func (s *source) repo() git.Repo {
	if s.file.Path == "" {
		return ""
	}
	return git.Find(filepath.Dir(s.file.Path))
}

// check returns an error unless the file, as it is now, is good.
func (s *source) check() error {
	if s.unread != nil {
		return s.unread
	}
	if s.problems.Err() != nil {
		return &schema.Failure{Code: schema.CodeInvalidConfig, Message: s.file.Name + " has errors, so nothing was changed", Problems: s.problems}
	}
	return nil
}

func (s *source) desired(config *schema.Config) plan.Desired {
	home, _ := os.UserHomeDir() // without one, a dir under ~ is reported as missing
	return plan.Desired{Root: s.store.Root(), Home: home, Config: config}
}

func (s *source) observed() plan.File {
	return plan.File{
		Problems: s.problems, Changed: s.changed,
		GitBusy: s.unread == nil && s.repo().MidOperation(),
	}
}

func (s *source) save() error {
	if !s.dirty {
		return nil
	}
	err := state.WriteJSON(s.path(), s.lastGood)
	s.dirty = err != nil
	return err
}

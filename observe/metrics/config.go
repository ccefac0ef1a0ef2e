package metrics

import (
	"os"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// settings is the part of ide.yml that metrics need. It is kept because to compile that
// file's schema takes as long as all the rest of a look.
type settings struct {
	Version string // of the file, and of the program that read it
	Windows []schema.Window
	Prices  map[string]schema.Price
}

// readConfig returns a Config with only those parts, or nil if there is no good one.
func readConfig(s *store.Store) (*schema.Config, schema.Diagnostics) {
	file, err := s.ReadConfig()
	if err != nil {
		if failure := schema.AsFailure(err); failure.Code != schema.CodeConfigNotFound {
			return nil, schema.Diagnostics{{Severity: schema.Error, File: "ide.yml", Message: failure.Message}}
		}
		return nil, nil
	}
	program, _ := os.Executable() // without it, the file's version has to do
	saved, version := cacheOf[settings](s.Root(), "settings"), state.Digest(string(file.Data), fileVersion(program))
	kept := saved.load()
	if kept.Version != version {
		config, problems := schema.ParseConfig(file.Name, file.Data)
		if config == nil {
			return nil, problems.Of(schema.Error)
		}
		config = config.Redacted()
		kept = settings{version, config.Windows, config.Orchestrator.Prices}
		for _, pane := range config.Terminals() {
			clear(pane.Env) // it may hold secrets
		}
		saved.save(kept)
	}
	return &schema.Config{Windows: kept.Windows, Orchestrator: schema.Orchestrator{Prices: kept.Prices}}, nil
}

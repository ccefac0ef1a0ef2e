package agentrig

import (
	"os/exec"
	"path/filepath"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// Install gives a sandbox's user the pinned programs, set up to trust the project
// and talk to the model. No other agent on the machine is within reach.
func Install(s *sandbox.Sandbox, m *Model) {
	s.T.Helper()
	tmux, err := exec.LookPath("tmux")
	if err != nil {
		s.T.Fatal(err)
	}
	path := Bin(s.T) + ":" + filepath.Dir(tmux) + ":/usr/bin:/bin"
	s.Env = append(s.Env, Seed(s.T, s.Home, []string{s.Dir}, m)...)
	s.Setenv("PATH", filepath.Dir(sandbox.Program())+":"+path)
	// The system's profile sets a PATH of its own. This one leaves out tmux-ide,
	// which agents must find all the same.
	s.Write(filepath.Join(s.Home, ".bash_profile"), "PATH='"+path+"'\n")
}

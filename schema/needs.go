package schema

import "tmux-ide/schema/internal/program"

// Program is what the shell must find to start the pane's agent, as the command spells it, or
// "" if that cannot be told. sure means that it is looked for on the user's PATH, or from Dir.
func (p *Pane) Program() (word string, sure bool) {
	word, sure = program.Entry(p.Command, programsOf[p.Agent])
	_, ownPath := p.Env["PATH"]
	return word, sure && !ownPath
}

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"syscall"

	"tmux-ide/observe/proc"
)

// config declares the same agents each time, in another order and shape, with or without a shell.
func (s *soak) config() string {
	s.Shuffle(len(s.agents), func(i, j int) { s.agents[i], s.agents[j] = s.agents[j], s.agents[i] })
	text, split := "rows:\n", 2+s.IntN(5)
	for i, name := range s.agents {
		switch i {
		case 0:
			text += fmt.Sprintf("  - size: %d\n    panes:\n", 30+s.IntN(40))
		case split:
			text += "  - panes:\n"
		}
		text += "      - {title: " + name + ", role: teammate, restart: always, command: sh ~/agent.sh}\n"
	}
	if s.IntN(2) == 0 {
		text += "      - {title: Shell}\n"
	}
	return text + orchestratorOn
}

// processes returns each agent's pane process, once they are all there.
func (s *soak) processes() (pids map[string]int) {
	s.Await("every agent has a pane", func() bool {
		pids = map[string]int{}
		for _, pane := range s.Panes() {
			if slices.Contains(s.agents, pane.Name) && !pane.Dead {
				pids[pane.Name] = pane.PID
			}
		}
		return len(pids) == len(s.agents)
	})
	return pids
}

// strike causes a fault, and checks that the agents whom it spared have their processes.
func (s *soak) strike(daemonToo bool) {
	faults := map[string]func(victim string) (spared []string){
		"agent": s.killAgent, "pane": s.killPane, "edit": s.rewrite, "broken edit": s.breakAndRewrite, "server": s.killServer,
	}
	if daemonToo {
		faults["daemon"] = func(string) []string { s.killDaemon(); return s.agents }
	}
	// Each kind strikes once before any strikes again, so that a short soak has them all.
	kinds := slices.Sorted(maps.Keys(faults))
	s.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
	slices.SortStableFunc(kinds, func(a, b string) int { return s.faults[a] - s.faults[b] })
	for _, kind := range kinds[:2] {
		before := s.processes()
		spared := faults[kind](s.agents[s.IntN(len(s.agents))])
		s.faults[kind]++
		s.pass()
		after := s.processes()
		for _, name := range spared {
			equal(s.user, "the process of "+name+" after the fault: "+kind, after[name], before[name])
		}
	}
}

func (s *soak) allBut(victim string) []string {
	return slices.DeleteFunc(slices.Clone(s.agents), func(name string) bool { return name == victim })
}

func (s *soak) killAgent(victim string) []string {
	pane := s.Pane(victim)
	s.Await(victim+" has started", func() bool { return s.Pane(victim).Command == "sh" })
	s.signal(proc.Foreground(pane.PID), syscall.SIGKILL)
	s.Await(victim+" is back", func() bool { return s.Pane(victim).PID != pane.PID })
	return s.allBut(victim)
}

func (s *soak) killPane(victim string) []string {
	s.Tmux("kill-pane", "-t", s.Pane(victim).ID)
	return s.allBut(victim)
}

func (s *soak) rewrite(string) []string {
	s.Write("ide.yml", s.config())
	return s.agents
}

func (s *soak) breakAndRewrite(victim string) []string {
	s.Write("ide.yml", "rows: [")
	s.awaitNotice("ide.yml")
	return s.rewrite(victim)
}

func (s *soak) killServer(string) []string {
	server, err := strconv.Atoi(s.Tmux("display-message", "-p", "#{pid}"))
	s.must(err)
	s.signal(server, syscall.SIGKILL)
	s.Await("the server is gone", func() bool { return s.Panes() == nil })
	s.IDE("restore")
	return nil
}

// Package metrics works out where a project's time, retries and tokens went, from the
// tasks' attempts, the journal and the agents' transcripts. It needs neither tmux nor
// the daemon. What it has read is summed up in the state folder, so that a second look
// costs only what is new, and totals outlive the files that they came from.
package metrics

import (
	"time"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// Metrics is a project's record at one moment. It is never changed once read.
type Metrics struct {
	// Problems are those of the files that it had to do without.
	Problems schema.Diagnostics

	store  *store.Store
	board  *schema.Board
	config *schema.Config
	now    time.Time

	uptime   uptime
	running  bool
	attempts []*attempt // by their start
	ofTask   map[*schema.Task][]*attempt
	names    names
	// unlogged is each agent's time under the original that its logs no longer show.
	unlogged map[string]time.Duration
	spending *spending
}

// Load reads the project's files, and then its record.
func Load(s *store.Store) *Metrics {
	var config *schema.Config
	var problems schema.Diagnostics
	parsed := make(chan struct{})
	go func() {
		defer close(parsed)
		config, problems = readConfig(s)
	}()
	now := time.Now()
	m := read(s, s.Load, now)
	<-parsed
	m.Problems = append(problems, m.Problems...)
	return m.under(config)
}

// Read is Load for a caller that has the files already, as they were at now. The
// Config may be nil.
func Read(s *store.Store, board *schema.Board, config *schema.Config, now time.Time) *Metrics {
	return read(s, func() *schema.Board { return board }, now).under(config)
}

func read(s *store.Store, board func() *schema.Board, now time.Time) *Metrics {
	m := &Metrics{store: s, now: now}
	var old original
	var trouble schema.Diagnostics
	done := make(chan struct{})
	go func() {
		defer close(done)
		old, m.running = readOriginal(s), driven(s.Root())
		m.spending = readSpending(s.Root(), now)
		m.uptime, trouble = readUptime(s.Root())
	}()
	m.board = board()
	<-done
	m.Problems = append(append(m.board.Problems.Of(schema.Error), trouble...), m.spending.problems...)
	m.gatherAttempts(old)
	m.spending.settle(m.attempts, now)
	m.closeSessions(old.Sessions)
	m.timeAttempts()
	return m
}

func (m *Metrics) under(config *schema.Config) *Metrics {
	m.config = config
	m.nameAgents()
	return m
}

// share is part over whole, and 0 of nothing.
func share[N int | time.Duration](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

package metrics

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"tmux-ide/observe/transcript"
	"tmux-ide/schema"
)

// spell is one or more replies of one model, to one agent, for one task or none.
type spell struct {
	Conversation, Holding int // indexes
	Model                 string
	Task                  string
	// Alone means that it is settled as being for no task. Until then it is one reply.
	Alone          bool
	At, Last, Turn int64 // Unix milliseconds: its first and last replies, and the first's turn
	Replies        int
	Tokens         transcript.Tokens
}

// maxLoose is how many replies for no task are kept one by one, and asked about again at
// each look: the task's file may be away on another branch.
const maxLoose = 1000

// settle finds each reply's task, sums up the replies that belong together, and saves.
func (s *spending) settle(attempts []*attempt, now time.Time) {
	rosters := map[schema.AgentRef]roster{}
	loose := 0
	for i := range s.Spells {
		sp := &s.Spells[i]
		// The attempts are as they were at now, and say nothing of a later reply.
		if sp.Task != "" || sp.Alone || sp.At > now.UnixMilli() {
			continue
		}
		agent := s.Holdings[sp.Holding].Agent
		r, ok := rosters[agent]
		if !ok {
			r = rosterOf(agent, attempts)
			rosters[agent] = r
		}
		if a := r.at(time.UnixMilli(sp.At), time.UnixMilli(sp.Turn)); a != nil {
			sp.Task, s.changed = a.task.ID, true
		} else {
			loose++
		}
	}
	if s.changed {
		s.fold(loose - maxLoose)
		s.saved.save(s)
	}
}

// fold merges the spells that are settled, among them the oldest of the loose ones.
func (s *spending) fold(excess int) {
	slices.SortStableFunc(s.Spells, func(a, b spell) int { return cmp.Compare(a.At, b.At) })
	indexOf := make(map[spell]int)
	folded := s.Spells[:0]
	for _, sp := range s.Spells {
		if sp.Task == "" && !sp.Alone && excess > 0 {
			sp.Alone, excess = true, excess-1
		}
		key := spell{Conversation: sp.Conversation, Holding: sp.Holding, Model: sp.Model, Task: sp.Task}
		if sp.Task == "" && !sp.Alone {
			folded = append(folded, sp)
		} else if i, ok := indexOf[key]; ok {
			into := &folded[i]
			into.Last, into.Replies, into.Tokens = max(into.Last, sp.Last), into.Replies+sp.Replies, into.Tokens.Plus(sp.Tokens)
		} else {
			indexOf[key], folded = len(folded), append(folded, sp)
		}
	}
	s.Spells = folded
}

// roster is one agent's attempts, by their start.
type roster []rostered

type rostered struct {
	*attempt
	reach time.Time // the latest end of this one and those before
}

func rosterOf(agent schema.AgentRef, attempts []*attempt) (r roster) {
	var reach time.Time
	for _, a := range attempts {
		if !a.Started.IsZero() && !a.inherited && isAgent(a.Agent, agent) {
			reach = later(reach, a.Ended)
			r = append(r, rostered{a, reach})
		}
	}
	return r
}

// isAgent reports whether a claim is by an agent of this machine, in any of its runs.
func isAgent(claim, agent schema.AgentRef) bool {
	if claim.ID == "" {
		return claim.Name == agent.Name
	}
	return claim.ID == agent.ID && (claim.Host == "" || claim.Host == agent.Host || claim.Incarnation == agent.Incarnation)
}

// at returns the attempt that was open at a reply, or else the one that its turn ended.
func (r roster) at(reply, turn time.Time) *attempt {
	var open, closed *attempt
	started := sort.Search(len(r), func(i int) bool { return r[i].Started.After(reply) })
	for _, a := range slices.Backward(r[:started]) {
		if a.reach.Before(turn) {
			break
		}
		if !a.Ended.Before(reply) {
			open = cmp.Or(open, a.attempt)
		} else if !a.Ended.Before(turn) && a.Outcome != schema.OutcomeReleased && (closed == nil || a.Ended.After(closed.Ended)) {
			closed = a.attempt
		}
	}
	// The prompt for a dispatched task starts a turn of its own.
	if open == nil || closed != nil && open.Dispatched && open.Started.After(turn) {
		return closed
	}
	return open
}

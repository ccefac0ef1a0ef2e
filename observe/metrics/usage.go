package metrics

import (
	"cmp"
	"slices"
	"strings"

	"tmux-ide/observe/transcript"
	"tmux-ide/schema"
)

// Usage is the tokens of some replies, and what is known of their cost.
type Usage struct {
	transcript.Tokens
	Total   int64        `json:"total"`
	Replies int          `json:"replies"`
	Models  []ModelUsage `json:"byModel"` // the most used first
	// Partial means that agents did work of which we have no transcript.
	Partial bool `json:"partial"`

	// CostUSD is nil where neither the user's prices nor an agent tell.
	CostUSD    *float64   `json:"costUsd"`
	CostSource CostSource `json:"costSource,omitempty"`
	// CostPartial means that the cost leaves out that work, or the Unpriced tokens.
	CostPartial bool  `json:"costPartial"`
	Unpriced    int64 `json:"unpricedTokens"`
}

// ModelUsage is one model's part. Its cost is by the user's prices alone.
type ModelUsage struct {
	Model string `json:"model"`
	transcript.Tokens
	Total   int64    `json:"total"`
	CostUSD *float64 `json:"costUsd"`
}

// CostSource says where a cost comes from.
type CostSource string

// The sources.
const (
	FromPrices CostSource = "prices"
	FromAgents CostSource = "reported"
	FromBoth   CostSource = "mixed"
)

// till adds up spells.
type till struct {
	*spending
	prices map[string]schema.Price
	// totals has the tokens of each conversation.
	totals []int64
	ofTask map[string][]*spell
}

func (m *Metrics) till() *till {
	t := &till{spending: m.spending, totals: make([]int64, len(m.spending.Conversations)), ofTask: map[string][]*spell{}}
	if m.config != nil {
		t.prices = m.config.Orchestrator.Prices
	}
	for i := range t.Spells {
		sp := &t.Spells[i]
		t.totals[sp.Conversation] += sp.Tokens.Sum()
		// An earlier task may have had the id.
		if task := m.board.ByID[sp.Task]; task != nil && sp.Last >= task.Created.UnixMilli() {
			t.ofTask[sp.Task] = append(t.ofTask[sp.Task], sp)
		}
	}
	return t
}

// cost is by the price for the longest start of the model's name.
func (t *till) cost(model string, n transcript.Tokens) *float64 {
	best, found := "", false
	for name := range t.prices {
		if strings.HasPrefix(model, name) && len(name) >= len(best) {
			best, found = name, true
		}
	}
	if !found {
		return nil
	}
	p := t.prices[best]
	return new((float64(n.Input)*p.Input + float64(n.Output)*p.Output + float64(n.CacheRead)*p.CacheRead + float64(n.CacheWrite)*p.CacheWrite) / 1e6)
}

// sum adds up spells. partial says that there should be more.
func (t *till) sum(spells []*spell, partial bool) Usage {
	u := Usage{Models: []ModelUsage{}, Partial: partial}
	for _, sp := range spells {
		u.Tokens, u.Replies = u.Plus(sp.Tokens), u.Replies+sp.Replies
		i := slices.IndexFunc(u.Models, func(m ModelUsage) bool { return m.Model == sp.Model })
		if i < 0 {
			i, u.Models = len(u.Models), append(u.Models, ModelUsage{Model: sp.Model})
		}
		u.Models[i].Tokens = u.Models[i].Plus(sp.Tokens)
	}
	u.Total = u.Sum()
	for i := range u.Models {
		m := &u.Models[i]
		m.Total, m.CostUSD = m.Sum(), t.cost(m.Model, m.Tokens)
	}
	slices.SortFunc(u.Models, func(a, b ModelUsage) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Model, b.Model)) })

	spells = slices.Clone(spells)
	slices.SortStableFunc(spells, func(a, b *spell) int { return a.Conversation - b.Conversation })
	for from, to := 0, 1; from < len(spells); to++ {
		if to == len(spells) || spells[to].Conversation != spells[from].Conversation {
			t.charge(&u, spells[from:to])
			from = to
		}
	}
	u.CostPartial = u.CostUSD != nil && (partial || u.Unpriced > 0)
	return u
}

// charge adds the cost of spells from one conversation. Its bills stand in for prices
// that are missing, but only for the whole of it: to share them out would be a guess.
func (t *till) charge(u *Usage, spells []*spell) {
	var usd float64
	var tokens, unpriced int64
	for _, sp := range spells {
		tokens += sp.Tokens.Sum()
		if cost := t.cost(sp.Model, sp.Tokens); cost != nil {
			usd += *cost
		} else {
			unpriced += sp.Tokens.Sum()
		}
	}
	source, index := FromPrices, spells[0].Conversation
	if c := &t.Conversations[index]; unpriced > 0 && len(c.Bills) > 0 && tokens == t.totals[index] {
		source, usd, unpriced = FromAgents, 0, tokens
		for _, bill := range c.Bills {
			usd, unpriced = usd+bill.USD, unpriced-bill.Tokens
		}
		unpriced = min(max(unpriced, c.Unbilled), tokens)
	}
	if u.Unpriced += unpriced; unpriced == tokens {
		return
	}
	if u.CostUSD == nil {
		u.CostUSD, u.CostSource = new(0.0), source
	}
	if *u.CostUSD += usd; u.CostSource != source {
		u.CostSource = FromBoth
	}
}

// unmeasured reports whether an agent saw an attempt through, and we have none of its replies.
func (t *till) unmeasured(a *attempt) bool {
	delivered := a.Outcome == schema.OutcomeDone || a.Outcome == schema.OutcomeReturned
	if !a.Dispatched || !delivered && a.Outcome != schema.OutcomeFailed {
		return false
	}
	if slices.ContainsFunc(t.ofTask[a.task.ID], func(sp *spell) bool { return !a.inherited && isAgent(a.Agent, t.Holdings[sp.Holding].Agent) }) {
		return false
	}
	// One that we can measure may have died before its first reply.
	return delivered || !slices.ContainsFunc(t.Holdings, func(h holding) bool { return isAgent(a.Agent, h.Agent) })
}

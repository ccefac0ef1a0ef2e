package schema

import (
	"fmt"
	"strings"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/state"
)

// Fleet lets agents on other machines work on the project.
type Fleet struct {
	// Redis is an address, which may name variables. It may hold a password.
	Redis  string  `json:"-"`
	CA     string  `json:"ca,omitempty"`
	Prefix string  `json:"prefix"`
	Remote string  `json:"remote"`
	Queues []Queue `json:"queues,omitempty"`
}

// Queue is a Redis list whose items become tasks.
type Queue struct {
	List        string       `json:"list"`
	Specialty   string       `json:"specialty,omitempty"`
	Description string       `json:"description,omitempty"`
	Priority    *int         `json:"priority,omitempty"`
	Review      ReviewPolicy `json:"review,omitempty"`
	Next        string       `json:"next,omitempty"`
}

// Intake is where a task came from that another program or machine asked for.
type Intake struct {
	Key  string `json:"key"` // tells a request that is seen twice
	List string `json:"list,omitempty"`
	// Forwarded means that its result has gone to the queue's next list.
	Forwarded bool `json:"forwarded,omitempty"`
}

// Digest covers all of it.
func (f *Fleet) Digest() string {
	data, _ := marshal(f) // these types always marshal
	return state.Digest(f.Redis, string(data))
}

// Queue returns the one that reads a list, or nil.
func (f *Fleet) Queue(list string) *Queue {
	for i := range f.Queues {
		if f.Queues[i].List == list {
			return &f.Queues[i]
		}
	}
	return nil
}

// RemoteID is the id that the controller knows a worker's agent by.
func RemoteID(id, worker string) string { return id + "@" + worker }

// Remote reports whether the agent is a worker's, whose name Host then is.
func (a AgentRef) Remote() bool { return a.Host != "" && strings.HasSuffix(a.ID, "@"+a.Host) }

// maxAgentsAlone is the most max_concurrent_agents that one machine may have.
const maxAgentsAlone = 50

func (l *layoutReader) fleet(config *document.Node) *Fleet {
	n, orchestrator := config.Get("fleet"), config.Get("orchestrator")
	if n == nil {
		if orchestrator.Int("max_concurrent_agents") > maxAgentsAlone {
			l.fail(orchestrator.Get("max_concurrent_agents").Pos, fmt.Sprintf("max_concurrent_agents cannot be over %d on one machine", maxAgentsAlone), "lower it, or add a fleet")
		}
		return nil
	}
	f := &Fleet{Redis: n.Text("redis"), CA: n.Text("ca"), Prefix: n.Text("prefix"), Remote: n.Text("remote")}
	lists := map[string]int{}
	for _, q := range n.List("queues") {
		if q.Kind == document.Invalid {
			continue
		}
		queue := Queue{List: q.Text("list"), Specialty: q.Text("specialty"), Description: q.Text("description"), Review: ReviewPolicy(q.Text("review")), Next: q.Text("next")}
		if l.claim(lists, queue.List, q.Pos, "two queues read the list ", "each item can become only one task"); q.Has("priority") {
			queue.Priority = new(q.Int("priority"))
		}
		f.Queues = append(f.Queues, queue)
	}
	l.checkCircles(n.List("queues"))
	return f
}

// checkCircles follows each queue's results as far as no earlier walk has.
func (l *layoutReader) checkCircles(queues []*document.Node) {
	byList := map[string]*document.Node{}
	for _, q := range queues {
		if q.Text("list") != "" {
			byList[q.Text("list")] = q
		}
	}
	reachedFrom := map[*document.Node]*document.Node{}
	for _, start := range queues {
		q := start
		for ; q != nil && reachedFrom[q] == nil; q = byList[q.Text("next")] {
			reachedFrom[q] = start
		}
		if reachedFrom[q] == start {
			l.fail(q.Get("next").Pos, "this queue's results come back to it", "every item would make tasks without end")
		}
	}
}

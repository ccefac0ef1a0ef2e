package progress

import (
	"fmt"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// Coverage sets the contract against the tasks, both ways.
type Coverage struct {
	Total      int                 `json:"total"`
	Claimed    int                 `json:"claimed"`
	Unclaimed  []string            `json:"unclaimed"`  // assertions
	Duplicates map[string][]string `json:"duplicates"` // the tasks of each assertion that has several
	Orphans    []string            `json:"orphans"`    // tasks that claim no assertion
	Unknown    map[string][]string `json:"unknown"`    // the tasks of each id that is not in the contract
}

// Coverage leaves out the tasks that we create, which nobody has planned.
func (p *Progress) Coverage() Coverage {
	c := Coverage{Total: len(p.Assertions), Unclaimed: []string{}, Duplicates: map[string][]string{}, Orphans: []string{}, Unknown: map[string][]string{}}
	known := map[string]bool{}
	for _, s := range p.Assertions {
		known[s.ID] = true
		var ids []string
		for _, t := range s.Claims {
			if !t.Tagged(schema.TagRemediation) {
				ids = append(ids, t.ID)
			}
		}
		if len(s.Claims) == 0 {
			c.Unclaimed = append(c.Unclaimed, s.ID)
		} else if len(ids) > 1 {
			c.Duplicates[s.ID] = ids
		}
	}
	c.Claimed = c.Total - len(c.Unclaimed)
	for _, t := range p.board.Tasks {
		if p.board.Mission.Predates(t) || t.Topic() != "" || t.Tagged(schema.TagScheduled) || t.Tagged(schema.TagDiscovered) && len(t.Fulfills) == 0 {
			continue
		}
		if len(t.Fulfills) == 0 {
			c.Orphans = append(c.Orphans, t.ID)
		}
		for _, id := range t.Fulfills {
			if !known[strings.ToUpper(id)] {
				c.Unknown[id] = append(c.Unknown[id], t.ID)
			}
		}
	}
	return c
}

// Gaps words what is missing. Without assertions, nothing is.
func (c Coverage) Gaps() (gaps []string) {
	if len(c.Unclaimed) > 0 {
		gaps = append(gaps, "no task claims "+Some(c.Unclaimed))
	}
	if len(c.Orphans) > 0 && c.Total > 0 {
		gaps = append(gaps, "no assertion is claimed by task "+Some(c.Orphans))
	}
	return gaps
}

// Some lists the first few of many things, and counts the rest.
func Some(things []string) string {
	const most = 8
	if len(things) > most {
		things = append(slices.Clone(things[:most-1]), fmt.Sprintf("and %d more", len(things)-most+1))
	}
	return strings.Join(things, ", ")
}

// Obstacle says what the stage waits for, and is empty if that is nothing.
func (s *Stage) Obstacle() string {
	var parts []string
	if len(s.Open) > 0 {
		for _, t := range s.Open {
			parts = append(parts, t.ID)
		}
		return "its tasks are not done (" + Some(parts) + ")"
	}
	for _, a := range s.Unmet() {
		parts = append(parts, a.String())
	}
	if len(s.Tasks) == 0 && s.Milestone != nil {
		return "it has no tasks"
	}
	return Some(parts)
}

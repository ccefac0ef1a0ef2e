package schema

import (
	"fmt"
	"strings"

	"tmux-ide/schema/internal/document"
)

// ParseMission reads mission.json. The Mission is nil when any diagnostic is an Error.
func ParseMission(file string, data []byte) (*Mission, Diagnostics) {
	doc := document.JSON(data)
	n := missionRules().Check(doc, "#Mission", "the mission")
	if doc.Failed() {
		return nil, diagnose(file, doc)
	}
	mission := &Mission{
		Title:        n.Text("title"),
		Description:  n.Text("description"),
		Status:       Phase(n.Text("status")),
		Branch:       Optional(n.Text("branch")),
		Milestones:   []Milestone{},
		Since:        stampOf(n, "since"),
		EarlierTasks: taskSetOf(n, "earlierTasks"),
		Intake:       Intake{Key: n.Get("intake").Text("key")},
		Created:      stampOf(n, "created"),
		Updated:      stampOf(n, "updated"),
		Extra:        unknownOf(n),
	}
	mission.Verified = n.Bool("verified") && mission.Status == Complete
	lines := map[string]int{}
	for i, m := range n.List("milestones") {
		milestone := Milestone{
			ID:          m.Text("id"),
			Title:       m.Text("title"),
			Description: m.Text("description"),
			Status:      Phase(m.Text("status")),
			Order:       i + 1,
			Intake:      Intake{Key: m.Get("intake").Text("key")},
			Created:     stampOf(m, "created"),
			Updated:     stampOf(m, "updated"),
			Extra:       unknownOf(m),
		}
		if milestone.Verified = m.Bool("verified") && milestone.Status == Passed; m.Has("order") {
			milestone.Order = m.Int("order")
		}
		if line, taken := lines[milestone.ID]; taken {
			doc.Report(document.Error, m.Get("id").Pos, "two milestones have the id "+milestone.ID, fmt.Sprintf("the other is on line %d", line))
		}
		mission.Milestones, lines[milestone.ID] = append(mission.Milestones, milestone), m.Get("id").Line
	}
	if doc.Failed() {
		mission = nil
	}
	return mission, diagnose(file, doc)
}

// ParseGoal reads one goal file. A goal without an id takes the number that
// starts the file's name. The Goal is nil when any diagnostic is an Error.
func ParseGoal(file string, data []byte) (*Goal, Diagnostics) {
	doc := document.JSON(data)
	if id := numberInName(file); id != "" && doc.Root != nil {
		supplyID(doc.Root, id)
	}
	n := missionRules().Check(doc, "#Goal", "the goal")
	if doc.Failed() {
		return nil, diagnose(file, doc)
	}
	return &Goal{
		ID:          n.Text("id"),
		Title:       n.Text("title"),
		Description: n.Text("description"),
		Status:      Status(n.Text("status")),
		Verified:    n.Bool("verified") && n.Text("status") == string(Done),
		Acceptance:  n.Text("acceptance"),
		Priority:    n.Int("priority"),
		Assignee:    Optional(n.Text("assignee")),
		Specialty:   Optional(n.Text("specialty")),
		Milestone:   Optional(n.Text("milestone")),
		OpenTasks:   taskSetOf(n, "openTasks"),
		Intake:      Intake{Key: n.Get("intake").Text("key")},
		Created:     stampOf(n, "created"),
		Updated:     stampOf(n, "updated"),
		Extra:       unknownOf(n),
	}, diagnose(file, doc)
}

// numberInName returns the 01 of 01-api.json and 01.json, and otherwise "".
func numberInName(file string) string {
	number, _, _ := strings.Cut(Stem(file), "-")
	if strings.Trim(number, "0123456789") != "" {
		return ""
	}
	return number
}

func supplyID(n *document.Node, id string) {
	for _, field := range n.Fields {
		if strings.EqualFold(field.Key, "id") && field.Value.Kind != document.Null {
			return
		}
	}
	n.Fields = append(n.Fields, document.Field{Key: "id", Value: &document.Node{Kind: document.String, Scalar: id}})
}

// ParseValidationState reads validation-state.json. The state is nil when any
// diagnostic is an Error.
func ParseValidationState(file string, data []byte) (*ValidationState, Diagnostics) {
	doc := document.JSON(data)
	n := missionRules().Check(doc, "#ValidationState", "the validation state")
	if doc.Failed() {
		return nil, diagnose(file, doc)
	}
	state := &ValidationState{Assertions: map[string]Verdict{}, LastVerified: stampOf(n, "lastVerified"), Extra: unknownOf(n)}
	for _, assertion := range n.Entries("assertions") {
		v := assertion.Value
		state.Assertions[assertion.Key] = Verdict{
			Status:        Finding(v.Text("status")),
			VerifiedBy:    Optional(v.Text("verifiedBy")),
			VerifiedAt:    stampOf(v, "verifiedAt"),
			Evidence:      Optional(v.Text("evidence")),
			BlockedBy:     Optional(v.Text("blockedBy")),
			Digest:        v.Text("digest"),
			Commit:        v.Text("commit"),
			FinishedTasks: taskSetOf(v, "finishedTasks"),
			Extra:         unknownOf(v),
		}
	}
	return state, diagnose(file, doc)
}

// ParseResearchState reads research-state.json. The state is nil when any
// diagnostic is an Error.
func ParseResearchState(file string, data []byte) (*ResearchState, Diagnostics) {
	doc := document.JSON(data)
	n := missionRules().Check(doc, "#ResearchState", "the research state")
	if doc.Failed() {
		return nil, diagnose(file, doc)
	}
	state := &ResearchState{LastAt: map[Topic]Stamp{}, MissionAnalysed: n.Bool("missionStartAnalyzed"), TaskCounts: map[string]int{}, Extra: unknownOf(n)}
	for _, f := range n.Entries("lastResearchAt") {
		state.LastAt[Topic(f.Key)] = stampOf(n.Get("lastResearchAt"), f.Key)
	}
	for _, f := range n.Entries("milestoneTaskCounts") {
		state.TaskCounts[f.Key] = n.Get("milestoneTaskCounts").Int(f.Key)
	}
	return state, diagnose(file, doc)
}

func stampOf(n *document.Node, key string) Stamp { return Stamp{timeOf(n, key)} }

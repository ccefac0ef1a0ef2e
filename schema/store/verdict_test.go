package store

import (
	"strconv"
	"strings"
	"testing"

	"tmux-ide/schema"
)

func TestFullStateLosesOnlyTheOutputOfPassingChecks(t *testing.T) {
	p := newProject(t)
	long := schema.Optional("exit 0\n" + strings.Repeat("x", schema.MaxFileBytes/3-1000))
	data, err := schema.Encode(&schema.ValidationState{Assertions: map[string]schema.Verdict{
		"VAL-0": {Status: schema.Passing, VerifiedBy: schema.ByCheck, Evidence: long},
		"VAL-1": {Status: schema.Failing, VerifiedBy: schema.ByCheck, Evidence: long},
		"VAL-2": {Status: schema.Passing, VerifiedBy: "Ann", Evidence: long},
	}})
	must(t, err)
	p.write(ValidationFile, string(data))
	latest := strings.Repeat("y", maxEvidence)
	_, err = p.ApplyMission(MissionOp{Kind: OpAssert, ID: "VAL-3", Fields: MissionFields{Status: new("passing"), Evidence: &latest}})
	must(t, err)
	state := p.Load().Validation
	for i, want := range []int{len("exit 0"), len(long), len(long), len(latest)} {
		id := "VAL-" + strconv.Itoa(i)
		equal(t, "evidence of "+id, len(state.Assertions[id].Evidence), want)
	}
}

package cli

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// fieldFlags defines flags that each set one of fields, and only when given.
type fieldFlags struct {
	set    *pflag.FlagSet
	fields *store.Fields
}

// describing adds the flags that say what a task is.
func (f fieldFlags) describing() {
	f.text(&f.fields.Description, "description", "d", "the `text` that says what to do")
	f.number(&f.fields.Priority, "priority", "p", "a `number`; lower is more urgent")
	f.text(&f.fields.Goal, "goal", "g", "the `id` of the goal that it serves")
	f.list(&f.fields.Tags, "tags", "t", "a comma-separated `list` of tags")
	f.list(&f.fields.DependsOn, "depends", "", "comma-separated `ids` of tasks that must be done first")
	f.text(&f.fields.Milestone, "milestone", "", "the `id` of its milestone")
	f.text(&f.fields.Specialty, "specialty", "", "a comma-separated `list` of specialties that suit it")
	f.list(&f.fields.Fulfills, "fulfills", "", "comma-separated `ids` of the assertions that it fulfils")
	f.number(&f.fields.MaxRetries, "max-retries", "", "the `number` of retries before it goes to a person")
	f.set.BoolFunc("review", "have the work approved; or --review=plan, or --review=false", func(value string) error {
		f.fields.Review = new(schema.ReviewPolicy(strings.ToLower(value)))
		if !slices.Contains([]schema.ReviewPolicy{"", schema.ReviewOff, schema.ReviewWork, schema.ReviewPlan}, *f.fields.Review) {
			return errors.New("it must be true, false or plan")
		}
		return nil
	})
}

func (f fieldFlags) title() { f.text(&f.fields.Title, "title", "", "the new title, as `text`") }

func (f fieldFlags) assignee() {
	f.text(&f.fields.Assignee, "assign", "a", "the `name` of the agent that should do it")
}

// reporting adds the flags that say how the work went.
func (f fieldFlags) reporting() {
	f.text(&f.fields.Summary, "summary", "", "`text` for the tasks that build on this one")
	f.set.Func("issue", "a problem found on the way, as `text` for a follow-up task; may be repeated", func(value string) error {
		if value = strings.TrimSpace(value); value != "" {
			f.fields.Issues = append(f.fields.Issues, value)
		}
		return nil
	})
	f.set.Func("proof", "evidence, as `text` or as JSON with tests, pr, ci or notes", func(value string) error {
		f.fields.Proof = parseProof(value)
		return nil
	})
}

func (f fieldFlags) status(usage string) {
	f.set.FuncP("status", "s", usage, func(value string) error {
		status, err := parseStatus(value)
		f.fields.Status = &status
		return err
	})
}

func (f fieldFlags) text(field **string, name, short, usage string) {
	f.set.FuncP(name, short, usage, func(value string) error {
		*field = &value
		return nil
	})
}

func (f fieldFlags) number(field **int, name, short, usage string) {
	f.set.FuncP(name, short, usage, func(value string) error {
		n, err := strconv.Atoi(value)
		if err != nil {
			return errors.New("it must be a whole number")
		}
		*field = &n
		return nil
	})
}

// list adds up repeated flags. An empty value gives an empty list, which clears the field.
func (f fieldFlags) list(field *[]string, name, short, usage string) {
	f.set.FuncP(name, short, usage, func(value string) error {
		if *field == nil {
			*field = []string{}
		}
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); item != "" && !slices.Contains(*field, item) {
				*field = append(*field, item)
			}
		}
		return nil
	})
}

func parseStatus(value string) (schema.Status, error) {
	switch status := schema.Status(strings.ReplaceAll(strings.ToLower(value), "_", "-")); status {
	case schema.Todo, schema.InProgress, schema.Review, schema.Done:
		return status, nil
	default:
		return "", errors.New("it must be todo, in-progress, review or done")
	}
}

// parseProof takes the well-formed parts of a JSON object. Anything else, and
// an object with no such part, is kept whole as notes.
func parseProof(value string) *schema.Proof {
	var parts map[string]json.RawMessage
	var proof schema.Proof
	if json.Unmarshal([]byte(value), &parts) == nil {
		proof.Tests = proofPart[schema.ProofTests](parts["tests"], "passed", "total")
		proof.PR = proofPart[schema.ProofPR](parts["pr"], "number")
		proof.CI = proofPart[schema.ProofCI](parts["ci"], "status")
		_ = json.Unmarshal(parts["notes"], &proof.Notes) // left empty unless it is text
	}
	if proof.Tests == nil && proof.PR == nil && proof.CI == nil && proof.Notes == "" {
		proof.Notes = value
	}
	return &proof
}

func proofPart[T any](data json.RawMessage, required ...string) *T {
	var part T
	var keys map[string]json.RawMessage
	if json.Unmarshal(data, &part) != nil || json.Unmarshal(data, &keys) != nil {
		return nil
	}
	if slices.ContainsFunc(required, func(key string) bool { return keys[key] == nil }) {
		return nil
	}
	return &part
}

package rules

import (
	"strconv"
	"testing"

	"cuelang.org/go/cue"
)

// The quick paths in allows must never differ from plain unification.
func TestAllowsAgreesWithUnify(t *testing.T) {
	for _, constraint := range []string{
		`int`, `*2 | int`, `int & <=1`, `*10 | int & >=1 & <=50`, `number & >=1 & <=100`,
		`string`, `*"" | string`, `"a"`, `*"a" | "b"`, `string & !~"\\x00"`, `*"a" | string & =~"^b+$"`,
		`time.Time`, `*"1970-01-01T00:00:00.000Z" | time.Time`,
	} {
		r := Compile("import \"time\"\n#Time: time.Time\n#X: " + constraint).definitions["#X"]()
		texts := []string{"-1", "0", "0.5", "1", "1.5", "2", "50", "51", "100", "100.1"}
		if r.kind == cue.StringKind {
			texts = []string{"", "a", "b", "bb", "c", "a\x00", "2026-01-02T00:00:00.000Z", "2026-13-02T00:00:00.000Z"}
		}
		for _, text := range append(texts, texts...) { // the second time, from the memo
			literal := text
			if r.kind == cue.StringKind {
				literal = strconv.Quote(text)
			}
			if text == "a\x00" {
				literal = `"a\u0000"`
			}
			want := r.value.Unify(cueContext().CompileString(literal)).Validate(cue.Concrete(true)) == nil
			if got := r.allows(text); got != want {
				t.Errorf("%s allows %s: got %t, want %t", constraint, literal, got, want)
			}
		}
	}
}

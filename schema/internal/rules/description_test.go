package rules

import "testing"

func TestDescriptionsComeFromComments(t *testing.T) {
	properties := Compile(`
#File: {
	// Above it,
	// on two lines.
	above?:   bool
	beside:   *3 | int & >=1 @unit("minutes") // at the end of its line
	noted?:   string @note("has no effect")
	own?:     #Size // says it better
	borrows?: #Size
	items?: [...#Size]
	outer?: {
		inner?: bool // not the outer one's
	}
}

// A share of the parent.
#Size: int & >=1 & <=9
`).JSONSchema("#File").Properties
	for name, want := range map[string]string{
		"above":   "Above it, on two lines. Expected: true or false.",
		"beside":  "At the end of its line. Expected: minutes, 1 or more.",
		"noted":   "It has no effect. Expected: text.",
		"own":     "Says it better. Expected: a whole number from 1 to 9.",
		"borrows": "A share of the parent. Expected: a whole number from 1 to 9.",
		"items":   "A share of the parent. Expected: a list.",
		"outer":   "Expected: keys and values.",
	} {
		if got := properties[name].Description; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if got := string(properties["beside"].Default); got != "3" {
		t.Errorf("the default is %q", got)
	}
}

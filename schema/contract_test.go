package schema

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// ticked lets a raw string hold backticks, which are written as ‹ and ›, or as ≡ for three.
func ticked(text string) string {
	return strings.NewReplacer("‹", "`", "›", "`", "≡", "```").Replace(text)
}

// contractCase is a contract, each of its assertions as "ID: text => check", and the
// start of each diagnostic.
type contractCase struct {
	name, text string
	want       []string
	says       []string
}

func is(lines ...string) []string { return lines }

func (c contractCase) run(t *testing.T) {
	t.Run(c.name, func(t *testing.T) {
		contract, ds := ParseContract("contract.md", []byte(ticked(c.text)))
		says(t, ds, c.says...)
		var got, want []string
		for _, a := range contract.All() {
			got = append(got, strings.TrimSuffix(a.ID+": "+a.Text+" => "+a.Check, " => "))
		}
		for _, line := range c.want {
			want = append(want, ticked(line))
		}
		equal(t, got, want)
	})
}

var declarations = []string{
	"**VAL-1**: it holds", "**VAL-1:** it holds", "- VAL-1: it holds", "### VAL-1\nit holds", "### VAL-1: it holds ###",
	"VAL-1: it holds", "VAL-1 : it holds", "VAL-1 - it holds", "VAL-1—it holds", "VAL-1：it holds", "**VAL-1** it holds", "**VAL-1.** it holds",
	"* **VAL-1** — it holds", "+ __VAL-1__: it holds", "• VAL-1 it holds", "-VAL-1: it holds", "1. VAL-1: it holds", "12) VAL-1. it holds",
	"- [ ] VAL-1 it holds", "- [x] **VAL-1**: it holds", "- ‹VAL-1›: it holds", "- [VAL-1] it holds", "- (VAL-1) it holds", "> - VAL-1: it holds",
	"- **VAL-1: it holds**", "- ✅ **VAL-1**: it holds", "### ⚠️ VAL-1: it holds", "### 2.1 VAL-1: it holds", "##VAL-1 it holds",
	"## Assertion VAL-1: it holds", "- [VAL-1](#val-1): it holds", "- val-1: it holds", "- VAL\u20111: it holds", "- VAL–1: it holds",
	`- VAL\-1: it holds`, "-\u00a0VAL-1:\u00a0it holds", "\t- VAL-1:\tit holds", "| VAL-1 | it holds |", "| 1 | **VAL-1** | it holds |",
	"- VAL-1: it holds <!-- VAL-2: not this -->", "# Contract\n\n    - VAL-1: it holds",
}

func TestWaysToDeclareAnAssertion(t *testing.T) {
	for _, text := range declarations {
		contractCase{name: text, text: text, want: is("VAL-1: it holds")}.run(t)
		contractCase{name: text + " with a check", text: text + "\n\t\tCheck: ‹true›\n", want: is("VAL-1: it holds => true")}.run(t)
	}
	for _, id := range []string{"VAL-CART-02", "ASSERT05", "VAL_1", "VAL-1.2", "VAL-LOGIN", "VALIDATION-001", "ASSERTION_2", "VAL-M1-3A"} {
		contractCase{name: id, text: "- **" + id + "**: it holds", want: is(id + ": it holds")}.run(t)
	}
}

func TestWhatIsNoAssertion(t *testing.T) {
	for _, text := range []string{
		"- VALID: input", "## ASSERTIONS", "## Validation", "- Value1: a field", "- validator2: a pane", "- assert-equal: a helper",
		"- ASSERT_EQ(a, b) is used", "- VAL-1's wording is old", "- VAL-1/notes.md has more", "Write ids like ‹VAL-9›.",
		"≡\n- VAL-9: example\n  Check: ‹rm x›\n≡", "~~~md\n**VAL-9**: example\n~~~", "≡‹\n≡\n- VAL-9: example\n≡\n≡‹", "> ≡\n> VAL-9: example\n> ≡",
		"1. ≡\n   VAL-9: example\n   ≡", "<!--\n- VAL-9: old\n  Check: ‹rm x›\n-->", "<!-- ≡ -->", "- VAL-1, VAL-9: the first milestone",
		"### VAL-1 to VAL-9", "- VAL-1..VAL-9 come first", "- VAL-1–VAL-9: the cart",
	} {
		contract, ds := ParseContract("contract.md", []byte(ticked(text+"\n\n## The list\n\n- VAL-1: it holds")))
		if all := contract.All(); len(all) != 1 || all[0].Text != "it holds" || all[0].Check != "" {
			t.Errorf("%q gives %+v, %q", text, all, listed(ds))
		}
	}
}

// An id that nothing declares may have been meant as an assertion.
func TestMentionsAreReported(t *testing.T) {
	for _, text := range []string{
		"See **VAL-9** for more.", "See VAL-9 for more.", "VAL-9 is left for later.", "As was said of\n**VAL-9** last week.", "- The list has pages (VAL-9)",
		"- ~~VAL-9: dropped~~", "For example:\n\n    VAL-9: it holds\n    Check: ‹rm x›", "For example:\n\n    - VAL-9: it holds\n      Check: ‹rm x›",
		"| Cart | VAL-9 | it holds |",
	} {
		contract, ds := ParseContract("contract.md", []byte(ticked(text)))
		if len(contract.All()) != 0 || len(ds) != 1 || !strings.Contains(listed(ds)[0], "warning: VAL-9 is only mentioned") {
			t.Errorf("%q gives %+v, %q", text, contract.All(), listed(ds))
		}
	}
}

var checkForms = []string{
	"\n  Check: ‹make test›", "\nCheck: ‹make test›", "\n\n\tcheck : ‹make test›.", "\n  - Check: ‹make test›", "\n- Check: ‹make test›",
	"\n  **Check:** ‹make test›", "\n  - **Check**: ‹make test›", "\n  _Check_: ‹‹ make test ››", "\n  CHECK:≡make test≡", "\n  > Check: ‹make test›",
	"\n  Check: **‹make\u00a0test›**", "\n  Check - ‹make test›", "\n  Check ‹make test›", "\n  Check (automated): ‹make test›",
	"\n  Check command: ‹make test›", "\n  Automated check: ‹make test›", "\n  Check 1: ‹make test›", "\n  ✅ Check: ‹make test›",
	"\n  Check: ‹make test› passes", "\n  Check: ‹make test› (must exit with 0).", "\n  Check: ‹make test› <!-- slow -->", "\n  Check: ‹$ make test›",
	"\n  Check:\n  ‹make test›", "\n  Checks:\n  - ‹make test›", "\n  Check:\n  ≡sh\n  make test\n  ≡", "\n  **Check**\n\n  ~~~\n  make test\n  ~~~",
	"\n  Check: ≡\n  make test\n  ≡", " Check: ‹make test›", " (check: ‹make test›)", " — **Check:** ‹make test›", "<br>Check: ‹make test›",
	" Check:\n  ≡\n  make test\n  ≡",
}

func TestWaysToWriteACheck(t *testing.T) {
	for _, form := range checkForms {
		contractCase{name: form, text: "- VAL-1: it holds" + form + "\n- VAL-2: so does this", want: is("VAL-1: it holds => make test", "VAL-2: so does this")}.run(t)
	}
	for _, command := range []string{`grep -q '<!-- x' a.html`, `a | b || c # d`, `echo "Check: VAL-9"`, `test "$(ls *_a_*)" = '\-'`, "grep 'a–b' c"} {
		contractCase{name: command, text: "- VAL-1: it holds\n  Check: ‹" + command + "›", want: is("VAL-1: it holds => " + command)}.run(t)
	}
}

var contracts = []contractCase{
	{
		name: "headings, with all that is under them",
		text: `# Contract
## VAL-AUTH: Signing in
### VAL-AUTH-001: A good password
It leads to the dashboard.

Steps:
1. Sign in
2. Expect
≡json
{"ok": true}
≡
#### Check
≡
make login
≡
---
### VAL-AUTH-002: Written in C#
Depends on:
- VAL-AUTH-001

**Check:** ‹make sharp›
## Notes
These are no part of it.`,
		want: is("VAL-AUTH-001: A good password\nIt leads to the dashboard.\nSteps:\n1. Sign in\n2. Expect\n≡json\n{\"ok\": true}\n≡ => make login",
			"VAL-AUTH-002: Written in C#\nDepends on:\n- VAL-AUTH-001 => make sharp"),
	},
	{
		name: "a table with a column of checks",
		text: `| ID | Assertion | Check | Needs |
|:--|---|---|---|
| VAL-1 | it has pages | ‹ls \| grep -q page› | |
| VAL-2 | it looks right | manual | VAL-1 |
| VAL-3 | it is ‹fast› | ‹a | b› | — |

ID | Text | Check
---|---|---
VAL-4 | no outer bars | ‹true›`,
		want: is("VAL-1: it has pages => ls | grep -q page", "VAL-2: it looks right\nVAL-1", "VAL-3: it is ‹fast› => a | b", "VAL-4: no outer bars => true"),
	},
	{
		name: "an index, and then the details",
		text: "- [VAL-1](#val-1)\n\n## VAL-1 Paging\nTwenty to a page.\n\nCheck: ‹true›",
		want: is("VAL-1: Paging\nTwenty to a page. => true"),
	},
	{
		name: "a check belongs to what it is indented under",
		text: "- VAL-1: first\n- VAL-2: outer\n  - VAL-1 comes before it\n  - VAL-3: inner\n    Check: ‹inner›\n  Check: ‹outer›",
		want: is("VAL-1: first", "VAL-2: outer\n- VAL-1 comes before it => outer", "VAL-3: inner => inner"),
	},
	{
		name: "lines that are wrapped",
		text: "- VAL-1: it is like\n  **VAL-2** and fixes\n  #12 with\n  --force\n  Check: ‹true›\n- VAL-2: second\n\nProse that follows.",
		want: is("VAL-1: it is like\n**VAL-2** and fixes\n#12 with\n--force => true", "VAL-2: second"),
	},
	{
		name: "no list",
		text: "**VAL-1** first\n**VAL-2** second\nCheck: ‹true›\nVAL-3: VAL-1, VAL-2 and the rest still hold\nVAL-4 (M2): last",
		want: is("VAL-1: first", "VAL-2: second => true", "VAL-3: VAL-1, VAL-2 and the rest still hold", "VAL-4: (M2): last"),
	},
	{
		name: "the word check in prose",
		text: "- VAL-1: Check that ‹a› is there\n  Check that it is blue.\n  Checkout: ‹/pay› works\n  Check: none (by eye)\n\nCheck all of them twice.",
		want: is("VAL-1: Check that ‹a› is there\nCheck that it is blue.\nCheckout: ‹/pay› works"),
	},
	{
		name: "a health check is not run",
		text: "- VAL-1: the health check: ‹/healthz› answers\n  Health check: ‹/ready›",
		want: is("VAL-1: the health check: ‹/healthz› answers\nHealth check: ‹/ready›"),
		says: is("1:1 warning: this is not run as a check", "2:3 warning: this is not run as a check"),
	},
	{
		name: "other words for a check",
		text: "- VAL-1: first\n  Verify: ‹make test›\n- VAL-2: second. Check: make test",
		want: is("VAL-1: first\nVerify: ‹make test›", "VAL-2: second. Check: make test"),
		says: is("2:3 warning: this is not run as a check", "3:1 warning: this is not run as a check"),
	},
	{
		name: "words that change what a check means",
		text: "- VAL-1: it is tidy\n  Check: ‹grep -r TODO src› finds nothing",
		want: is("VAL-1: it is tidy => grep -r TODO src"),
		says: is(`2:3 warning: "finds nothing" is ignored`),
	},
	{
		name: "one id twice",
		text: "- VAL-1: first\n- VAL-1: second",
		want: is("VAL-1: first\nsecond"),
		says: is("2:1 warning: VAL-1 is also declared on line 1"),
	},
	{name: "all of it in a code block", text: "≡markdown\n- VAL-1: it holds\n≡", says: is("1:1 warning: the only assertions are in a code block")},
	{name: "no backticks", text: "- VAL-1: it holds\n  Check: make test", says: is("2:3 error: this check has no command in backticks")},
	{name: "nothing after the label", text: "- VAL-1: it holds\n  Check:\n- VAL-2: too\n  Check:", says: is("2:3 error: this check has no", "4:3 error: this check has no")},
	{name: "an empty block", text: "- VAL-1: it holds\n  Check:\n  ≡\n  ≡", says: is("3:3 error: this check has no")},
	{name: "a wrapped command", text: "- VAL-1: it holds\n  Check: ‹make\n  test›", says: is("2:3 error: this check has no")},
	{name: "two commands", text: "- VAL-1: it holds\n  Check: ‹a› and ‹b›", says: is("2:3 error: this check has more than one piece")},
	{name: "a list that goes on in words", text: "- VAL-1: a\n  Checks:\n  - ‹a›\n  - then ‹b›", want: is("VAL-1: a\n- then ‹b› => a"), says: is("4:3 warning: this is not run")},
	{name: "another language", text: "- VAL-1: it holds\n  Check:\n  ≡python\n  print(1)\n  ≡", says: is("3:3 error: a check is a shell command, and this is python")},
	{name: "a title", text: "Checks:\n- VAL-1: it holds\n## Checks\nThey run in CI.", want: is("VAL-1: it holds")},
	{name: "a section of checks", text: "- VAL-1: it holds\n## Checks\n- ‹make test›", says: is("3:1 error: this check is under no assertion")},
	{name: "under a heading", text: "- VAL-1: it holds\n## Next\nCheck: ‹true›", says: is("3:1 error: this check is under no assertion")},
	{name: "under another kind of id", text: "- VAL-1: a\n- AC-2: b\n  Check: ‹true›\n- AC-3: c. Check: ‹true›", says: is("3:3 error: this check is under no", "4:1 error: this check is under no")},
	{name: "an open block", text: "≡\n- VAL-1: it holds", says: is("1:1 error: this code block never ends")},
	{name: "an open comment", text: "<!-- old\n- VAL-1: it holds", says: is("1:1 error: this comment never ends")},
	{name: "conflict markers", text: "<<<<<<< HEAD\n- VAL-1: a\n=======\n>>>>>>> x", says: is("1:1 error: the file has git conflict markers")},
}

func TestContracts(t *testing.T) {
	for _, c := range contracts {
		c.run(t)
	}
}

func TestEveryPartOfACheckMustPass(t *testing.T) {
	block := func(language, script string) string { return "Check:\n≡" + language + "\n" + script + "\n≡\n" }
	for checks, passes := range map[string]bool{
		"Check: ‹true # fine›\nCheck: ‹cd /›\nCheck: ‹test -f contract.go›": true,
		"Check: ‹false›\nCheck: ‹true›\nCheck: ‹true›":                      false,
		"Check: ‹exit 0›\nCheck: ‹false›":                                   false,
		"Checks:\n- ‹true›\n- ‹false›":                                      false,
		block("", "false\ntrue"):                                            false,
		block("", "false; true"):                                            false,
		block("", "false\ntrue") + "Check: ‹true›":                          false,
		block("", "! true # it must not\ntrue"):                             false,
		block("", "false && true;\ntrue"):                                   false,
		block("", "! false\ntrue && cat <<END\ntext\nEND\ntrue &"):          true,
		block("bash", "[[ 'a b' == a* ]]\nsource /dev/null"):                true,
		block("bash", "! [[ a == a ]]"):                                     false,
	} {
		contract, ds := ParseContract("contract.md", []byte(ticked("### VAL-1\n"+checks)))
		says(t, ds)
		check := contract.Assertions[0].Check
		if output, err := exec.Command("sh", "-c", check).CombinedOutput(); check == "" || (err == nil) != passes {
			t.Errorf("%q became %q, which ended with %v: %s", checks, check, err, output)
		}
	}
}

func TestDigestIgnoresWrapping(t *testing.T) {
	digest := func(text string) string {
		contract, _ := ParseContract("contract.md", []byte(ticked(text)))
		return contract.Assertions[0].Digest()
	}
	plain := digest("- [ ] VAL-1: it has pages")
	equal(t, digest("# Title\n\n- [x] **VAL-1**: it has\n  pages\n"), plain)
	if digest("- VAL-1: it has no pages") == plain || digest("- VAL-1: it has pages\n  Check: ‹true›") == plain {
		t.Error("another assertion has the same digest")
	}
}

// FuzzContract puts any text before a plain assertion, which must then be read whole, or
// else the contract refused. How the file was saved must not matter.
func FuzzContract(f *testing.F) {
	for _, text := range slices.Concat(declarations, checkForms) {
		f.Add(ticked(text))
	}
	for _, c := range contracts {
		f.Add(ticked(c.text))
	}
	f.Fuzz(func(t *testing.T, before string) {
		if strings.Contains(before, "4711") || strings.ContainsAny(before, "\r\ufeff") {
			return
		}
		text := "\n" + before + "\n\n# End\n\n- VAL-4711: it holds\n  Check: `make test`\n"
		contract, ds := ParseContract("contract.md", []byte(text))
		equal(t, contract == nil, ds.Err() != nil)
		if contract == nil {
			return
		}
		last, _ := contract.Find("VAL-4711")
		equal(t, last, Assertion{"VAL-4711", "it holds", "make test", strings.Count(text, "\n") - 1})
		for _, a := range contract.Assertions {
			first, _ := contract.Find(a.ID)
			equal(t, first, a)
		}
		saved, _ := ParseContract("contract.md", []byte("\ufeff"+strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\r\n")))
		equal(t, saved.All(), contract.All())
	})
}

func TestContractLimits(t *testing.T) {
	var text strings.Builder
	for i := range MaxAssertions + 1 {
		fmt.Fprintf(&text, "- VAL-%d: it holds\n", i)
	}
	_, ds := ParseContract("contract.md", []byte(text.String()))
	says(t, ds, "2001:1 error: there are too many assertions")
	_, ds = ParseContract("contract.md", []byte(ticked("- VAL-1: a\nCheck:\n≡\n"+strings.Repeat("$(", 40_000)+"\n≡")))
	says(t, ds, "3:1 error: this command is too long")
}

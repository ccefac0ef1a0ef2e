package contract

import "strings"

const (
	digits = "0123456789"
	// joint is what editors, formatters and models make of a dash or an underscore.
	joint = `(?:\\?[-_]|[\x{2010}\x{2011}])`
	// anID leaves out words such as VALID and ASSERTIONS.
	anID = `(?:VAL|ASSERT)(?:[A-Z]*(?:` + joint + `|–)?\d|` + joint + `[A-Z])[A-Z\d]*(?:(?:` + joint + `|\.)[A-Z\d]+)*`
)

var (
	// Its groups are the opening marks, the id, what closes it, the separator and the text.
	declaration = pattern(`(?i)^([*_´\[(]*)(?:assertion:?[*_]* +[*_´]*)?(` + anID + `)([:.]?[*_´\])]*(?:\(#[^)]*\))?)` +
		`(\s*(?:[:：|–—]|-\s|$)|\s)\s*(.*)$`)
	// anotherID follows the first id of a list or a range.
	anotherID = pattern(`^(?:(?:and|or|to|through|&|\.\.+) +)?[*_´]*` + anID + `[*_´]*(?:[:,.]|$| [-–—] )`)
	remark    = pattern(`^\([^)]*\)[*_]* ?:`) // as in VAL-1 (M1): it holds
	lowerID   = pattern(`^(?i:val|assert)(?:-.*)?\d`)
	mention   = pattern(`´[^´]*´|\b(` + anID + `)\b`)
	joints    = strings.NewReplacer(`\`, "", "\u2010", "-", "\u2011", "-", "–", "-")
)

// declared is the start of an assertion.
type declared struct {
	id, text         string
	bold, punctuated bool
}

// declarationOf reads a line that starts with an id. Prose that only happens to start
// with one has nothing to set the id apart.
func declarationOf(l line) (d declared, ok bool) {
	if l.block || l.literal {
		return d, false
	}
	m := declaration().FindStringSubmatch(l.text)
	if m == nil {
		return d, false
	}
	opening, id, closing, separator := m[1], joints.Replace(m[2]), m[3], strings.TrimSpace(m[4])
	d = declared{id: strings.ToUpper(id), text: m[5], bold: strings.ContainsAny(opening, "*_")}
	if d.bold && !strings.ContainsAny(closing, "*_") { // the title is bold too
		d.text = strings.TrimSpace(strings.Replace(d.text, strings.Trim(opening, "`[("), "", 1))
	}
	colon := strings.Contains(closing+separator, ":")
	d.punctuated = colon || separator != "" || remark().MatchString(d.text)
	return d, (id == d.id || lowerID().MatchString(id)) && (d.punctuated || l.item || l.heading > 0 || d.bold) &&
		(colon || !anotherID().MatchString(d.text))
}

func declares(l line) bool {
	_, ok := declarationOf(l)
	return ok
}

// mentions lists the ids in some text, but for those in backticks and names such as ASSERT_EQ.
func mentions(text string) (ids []string) {
	if !strings.Contains(text, "VAL") && !strings.Contains(text, "ASSERT") {
		return nil
	}
	for _, m := range mention().FindAllStringSubmatch(text, -1) {
		if strings.ContainsAny(m[1], digits+"-") {
			ids = append(ids, joints.Replace(m[1]))
		}
	}
	return ids
}

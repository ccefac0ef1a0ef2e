package store

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tmux-ide/schema"
)

const (
	digits     = "0123456789"
	maxDigits  = 15
	slugLength = 50
)

// idNumber returns the value of an id that is all digits. Absurdly long ones
// count as text, so that counting on from any number is safe.
func idNumber(id string) (n int64, ok bool) {
	if id == "" || len(id) > maxDigits || id[0] < '0' || id[0] > '9' {
		return 0, false
	}
	n, err := strconv.ParseInt(id, 10, 64)
	return n, err == nil
}

// numberOf is idNumber with zero for text.
func numberOf(id string) int64 {
	n, _ := idNumber(id)
	return n
}

func formatID(n int64) string { return fmt.Sprintf("%03d", n) }

// compareIDs puts numbers first, by value, and then text.
func compareIDs(a, b string) int {
	m, aNumeric := idNumber(a)
	n, bNumeric := idNumber(b)
	switch {
	case aNumeric == bNumeric:
		return cmp.Or(cmp.Compare(m, n), strings.Compare(a, b))
	case aNumeric:
		return -1
	default:
		return 1
	}
}

// sameNumber reports whether two ids differ at most in their leading zeros.
func sameNumber(a, b string) bool {
	m, aNumeric := idNumber(a)
	n, bNumeric := idNumber(b)
	return aNumeric && bNumeric && m == n
}

// spellings lists the ids that are the same number as id, the shortest first.
func spellings(id string) (ids []string) {
	n, ok := idNumber(id)
	for other := strconv.FormatInt(n, 10); ok && len(other) <= maxDigits; other = "0" + other {
		ids = append(ids, other)
	}
	return ids
}

// idFromName guesses the id in a file from its name: 013 from
// 013-checkout.json, and login-form from login-form.json.
func idFromName(file string) string {
	stem := schema.Stem(file)
	prefix, _, _ := strings.Cut(stem, "-")
	if _, ok := idNumber(prefix); ok {
		return prefix
	}
	return stem
}

// taskPath is where a task with this id and title belongs.
func taskPath(id, title string) string { return tasksDir + "/" + id + "-" + Slug(title) + ".json" }

// Slug is a title as part of a file's name.
func Slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	joined := strings.Join(words, "-")
	return joined[:min(len(joined), slugLength)]
}

// Package transcript is what the agent programs' transcripts have in common: replies,
// and the tokens that they took.
package transcript

import (
	"time"

	"encoding/json/jsontext"
	"encoding/json/v2"
)

// Tokens counts each token once: Input leaves out those of the cache.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
}

// Sum is the number of all kinds.
func (t Tokens) Sum() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Plus adds up.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Beyond is by how much each count exceeds that of u, if at all.
func (t Tokens) Beyond(u Tokens) Tokens {
	return Tokens{max(t.Input-u.Input, 0), max(t.Output-u.Output, 0), max(t.CacheRead-u.CacheRead, 0), max(t.CacheWrite-u.CacheWrite, 0)}
}

// Reply is one answer of a model.
type Reply struct {
	ID    string // the same in every copy of the conversation
	Model string
	At    time.Time
	Turn  time.Time // when its turn began, if that is known
	Tokens
	// More means that the tokens are an addition to the reply before.
	More bool
}

// Bill is what the program says that a conversation has cost so far.
type Bill struct {
	Since  time.Time // a later bill with the same time replaces this one
	USD    float64
	Tokens int64 // that it is for
}

// Entry is what one line holds: a reply, a bill or neither.
type Entry struct {
	Reply *Reply
	Bill  *Bill
}

// Context is what a reader must know of the lines before, so that it can stop at any
// line and go on another day.
type Context struct {
	Turn   time.Time
	TurnID string
	Model  string
	// Reply is the id of the last one, and Counted the last count that later ones include.
	Reply   string
	Counted Tokens
	// Itemised means that the file gives each reply's own count.
	Itemised bool
}

// Decode reads a line, and reports whether it has the shape of a row.
func Decode[Row any](line []byte, row *Row) bool {
	// JavaScript writes half of a surrogate pair when it cuts a string short.
	return json.Unmarshal(line, row, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) == nil
}

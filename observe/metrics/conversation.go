package metrics

import (
	"cmp"
	"os"
	"slices"
	"time"

	"tmux-ide/observe/claude"
	"tmux-ide/observe/codex"
	"tmux-ide/observe/tail"
	"tmux-ide/observe/transcript"
)

// conversation is a transcript, with those of its sub-agents.
type conversation struct {
	Files    []cursor // its own first
	Holdings []int
	// Looked is when it last had news. It is Quiet once that was long ago, and then its
	// sub-agents are looked at only if it has news itself.
	Looked time.Time
	Quiet  bool

	Bills    []transcript.Bill
	Unbilled int64 // tokens since the last bill
	Shared   bool  // it went on without us, so later bills are not ours alone
}

// cursor is how far a file has been read.
type cursor struct {
	Path         string
	Size, Offset int64
	Last         time.Time // of its newest reply
	Context      transcript.Context
}

func (s *spending) readConversation(index int, family codex.Family, now time.Time) {
	const quietAfter = time.Hour
	c := &s.Conversations[index]
	news := s.readFile(index, 0)
	if c.Quiet && !news {
		return
	}
	own := c.Files[0]
	var others []string
	if !codex.IsRollout(own.Path) {
		others = claude.Subagents(own.Path)
	} else if !own.Last.IsZero() {
		from := later(c.Looked, own.Last.AddDate(-1, 0, 0))
		others = family.Subagents(own.Path, earlier(from, own.Last), own.Last.Add(quietAfter))
	}
	for _, path := range others {
		if !slices.ContainsFunc(c.Files, func(f cursor) bool { return f.Path == path }) {
			c.Files = append(c.Files, cursor{Path: path})
		}
	}
	for file := 1; file < len(c.Files); file++ {
		news = s.readFile(index, file) || news
	}
	if news {
		c.Looked = now
		c.Quiet = !slices.ContainsFunc(c.Files, func(f cursor) bool { return now.Sub(f.Last) < quietAfter }) && !own.Last.IsZero()
	} else if now.Sub(c.Looked) > quietAfter {
		c.Quiet, s.changed = true, true
	}
}

// readFile reports whether the file had anything new.
func (s *spending) readFile(index, file int) bool {
	c := &s.Conversations[index]
	f := &c.Files[file]
	info, err := os.Stat(f.Path)
	if s.report(f.Path, err); err != nil || !info.Mode().IsRegular() || info.Size() == f.Size {
		return false
	}
	var counted time.Time
	if info.Size() < f.Offset { // its program has rewritten it
		*f, counted = cursor{Path: f.Path, Last: f.Last}, f.Last
	}
	readLine := claude.ReadLine
	if codex.IsRollout(f.Path) {
		readLine = codex.ReadLine
	}
	f.Offset, err = tail.From(f.Path, f.Offset, func(line []byte) {
		switch entry := readLine(&f.Context, line); {
		case entry.Bill != nil:
			s.addBill(c, *entry.Bill)
		case entry.Reply != nil && entry.Reply.At.After(counted):
			f.Last = later(f.Last, entry.Reply.At)
			s.addReply(index, entry.Reply, file == 0)
		}
	})
	if s.report(f.Path, err); err == nil {
		f.Size = info.Size()
	}
	s.changed = true
	return true
}

func (s *spending) addReply(index int, r *transcript.Reply, own bool) {
	c := &s.Conversations[index]
	holder, held := s.holderAt(c, r.At)
	if !held {
		c.Shared = c.Shared || r.At.After(s.Holdings[c.Holdings[0]].Since)
		return
	}
	if own {
		c.Unbilled += r.Sum()
	}
	at := r.At.UnixMilli()
	sp := spell{Conversation: index, Holding: holder, Model: cmp.Or(r.Model, "unknown"), At: at, Last: at, Turn: at, Tokens: r.Tokens}
	if !r.Turn.IsZero() {
		sp.Turn = r.Turn.UnixMilli()
	}
	if !r.More {
		sp.Replies = 1
	}
	s.fresh = append(s.fresh, found{r.ID, r.More, sp})
}

// addBill takes only a bill that is for nothing but our agents' replies.
func (s *spending) addBill(c *conversation, bill transcript.Bill) {
	if !c.Shared && !bill.Since.Before(s.Holdings[c.Holdings[0]].Since) {
		c.Bills = append(slices.DeleteFunc(c.Bills, func(b transcript.Bill) bool { return b.Since.Equal(bill.Since) }), bill)
		c.Unbilled = 0
	}
}

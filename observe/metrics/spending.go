package metrics

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"tmux-ide/observe/codex"
	"tmux-ide/observe/tail"
	"tmux-ide/observe/transcript"
	"tmux-ide/schema"
)

// spending is all that has been read from transcripts.
type spending struct {
	Offset        int64 // in the file of holdings
	Holdings      []holding
	Conversations []conversation
	Spells        []spell
	Seen          seen

	saved    cache[*spending]
	changed  bool
	fresh    []found
	problems schema.Diagnostics
}

func spendingCache(root string) cache[*spending] { return cacheOf[*spending](root, "tokens") }

// readSpending reads what is new in every transcript that an agent has had.
func readSpending(root string, now time.Time) *spending {
	saved := spendingCache(root)
	s := cmp.Or(saved.load(), &spending{})
	s.saved = saved
	s.readHoldings(holdingsFile(root))
	family := codex.Family{}
	for i := range s.Conversations {
		s.readConversation(i, family, now)
	}
	s.Spells, s.fresh = append(s.Spells, s.Seen.sift(s.fresh)...), nil
	return s
}

func (s *spending) readHoldings(path string) {
	if info, err := os.Stat(path); err != nil || info.Size() == s.Offset {
		return
	} else if s.changed = true; info.Size() < s.Offset {
		s.Offset = 0
	}
	indexOf := make(map[string]int, len(s.Conversations))
	for i, c := range s.Conversations {
		indexOf[c.Files[0].Path] = i
	}
	var err error
	s.Offset, err = tail.From(path, s.Offset, func(line []byte) {
		if h := (holding{}); transcript.Decode(line, &h) {
			s.hold(h, indexOf)
		}
	})
	s.report(path, err)
}

func (s *spending) hold(h holding, indexOf map[string]int) {
	if h.Transcript == "" {
		for i := len(s.Holdings) - 1; i >= 0 && s.Holdings[i].Until.IsZero(); i-- {
			s.Holdings[i].Until = h.Noted
		}
		return
	}
	i, known := indexOf[h.Transcript]
	if !known {
		i, indexOf[h.Transcript] = len(s.Conversations), len(s.Conversations)
		s.Conversations = append(s.Conversations, conversation{Files: []cursor{{Path: h.Transcript}}, Looked: h.Since})
	}
	c := &s.Conversations[i]
	if known && s.Holdings[c.Holdings[len(c.Holdings)-1]].Until.IsZero() {
		h.Since = h.Noted // until then it was the last holder's
	}
	h.Transcript = "" // the conversation has it
	c.Holdings, s.Holdings = append(c.Holdings, len(s.Holdings)), append(s.Holdings, h)
}

// holderAt returns the index of the holding under which a reply came.
func (s *spending) holderAt(c *conversation, at time.Time) (int, bool) {
	for _, i := range slices.Backward(c.Holdings) {
		if h := &s.Holdings[i]; !at.Before(h.Since) {
			return i, h.Until.IsZero() || !at.After(h.Until)
		}
	}
	return 0, false
}

func (s *spending) report(path string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.problems = append(s.problems, unreadable(path, err)...)
	}
}

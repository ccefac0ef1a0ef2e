package chat

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"
	"unicode"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/schema/redact"
)

var (
	errCancelled   = errors.New("cancelled")
	errInterrupted = errors.New("the server stopped before this reply was finished")
	errTooLong     = fmt.Errorf("the reply was cut off at %d KiB", maxReply>>10)
)

// savePause bounds how much of a reply is lost in a crash.
const savePause = 500 * time.Millisecond

// reply is one that this process is writing.
type reply struct {
	folder  folder
	secrets redact.Source
	stop    context.CancelCauseFunc
	ended   chan struct{} // closed once it is saved, and its thread is free

	mu      sync.Mutex
	message Message
	text    strings.Builder // not yet redacted, as a secret may arrive in several parts
	changed chan struct{}   // closed when it has
}

func (r *reply) now() (Message, <-chan struct{}) {
	r.mu.Lock()
	message, changed := r.message, r.changed
	r.mu.Unlock()
	if message.State == Streaming && message.Text != "" {
		message.Text = r.secrets.Get().Text(trimPartialWord(message.Text))
	}
	return message, changed
}

// trimPartialWord withholds the last word of a reply in progress if it may be the start of a secret that cannot be
// recognized yet. A few characters are no risk, and nor is a word that ends a clause.
func trimPartialWord(text string) string {
	const maxSafeLength = 4
	start := strings.LastIndexAny(text, " \t\n") + 1
	word := text[start:]
	// Languages that are written without spaces must still stream.
	word = word[len(strings.TrimRightFunc(word, func(r rune) bool { return r <= unicode.MaxASCII })):]
	letters := strings.TrimRight(word, ".,!?")
	endsClause := letters != word && !strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(word) <= maxSafeLength || endsClause {
		return text
	}
	return text[:len(text)-len(word)]
}

func (r *reply) hear(n news) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.text.Len() == 0 {
		n.text += n.whole
	} else if n.opens {
		n.text = "\n\n" + n.text
	}
	if room := maxReply - r.text.Len(); len(n.text) > room {
		n.text = cut(n.text, room)
		r.stop(errTooLong)
	}
	r.text.WriteString(n.text)
	r.message.Text, r.message.Error = r.text.String(), n.trouble
	close(r.changed)
	r.changed = make(chan struct{})
}

// write runs the provider, and saves the reply as it grows and when it is over.
func (r *reply) write(ctx context.Context, root, prompt string) {
	ctx, cancel := context.WithTimeoutCause(ctx, replyTime, fmt.Errorf("the reply took over %v", replyTime))
	defer cancel()
	m, changed := r.now()
	over := make(chan error)
	go func(p Provider) {
		if err := live.Survive(func() { over <- p.ask(redact.NewContext(ctx, r.secrets), root, prompt, r.hear) }); err != nil {
			over <- err
		}
	}(m.Provider)
	for due := (<-chan time.Time)(nil); ; {
		select {
		case <-changed:
			changed, due = nil, time.After(savePause)
		case <-due:
			m, changed = r.now()
			_ = r.folder.setMessage(m) // the last save tells of a failure
		case err := <-over:
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			r.finish(err)
			return
		}
	}
}

func (r *reply) finish(err error) {
	r.mu.Lock()
	m := r.message
	r.mu.Unlock()
	m.Text = r.secrets.Get().Text(m.Text)
	switch {
	case err == nil:
		m.State, m.Error = Done, ""
	case errors.Is(err, errCancelled):
		m.State, m.Error = Cancelled, ""
	case errors.Is(err, errInterrupted):
		m.State, m.Error = Interrupted, err.Error()
	default:
		m.State, m.Error = Failed, err.Error()
	}
	if err := r.folder.setMessage(m); err != nil {
		m.State, m.Error = Failed, "the reply could not be saved: "+err.Error()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.message = m
}

// Follow gives a thread's last message at once, and again as it changes, until it is over.
func (c *Chat) Follow(ctx context.Context, root, id string) (iter.Seq[Message], error) {
	f, err := find(root, id)
	return func(yield func(Message) bool) {
		if r := c.replyIn(f); r != nil {
			r.follow(ctx, yield)
			return
		}
		// It is over, or another server is writing it.
		for n := f.last(); n > 0; {
			if m := f.message(n); !yield(m.shown()) || m.State != Streaming || !live.Rest(ctx, savePause) {
				return
			}
		}
	}, err
}

func (r *reply) follow(ctx context.Context, yield func(Message) bool) {
	for {
		m, changed := r.now()
		if m.State != Streaming {
			<-r.ended // so that whoever hears of it can ask again at once
		}
		// Each event is the whole message, so a long one is sent less often.
		if !yield(m.shown()) || m.State != Streaming || !live.Rest(ctx, 30*time.Millisecond+time.Duration(len(m.Text))*2*time.Microsecond) {
			return
		}
		select {
		case <-changed:
		case <-r.ended:
		case <-ctx.Done():
			return
		}
	}
}

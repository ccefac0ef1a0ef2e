package apply

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/observe/metrics"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
)

const (
	// maxQueued bounds an agent's queue. Past it, a message is refused, and a notice
	// takes the place of the oldest: the journal has them all.
	maxQueued = 200
	// maxSettled is how many outcomes are kept for senders to look up.
	maxSettled = 100
	// maxUnlogged is how many events wait while the journal cannot be written.
	maxUnlogged = 10_000
)

// Memory keeps the planner's memory and writes the journal. A change and its
// event are saved as one, and the journal catches up after a crash, so that each
// effect happens once.
type Memory struct {
	plan.Memory
	// Briefed is by the id of an agent.
	Briefed map[string]Briefing `json:"briefed"`
	// Pending is the event of the last change, which may not be in the journal, and
	// Earlier those before it that the journal had refused.
	Pending journal.Event   `json:"pending"`
	Earlier []journal.Event `json:"earlier,omitempty"`
	// Secrets redacts events and notices. They may quote a title, a command or an error.
	Secrets redact.Source `json:"-"`

	root    string
	path    string
	journal journal.Journal
	seq     int64
	// What could not be written, as on a full disk, is tried again after each pass.
	unsaved  bool
	unlogged []journal.Event
}

// ReadMemory reads a project's memory. Without one, it starts empty.
func ReadMemory(root string) *Memory {
	path := filepath.Join(state.Project(root), "memory.json")
	m := state.ReadJSON[Memory](path)
	if m.Attempts == nil {
		m.Attempts = map[string]int{}
	}
	if m.Conversations == nil {
		m.Conversations = map[string]plan.Conversation{}
	}
	if m.Marks == nil {
		m.Marks = map[string]string{}
	}
	if m.Briefed == nil {
		m.Briefed = map[string]Briefing{}
	}
	m.root, m.path, m.journal = root, path, journal.Of(root)
	return &m
}

// Recover prepares for writing, once the project's lock is held.
func (m *Memory) Recover() error {
	last, err := m.journal.Last(1)
	if err != nil {
		return err
	}
	if len(last) > 0 {
		m.seq = last[0].Seq
	}
	if m.Pending.Seq > m.seq {
		m.unlogged = append(slices.DeleteFunc(slices.Clone(m.Earlier), func(e journal.Event) bool { return e.Seq <= m.seq }), m.Pending)
		m.seq = m.Pending.Seq
		_ = m.Log() // each pass tries again, and reports it
		return nil
	}
	if m.Settled.IsZero() {
		m.Settled = time.Now() // what ended before the first launch is no news
		return m.save()
	}
	return nil
}

// Seq is that of the journal's newest event.
func (m *Memory) Seq() int64 { return m.seq - int64(len(m.unlogged)) }

// Log adds events to the journal, after the changes that they tell of.
func (m *Memory) Log(events ...journal.Event) error {
	for _, event := range events {
		m.record(event)
	}
	if m.unsaved {
		if err := m.save(); err != nil {
			return err
		}
	}
	if len(m.unlogged) == 0 {
		return nil
	}
	err := m.journal.Append(m.unlogged)
	if err == nil {
		m.unlogged = nil
	}
	return err
}

func (m *Memory) record(event journal.Event) journal.Event {
	redactor := m.Secrets.Get()
	event.Message, event.Title = redactor.Message(event.Message), redactor.Message(event.Title)
	m.seq++
	event.Seq, event.Timestamp = m.seq, time.Now().UTC().Truncate(time.Millisecond)
	m.unlogged = append(m.unlogged[max(len(m.unlogged)+1-maxUnlogged, 0):], event)
	return event
}

func (m *Memory) note(a plan.Note) error {
	if delete(m.Attempts, a.Task); a.Open > 0 {
		m.Attempts[a.Task] = a.Open
	}
	if a.Ended.After(m.Settled) {
		m.Settled = a.Ended
	}
	for key, value := range a.Marks {
		if m.Marks[key] = value; value == "" {
			delete(m.Marks, key)
		}
	}
	if a.Message.Text != "" {
		if open := m.open(a.Message.To); len(open) >= maxQueued && m.Messages[open[0]].Notice {
			m.Messages = slices.Delete(m.Messages, open[0], open[0]+1)
		}
		if a.Message.Notice {
			a.Message.Text = m.Secrets.Get().Message(a.Message.Text)
		}
		m.add(a.Message)
	}
	if m.unsaved = true; a.Event.Type != "" {
		m.Earlier = slices.Clone(m.unlogged)
		m.Pending = m.record(a.Event)
	}
	return m.Log()
}

// open returns the indexes of an agent's messages that have no outcome yet.
func (m *Memory) open(to string) (indexes []int) {
	for i, message := range m.Messages {
		if message.To == to && message.Open() {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (m *Memory) add(message plan.Message) {
	// A time, so that numbers grow even if this file is lost while the panes live.
	message.Seq = time.Now().UnixMicro()
	if len(m.Messages) > 0 {
		message.Seq = max(message.Seq, m.Messages[len(m.Messages)-1].Seq+1)
	}
	m.Messages = append(m.Messages, message)
}

// Queue adds a message, unless its sender has handed it in before.
func (m *Memory) Queue(message plan.Message) error {
	if slices.ContainsFunc(m.Messages, func(known plan.Message) bool { return known.Key == message.Key }) {
		return nil
	}
	if len(m.open(message.To)) >= maxQueued {
		return schema.Failf(schema.CodeConflict, "%d messages are queued for that agent already; see tmux-ide status", maxQueued)
	}
	m.add(message)
	err := m.save()
	if err != nil {
		m.Messages = m.Messages[:len(m.Messages)-1]
	}
	return err
}

func (m *Memory) settle(a plan.Settle) error {
	for _, i := range m.open(a.To) {
		if message := &m.Messages[i]; message.Seq <= a.Seq {
			message.Receipt, message.Text = a.Receipt, ""
		}
	}
	settled := 0
	for i, message := range slices.Backward(m.Messages) {
		if message.Open() {
			continue
		}
		if settled++; settled > maxSettled || message.Key == "" {
			m.Messages = slices.Delete(m.Messages, i, i+1)
		}
	}
	return m.save()
}

func (m *Memory) remember(a plan.Remember) error {
	if delete(m.Conversations, a.Agent); a.Conversation.ID != "" {
		m.Conversations[a.Agent] = a.Conversation
	}
	return errors.Join(metrics.Hold(m.root, a.Conversation.Transcript, a.By, a.Since), m.save())
}

func (m *Memory) brief(agent string, briefing Briefing) error {
	if m.Briefed[agent] == briefing {
		return nil
	}
	m.Briefed[agent] = briefing
	return m.save()
}

// StartAfresh forgets the conversations, and the notices that were meant for them.
func (m *Memory) StartAfresh() error {
	clear(m.Conversations)
	clear(m.Briefed)
	m.Messages = slices.DeleteFunc(m.Messages, func(message plan.Message) bool { return message.Notice })
	return errors.Join(metrics.Release(m.root), m.save())
}

// save waits for the disk only while it holds text that exists nowhere else.
func (m *Memory) save() error {
	write := state.WriteJSON[*Memory]
	if slices.ContainsFunc(m.Messages, func(message plan.Message) bool { return message.Key != "" && message.Receipt == "" }) {
		write = state.SyncJSON
	}
	err := write(m.path, m)
	m.unsaved = err != nil
	return err
}

package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
)

const (
	// maxBatch keeps a batch of notices within the line that a terminal buffers.
	maxBatch = 800
	// A deferred Enter follows enterDelay after the pasted text shows in the input. If the input
	// stays empty, it follows echoTimeout after the paste.
	enterDelay  = 100 * time.Millisecond
	echoTimeout = time.Second
)

// forLead addresses a notice to the lead. With no agent in that role it is empty.
func (p *planner) forLead(text string) Message {
	for _, l := range p.leaves { // at a launch, its pane is yet to be made
		if p.isLead(l) && l.Agent != schema.AgentNone && l.Agent != schema.AgentExec && p.Config.Orchestrator.Enabled {
			return Message{To: l.uid, Text: prompt.Notice(text), Notice: true}
		}
	}
	return Message{}
}

// queue is the messages that the agent has yet to get.
func (p *planner) queue(a *agent) []Message {
	var queue []Message
	for _, m := range p.Memory.Messages {
		if m.To == a.ID && m.Receipt == "" && m.Seq > a.delivery.Message {
			queue = append(queue, m)
		}
	}
	return queue
}

// planMessages gives each idle agent the next message in its queue, or the next
// few notices as one.
func (p *planner) planMessages() {
	if m := p.Type; m.To != "" {
		event := journal.Event{Type: journal.Send, Target: m.To, Message: "Typed into " + Name(p.Session.Pane(m.To))}
		p.act(Deliver{Step: Step{KindSend, m.To, "send was run"}, Pane: m.To, Text: m.Text, NoEnter: m.NoEnter, Event: event})
	}
	for _, a := range p.agents {
		queue := p.queue(a)
		if len(queue) == 0 {
			continue
		}
		if why := a.deaf(); why != "" {
			p.wait(Wait{Subject: SubjectPane, Target: a.Name, Reason: fmt.Sprintf("messages are queued for it (%d): it %s", len(queue), why)})
			continue
		}
		first, delivery := queue[0], a.next()
		texts, length := []string{first.Text}, len(first.Text)
		delivery.Message, delivery.Command = first.Seq, first.Raw
		for _, m := range queue[1:] {
			if length += len(m.Text) + len(" -- "); !first.Notice || !m.Notice || length > maxBatch {
				break
			}
			texts, delivery.Message = append(texts, m.Text), m.Seq
		}
		text := strings.Join(texts, " -- ")
		// What people send stays out of the journal: it may be long, or secret.
		step := Step{KindSend, a.Name, "a message is queued for it"}
		event := journal.Event{Type: journal.Send, Target: a.Name, Message: "Sent " + a.Name + " a message"}
		if first.Notice {
			step = Step{KindNotify, a.Name, text}
			event.Type, event.Message = journal.Notify, "Told "+a.Name+": "+text
		}
		if p.Session.Paused && slices.ContainsFunc(queue, func(m Message) bool { return !m.Notice }) {
			step.Kind = KindSend // a pause holds up notices, but not what is queued behind them
		}
		if first.NoEnter {
			delivery.Receipt = observe.ReceiptConfirmed
		}
		p.deliver(a, Deliver{Step: step, Text: text, NoEnter: first.NoEnter, Delivery: delivery, Event: event})
	}
}

// next is the record of one more delivery.
func (a *agent) next() observe.Delivery {
	last := a.delivery
	return observe.Delivery{
		Attempt: last.Attempt, Duty: last.Duty, Message: last.Message, Tasks: last.Tasks, Nudges: last.Nudges,
		State: last.State, Since: last.Since, Worked: last.Worked, Held: last.Held, Receipt: observe.ReceiptAwaited,
	}
}

func (p *planner) deliver(a *agent, action Deliver) {
	if action.Pane = a.pane.ID; !p.touches(a) {
		a.spokenTo = p.act(action)
	}
}

// touches reports whether an action closes the agent's pane, restarts it or types into it.
func (p *planner) touches(a *agent) bool {
	return slices.ContainsFunc(p.Actions, func(action Action) bool {
		var pane string
		switch action := action.(type) {
		case ClosePane:
			pane = action.Pane
		case BeginTermination:
			pane = action.Pane
		case RespawnPane:
			pane = action.Pane
		case Deliver:
			pane = action.Pane
		case Dispatch:
			if !action.ClaimOnly {
				pane = action.Pane
			}
		case Assign:
			pane = action.Pane
		}
		return pane == a.pane.ID
	})
}

// awaitReceipt repeats neither the text nor Enter: an agent that shows the text may have
// read our Enter, and be about to open a dialog. It tells a person instead.
func (p *planner) awaitReceipt(a *agent) {
	seen, d := a.pane.Agent, &a.delivery
	switch {
	case d.Receipt == observe.ReceiptUnconfirmed && seen.Unsent:
		const reason = "last message stands unsent in its input"
		a.concern = a.Name + "'s " + reason
		p.wait(Wait{Subject: SubjectPane, Target: a.Name, Reason: "its " + reason, Remedy: "press Enter in its pane, or clear the input", Urgent: true})
	case d.Receipt != observe.ReceiptAwaited:
	case seen.Received:
		d.Receipt = observe.ReceiptConfirmed
	case seen.State == observe.Dead:
		d.Receipt = observe.ReceiptUnconfirmed
	case !p.timedOut(d.At, observe.ReceiptTime):
		p.pressDeferredEnter(a)
	case seen.Unsent:
		d.Receipt = observe.ReceiptUnconfirmed
		p.reached(p.now.Add(time.Millisecond)) // the next pass finds it idle, and raises the alert
	default:
		d.Receipt = observe.ReceiptUnconfirmed
		a.concern = a.Name + " has not confirmed its last message, which will not be sent again"
	}
	if d.Receipt != observe.ReceiptAwaited {
		d.EnterPending, d.Unsent = false, time.Time{}
	}
}

// pressDeferredEnter sends the only Enter of a delivery to an agent whose profile has defer_enter.
func (p *planner) pressDeferredEnter(a *agent) {
	seen, d := a.pane.Agent, &a.delivery
	start, delay := d.At, echoTimeout
	if seen.AcceptsEnter && seen.Unsent {
		d.Unsent = cmp.Or(d.Unsent, p.now)
		start, delay = d.Unsent, enterDelay
	}
	if !seen.AcceptsEnter || !p.reached(start.Add(delay)) {
		return
	}
	delivery := *d
	delivery.EnterPending, delivery.Unsent = false, time.Time{}
	p.deliver(a, Deliver{Step: Step{Kind: KindSend, Target: a.Name, Reason: "it has read the paste, so Enter follows"}, Delivery: delivery})
}

// planRecords writes down what this pass has learnt of each agent.
func (p *planner) planRecords() {
	for _, a := range p.agents {
		p.rememberConversation(a)
		p.settleMessages(a)
		d := &a.delivery
		if state := a.pane.Agent.State; a.concern == "" && (state == observe.Idle || state == observe.Working) {
			d.Concern = ""
		}
		if p.touches(a) {
			continue
		}
		p.announceRest(a)
		// One episode is one alert, even if the evidence for it changes.
		switch episode := string(a.pane.Agent.State); {
		case a.concern == "" || d.Concern == episode:
		case a.pane.Agent.State == observe.Blocked:
			// A person who looks away and leaves it unanswered is told then.
			if p.announce(a, journal.Event{Type: journal.AgentBlocked, TaskID: a.task, Message: a.concern}) {
				d.Concern = episode
			}
		default:
			d.Concern = episode
			alert := Alert{Step: upkeep(a.Name), Text: a.concern}
			if !p.Session.Attended(a.pane) {
				alert.Clients = p.humans()
			}
			p.keep(alert)
		}
		if *d != a.pane.Delivery {
			p.keep(SetOption{upkeep(a.Name), a.pane.ID, observe.OptionDelivery, observe.Encode(*d)})
		}
	}
	dropped := map[string]bool{}
	for _, m := range p.Memory.Messages {
		known := p.mayReturn(m.To) || p.findAgent(func(a *agent) bool { return a.ID == m.To }) != nil || slices.ContainsFunc(p.leaves, func(l *leaf) bool { return l.uid == m.To })
		if m.Open() && !known && !dropped[m.To] {
			dropped[m.To] = true
			p.keep(Settle{upkeep(m.To), m.To, math.MaxInt64, Dropped})
		}
	}
}

func (p *planner) settleMessages(a *agent) {
	settle := Settle{Step: upkeep(a.Name), To: a.ID}
	for _, m := range p.Memory.Messages {
		switch {
		case m.To != a.ID || !m.Open():
		case m.Seq <= a.delivery.Message && m.Receipt != a.delivery.Receipt:
			settle.Seq, settle.Receipt = m.Seq, a.delivery.Receipt
		case m.Seq > a.delivery.Message && m.Receipt != "": // it went to a process that is gone
			settle.Seq, settle.Receipt = m.Seq, observe.ReceiptUnconfirmed
		}
	}
	if settle.Seq != 0 {
		p.keep(settle)
	}
}

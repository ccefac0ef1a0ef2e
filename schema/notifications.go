package schema

import (
	"slices"
	"strconv"
	"strings"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/internal/rules"
	"tmux-ide/schema/state"
)

// Notifications says how people are told of events.
type Notifications struct {
	Tmux bool `json:"tmux"`
	// FinishedAfter is how long an agent must have worked for its finishing to be news.
	FinishedAfter Millis   `json:"finished_after"`
	Outlets       []Outlet `json:"outlets"`
}

// Outlet is the desktop or a webhook. Its JSON has no address and no secret.
type Outlet struct {
	Name   string       `json:"name"`
	Format OutletFormat `json:"format"`
	Events []string     `json:"events"` // all, if there are none
	// Optional means that it is no fault if there is no such place.
	Optional bool `json:"optional,omitempty"`

	// Key stays the same while it is the same place, in the same format.
	Key                 string   `json:"-"`
	URL, Secret, ChatID Template `json:"-"`
}

// OutletFormat is what an outlet is sent.
type OutletFormat string

// The formats.
const (
	FormatDesktop  OutletFormat = "desktop"
	FormatJSON     OutletFormat = "json" // the event itself
	FormatSlack    OutletFormat = "slack"
	FormatTelegram OutletFormat = "telegram"
)

// Variables names those that an outlet is made of.
func (o Outlet) Variables() []string {
	return slices.Concat(o.URL.Variables(), o.ChatID.Variables(), o.Secret.Variables())
}

// Digest covers where events go, and which variables are read for that.
func (o Outlet) Digest() string {
	return state.Digest(append([]string{"webhook", string(o.URL), string(o.ChatID)}, o.Variables()...)...)
}

func (l *layoutReader) notifications(n *document.Node, webhooks []*document.Node) Notifications {
	settings := Notifications{Tmux: n.Bool("tmux"), FinishedAfter: Millis(n.Float("finished_after")), Outlets: []Outlet{}}
	if events := l.events(n.List("desktop_events"), FormatDesktop); n.Text("desktop") != "false" {
		settings.Outlets = append(settings.Outlets, Outlet{Name: "desktop", Key: "desktop", Format: FormatDesktop, Events: events, Optional: !n.Has("desktop")})
	}
	repeats := map[string]int{}
	for i, webhook := range webhooks {
		o := l.webhook(webhook)
		o.Name, o.Key = "webhook "+strconv.Itoa(i+1), state.Digest(string(o.URL), string(o.ChatID), string(o.Format))
		repeats[o.Key]++
		o.Key += strings.Repeat("+", repeats[o.Key]-1)
		settings.Outlets = append(settings.Outlets, o)
	}
	return settings
}

func (l *layoutReader) webhook(n *document.Node) Outlet {
	o := Outlet{Format: OutletFormat(n.Text("format")), URL: Template(n.Text("url")), Secret: Template(n.Text("secret")), ChatID: Template(n.Text("chat_id"))}
	o.Events = l.events(n.List("events"), o.Format)
	if o.Format == FormatTelegram && !n.Has("chat_id") {
		l.fail(n.Get("format").Pos, "a telegram webhook needs a chat_id", "give the id of the chat, or the @name of a channel")
	} else if o.Format != FormatTelegram && n.Has("chat_id") {
		l.warn(n.Field("chat_id").Pos, "chat_id has no effect here", "set format: telegram")
	}
	l.checkTemplate(n.Field("url"), o.URL, o.Format != FormatJSON || strings.ContainsAny(string(o.URL), "?@"))
	l.checkTemplate(n.Field("secret"), o.Secret, true)
	l.checkTemplate(n.Field("chat_id"), o.ChatID, false)
	return o
}

// checkTemplate quotes nothing of a value.
func (l *layoutReader) checkTemplate(field document.Field, value Template, secret bool) {
	switch {
	case value == "":
	case value.misspelt():
		l.warn(field.Pos, field.Key+" has a $ that is taken as it stands", "a variable is written ${NAME}")
	case secret && len(value.Variables()) == 0:
		l.doc.Report(document.Note, field.Pos, field.Key+" is written out, for anyone who gets this file to read",
			"if the file is committed, move it to an environment variable, and write "+field.Key+": ${NAME}")
	}
}

func (l *layoutReader) events(items []*document.Node, format OutletFormat) []string {
	names := []string{}
	for _, item := range items {
		name := item.Scalar
		switch _, known := eventAliases[name]; {
		case item.Kind == document.Invalid, known, slices.Contains(EventTypes, name):
		case slices.Contains(retiredEvents, name):
			l.doc.Report(document.Note, item.Pos, "this version has no event "+document.Quote(name), "")
		default:
			l.warn(item.Pos, "there is no event "+document.Quote(name), rules.DidYouMean(name, EventTypes))
		}
		names = append(names, name)
	}
	if len(names) == 0 && format != FormatJSON {
		return notableEvents
	}
	return names
}

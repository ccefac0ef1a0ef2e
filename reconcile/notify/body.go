package notify

import (
	"bytes"
	"encoding/json"
	"strings"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
)

// eventBody always has milliseconds in its time, as the original's does.
type eventBody struct {
	Timestamp schema.Stamp `json:"timestamp"`
	journal.Event
}

// slackBody is for an incoming webhook.
type slackBody struct {
	Text        string `json:"text"`
	Mrkdwn      bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

// telegramBody is for sendMessage. With no parse_mode, its text is plain.
type telegramBody struct {
	ChatID  string `json:"chat_id"`
	Text    string `json:"text"`
	Preview struct {
		Disabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
}

func (w *webhook) body(session string, event journal.Event) []byte {
	text := prompt.Notice(session + ": " + event.Message)
	switch w.format {
	case schema.FormatSlack:
		return encode(slackBody{Text: escapeMarkup(text)})
	case schema.FormatTelegram:
		body := telegramBody{ChatID: w.chatID, Text: text}
		body.Preview.Disabled = true
		return encode(body)
	}
	return encode(eventBody{schema.Stamp{Time: event.Timestamp}, event})
}

// encode leaves <, > and & as they are, for receivers that encode the body again to check its signature.
func encode[B eventBody | slackBody | telegramBody](body B) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // these types always encode
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// escapeMarkup keeps text from being a link, an image or, in Slack, a call to everyone.
func escapeMarkup(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

package agentrig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// content is the body of a message. Both APIs allow a bare string for one text block.
type content []block

type block struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"` // of a tool result
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) text() string {
	var all strings.Builder
	for _, b := range c {
		all.WriteString(b.Text)
	}
	return all.String()
}

// stream writes one reply as server-sent events.
type stream struct {
	w  http.ResponseWriter
	id string // unique to the reply
}

func newStream(w http.ResponseWriter, id string) stream {
	w.Header().Set("Content-Type", "text/event-stream")
	return stream{w, id}
}

// event sends a JSON object with the given type and further members. Errors are
// dropped, since a program may hang up at any moment.
func (s stream) event(kind string, members ...string) {
	members = append([]string{`"type":` + quote(kind)}, members...)
	fmt.Fprintf(s.w, "event: %s\ndata: {%s}\n\n", kind, strings.Join(members, ","))
	_ = http.NewResponseController(s.w).Flush()
}

func tooManyRequests(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusTooManyRequests)
	fmt.Fprint(w, body)
}

// quote returns text as a JSON string, which is a TOML string too.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

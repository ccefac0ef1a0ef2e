package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"tmux-ide/observe/transcript"
)

// usage has the cached tokens in Input too, and those of reasoning in Output.
type usage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
}

func (u usage) tokens() transcript.Tokens {
	u.Input = max(u.Input-u.CacheRead-u.CacheWrite, 0)
	return transcript.Tokens(u)
}

// row is the part that we use of a rollout's line.
type row struct {
	Timestamp time.Time `json:"timestamp"`
	Type      string    `json:"type"`
	Payload   struct {
		Type     string `json:"type"`
		Turn     string `json:"turn_id"`
		Response string `json:"response_id"`
		Model    string `json:"model"`
		Usage    usage  `json:"usage"`
		Info     *struct {
			Total usage `json:"total_token_usage"`
			Last  usage `json:"last_token_usage"`
		} `json:"info"`
	} `json:"payload"`
}

// ReadLine reads the next line of a rollout.
func ReadLine(c *transcript.Context, line []byte) transcript.Entry {
	has := func(text string) bool { return bytes.Contains(line[:min(len(line), 200)], []byte(text)) }
	var r row
	if !has(`"token_`) && !has(`"task_started"`) && !has(`"turn_context"`) || !transcript.Decode(line, &r) {
		return transcript.Entry{}
	}
	p := r.Payload
	c.Model = cmp.Or(p.Model, c.Model)
	reply := transcript.Reply{Model: c.Model, At: r.Timestamp, Turn: c.Turn}
	switch {
	case p.Type == "task_started":
		c.Turn, c.TurnID = r.Timestamp, p.Turn
	case r.Type == "token_usage_record":
		c.Itemised = true
		reply.ID, reply.Tokens = fmt.Sprint(p.Turn, p.Response, p.Usage), p.Usage.tokens()
	case p.Type == "token_count" && p.Info != nil && !c.Itemised:
		// Older versions have only this running total. It is repeated, it starts at the
		// parent's in a fork, and it may start again at a resume.
		total := p.Info.Total.tokens()
		reply.ID, reply.Tokens = fmt.Sprint(c.TurnID, total), total.Beyond(c.Counted)
		if c.Counted.Sum() == 0 || c.Counted.Beyond(total).Sum() > 0 {
			reply.Tokens = p.Info.Last.tokens()
		}
		c.Counted = total
	}
	if reply.Sum() <= 0 {
		return transcript.Entry{}
	}
	return transcript.Entry{Reply: &reply}
}

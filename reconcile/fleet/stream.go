package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// Delivery is an entry of the stream that this end reads. It comes again after a restart,
// unless it has been acknowledged.
type Delivery struct {
	Order    *Order    `json:"order,omitempty"`
	Petition *Petition `json:"petition,omitempty"`
	Offer    *Offer    `json:"offer,omitempty"`

	stream, id string
}

const (
	// group is the one consumer group of each stream, and its one consumer.
	group = "loop"
	// streamLength bounds a stream whose reader is away. What is cut off is sent again.
	streamLength = 10_000
	// Resend is how long what has been sent may go unconfirmed.
	Resend = 5 * time.Second
)

func add(ctx context.Context, pipe redis.Pipeliner, stream string, d Delivery) {
	data, _ := json.Marshal(d) // these types always marshal
	pipe.XAdd(ctx, &redis.XAddArgs{Stream: stream, MaxLen: streamLength, Approx: true, Values: []string{"json", string(data)}})
}

// listen takes first what was delivered and never acknowledged.
func (l *Link) listen(ctx context.Context, stream string) error {
	for from := "0"; ctx.Err() == nil; {
		streams, err := l.client.XReadGroup(ctx, &redis.XReadGroupArgs{Group: group, Consumer: group, Streams: []string{stream, from}, Count: 500, Block: 2 * time.Second}).Result()
		if errors.Is(err, redis.Nil) {
			continue
		}
		if err != nil {
			return err
		}
		entries := streams[0].Messages
		if len(entries) == 0 {
			from = ">"
		} else if from != ">" {
			from = entries[len(entries)-1].ID
		}
		for _, entry := range entries {
			d := Delivery{stream: stream, id: entry.ID}
			text, _ := entry.Values["json"].(string)
			if json.Unmarshal([]byte(text), &d) != nil {
				d = Delivery{stream: stream, id: entry.ID} // it is acknowledged, and that is all
			}
			l.receive(d)
		}
	}
	return nil
}

func (l *Link) receive(d Delivery) {
	if d.Offer != nil {
		l.hear(d.Offer, true)
		l.Acknowledge(d)
		return
	}
	l.mu.Lock()
	l.inbox = append(l.inbox, d)
	l.mu.Unlock()
	l.wake()
}

// Take returns what has been delivered since the last call.
func (l *Link) Take() []Delivery {
	l.mu.Lock()
	defer l.mu.Unlock()
	inbox := l.inbox
	l.inbox = nil
	return inbox
}

// Acknowledge says that a delivery has had its effect.
func (l *Link) Acknowledge(d Delivery) {
	l.queue(func(ctx context.Context, pipe redis.Pipeliner) {
		pipe.XAck(ctx, d.stream, group, d.id)
		pipe.XDel(ctx, d.stream, d.id)
	})
}

package fleet

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"tmux-ide/reconcile/job"
)

// batch is how many items are taken at a time, so that a full queue holds up no pass for long.
const batch = 20

// take moves items from the lists to a hash, each under a key of its own, unless some are
// there still. So an item is never nowhere, and is known when it is seen again. It returns
// the name of a key that is no list, or an empty one, and then the hash.
var take = redis.NewScript(`
local wrong = ''
if redis.call('EXISTS', KEYS[1]) == 0 then
	for k = 2, #KEYS do
		for n = 1, tonumber(ARGV[2]) do
			local kind = redis.call('TYPE', KEYS[k]).ok
			if kind ~= 'list' and kind ~= 'none' then wrong = KEYS[k] end
			local item = kind == 'list' and redis.call('LPOP', KEYS[k])
			if not item then break end
			redis.call('HSET', KEYS[1], string.format('%s-%d-%03d %s', ARGV[1], k, n, KEYS[k]), item)
		end
	end
end
local found = redis.call('HGETALL', KEYS[1])
table.insert(found, 1, wrong)
return found`)

// Want names the lists that items may be taken from now.
func (l *Link) Want(lists []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lists = lists
}

func (c *controller) takeItems(ctx context.Context) error {
	c.mu.Lock()
	lists, inHand, unsaid, wrong := c.lists, len(c.state.Items), len(c.outgoing), c.state.NoList
	c.mu.Unlock()
	if len(lists) == 0 || inHand+unsaid > 0 || time.Since(c.polled) < tick/2 {
		return nil
	}
	found, err := take.Run(ctx, c.client, append([]string{c.key("intake")}, lists...), strings.ToLower(rand.Text()[:12]), batch).StringSlice()
	if err != nil {
		return err
	}
	if found[0] != wrong {
		c.update(func(s *State) { s.NoList = found[0] })
	}
	var items []Item
	for pair := range slices.Chunk(found[1:], 2) {
		key, list, _ := strings.Cut(pair[0], " ")
		items = append(items, Item{key, list, pair[1]})
	}
	if slices.SortFunc(items, func(a, b Item) int { return strings.Compare(a.Key, b.Key) }); len(items) > 0 {
		c.update(func(s *State) { s.Items = items })
	} else {
		c.polled = time.Now()
	}
	return nil
}

// reject moves an item from the hash to a list. If that fails, it stays where it is.
var reject = redis.NewScript(`
local item = redis.call('HGET', KEYS[1], ARGV[1])
if item then redis.call('RPUSH', KEYS[2], item) end
return redis.call('HDEL', KEYS[1], ARGV[1])`)

// Release lets an item leave Redis, once it is a task. One that cannot be goes to the list rejected.
func (l *Link) Release(item Item, rejected string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.state.Items = slices.DeleteFunc(slices.Clone(l.state.Items), func(other Item) bool { return other.Key == item.Key })
	l.outgoing = append(l.outgoing, func(ctx context.Context, pipe redis.Pipeliner) {
		if field := item.Key + " " + item.List; rejected != "" {
			reject.Eval(ctx, pipe, []string{l.key("intake"), rejected}, field)
		} else {
			pipe.HDel(ctx, l.key("intake"), field)
		}
	})
	l.kick()
}

// Forwarding is the job that pushes a task's result onto a list, once however often it runs.
type Forwarding struct {
	Link *Link
	Item
}

var forward = redis.NewScript(`
if redis.call('EXISTS', KEYS[1]) == 0 then
	redis.call('RPUSH', KEYS[2], ARGV[1])
	redis.call('SET', KEYS[1], 1, 'EX', 30 * 24 * 3600)
end
return 1`)

// Run implements job.Work.
func (f Forwarding) Run(ctx context.Context, _ []string) job.Result {
	if err := forward.Run(ctx, f.Link.client, []string{f.Link.key("forwarded", f.Key), f.List}, f.Text).Err(); err != nil {
		return job.Result{Failure: err.Error(), Transient: true}
	}
	return job.Result{}
}

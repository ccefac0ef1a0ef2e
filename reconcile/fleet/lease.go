package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// maxLease is how long a controller that has died keeps others out.
const maxLease = 10 * time.Second

// acquire renews the lease, or takes it. The holder outlives its lease, so a controller
// takes over from another only when asked to, or if its own last term was the later one.
// That is how the real one wins back a Redis that was emptied.
var acquire = redis.NewScript(`
local id, host, had, asked, floor = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4] == '1', tonumber(ARGV[5])
local holder = redis.call('HMGET', KEYS[1], 'id', 'host', 'epoch')
local epoch = tonumber(holder[3] or 0)
if holder[1] ~= id or epoch <= floor then
	local free = not holder[1] or holder[1] == id or (had > 0 and had >= epoch) or (asked and redis.call('EXISTS', KEYS[2]) == 0)
	if not free then return holder end
	epoch = math.max(epoch, had, floor) + 1
	redis.call('HSET', KEYS[1], 'id', id, 'host', host, 'epoch', epoch)
end
redis.call('SET', KEYS[2], id, 'PX', ARGV[6])
return {id, host, tostring(epoch)}`)

// deposal is the refusal of the lease.
type deposal struct{ by Term }

func (d deposal) Error() string { return "the fleet has another controller, on " + d.by.Host }

func termFile(root string) string { return filepath.Join(state.Fleet(root), "term.json") }

// lead keeps the term on disk, as Redis may forget it. floor is an epoch to get above.
func (s Settings) lead(ctx context.Context, client *redis.Client, asked bool, floor int64) (Term, error) {
	own := state.ReadJSON[Term](termFile(s.Root))
	if own.ID == "" {
		own.ID = rand.Text()
		own.Host, _ = os.Hostname() // it is only for messages
		if err := state.SyncJSON(termFile(s.Root), own); err != nil {
			return own, err
		}
	}
	keys := []string{s.key("controller"), s.key("lease")}
	got, err := acquire.Run(ctx, client, keys, own.ID, own.Host, own.Epoch, asked, floor, min(s.TTL, maxLease).Milliseconds()).StringSlice()
	if err != nil {
		return own, err
	}
	term := Term{ID: got[0], Host: got[1]}
	switch term.Epoch, _ = strconv.ParseInt(got[2], 10, 64); { // the script has made it
	case term.ID != own.ID:
		return own, deposal{term}
	case term != own:
		err = state.SyncJSON(termFile(s.Root), term)
	}
	return term, err
}

// Lead is the user's word that this machine is to be the controller. It fails if the
// settings are wrong or another one lives, but not if Redis is down. floor is the epoch of
// any controller that workers still follow.
func Lead(ctx context.Context, s Settings, floor int64) error {
	err := s.once(ctx, func(ctx context.Context, client *redis.Client) error {
		_, err := s.lead(ctx, client, true, floor)
		return err
	})
	if refusal, ok := errors.AsType[deposal](err); ok {
		return schema.Failf(schema.CodeConflict, "%v; run tmux-ide join to work for it, or give this project another fleet.prefix", refusal)
	}
	return lasting(err)
}

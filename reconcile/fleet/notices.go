package fleet

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"tmux-ide/observe"
)

// noticeboard is this machine's agents, as the keys agent:NAME:status, task and heartbeat
// show them to other programs.
type noticeboard struct {
	agents  []Agent
	changed bool
	// posted is by the agent's id, so that its name outlasts a restart. Only the link's own goroutine uses it.
	posted map[string]*posting
}

type posting struct {
	name, incarnation string
	work              *string // as it was last written
	beaten            time.Time
	// An agent that has written its status or its heartbeat keeps that key from then on.
	ownStatus, ownBeat bool
}

// post claims the agent's name, and writes its keys unless the agent has just done so. Our
// status always has an expiry, so one without is the agent's even if it says the same.
var post = redis.NewScript(`
local owner, insists, status, work, fresh, beat, ttl = ARGV[1], ARGV[2] == '1', ARGV[3], ARGV[4], ARGV[5] == '1', ARGV[6], ARGV[7]
local was = redis.call('HMGET', KEYS[1], 'owner', 'status', 'beat')
if was[1] and was[1] ~= owner and not insists then return {'taken', '', ''} end
local said, beaten = redis.call('GET', KEYS[2]), redis.call('GET', KEYS[4])
if said == was[2] and redis.call('PTTL', KEYS[2]) ~= -1 then said = false end
if beaten == was[3] then beaten = false end
if not said and status ~= '' then redis.call('SET', KEYS[2], status) end
if fresh or redis.call('EXISTS', KEYS[3]) == 0 then redis.call('SET', KEYS[3], work) end
if not beaten and beat ~= '' then redis.call('SET', KEYS[4], beat, 'PX', ttl) end
redis.call('HSET', KEYS[1], 'owner', owner, 'status', redis.call('GET', KEYS[2]) or '', 'beat', redis.call('GET', KEYS[4]) or '')
for k = 1, 3 do redis.call('PEXPIRE', KEYS[k], ttl) end
return {'', said or '', beaten or ''}`)

// Post has the link show these agents, whose names are their titles.
func (l *Link) Post(agents []Agent) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.EqualFunc(agents, l.board.agents, func(a, b Agent) bool {
		return a.Name == b.Name && a.Incarnation == b.Incarnation && a.State == b.State && a.Work == b.Work
	}) {
		l.board.changed = true
		l.kick()
	}
	l.board.agents = agents
}

func (l *Link) agentKeys(name string) []string {
	base := l.Prefix + "agent:" + name
	return []string{l.key("name", name), base + ":status", base + ":task", base + ":heartbeat"}
}

// repost has all be written at the next chance, as Redis may have lost it.
func (b *noticeboard) repost() {
	for _, p := range b.posted {
		p.work, p.beaten = nil, time.Time{}
	}
}

// publish also listens for agents that speak for themselves, so it runs on every tick.
func (l *Link) publish(ctx context.Context, timed bool) error {
	l.mu.Lock()
	agents, changed, worker := l.board.agents, l.board.changed, l.state.Worker
	l.board.changed = false
	l.mu.Unlock()
	if !timed && !changed {
		return nil
	}
	posted, results, pipe := map[string]*posting{}, make([]*redis.Cmd, len(agents)), l.client.Pipeline()
	for i, a := range agents {
		p := l.board.posted[a.ID]
		if p == nil || p.name != a.Name && p.name != a.Name+"@"+worker {
			p = &posting{name: a.Name, incarnation: a.Incarnation}
		} else if p.incarnation != a.Incarnation {
			p = &posting{name: p.name, incarnation: a.Incarnation}
		}
		posted[a.ID] = p
		status, beat, fresh := p.next(a, l.TTL)
		results[i] = post.Eval(ctx, pipe, l.agentKeys(p.name), worker, worker == "", status, a.Work, fresh, beat, l.TTL.Milliseconds())
	}
	l.board.posted = posted
	if _, err := pipe.Exec(ctx); err != nil {
		return err
	}
	for i, a := range agents {
		p := posted[a.ID]
		if heard, _ := results[i].StringSlice(); heard[0] != "" { // the script gives three
			*p = posting{name: a.Name + "@" + worker, incarnation: a.Incarnation}
			l.mu.Lock()
			l.board.changed = true
			l.mu.Unlock()
			l.kick()
		} else if heard[1]+heard[2] != "" {
			p.ownStatus, p.ownBeat = p.ownStatus || heard[1] != "", p.ownBeat || heard[2] != ""
			l.overhear(a.Incarnation, heard[1])
		}
	}
	return nil
}

// next is what to write now, in which empty leaves a key as it is, and whether the work has changed.
func (p *posting) next(a Agent, ttl time.Duration) (status, beat string, fresh bool) {
	if a.State == observe.Dead {
		status = "error"
	} else if !p.ownStatus {
		status = string(a.State)
	}
	fresh, p.work = p.work == nil || *p.work != a.Work, &a.Work
	if !p.ownBeat && a.State != observe.Dead && time.Since(p.beaten) >= min(ttl/4, 10*time.Second) {
		beat, p.beaten = strconv.FormatInt(time.Now().Unix(), 10), time.Now()
	}
	return status, beat, fresh
}

// overhear is `agent report` for an agent that has written its own keys. With no status it
// has only sent a heartbeat, which says its last again.
func (l *Link) overhear(incarnation, status string) {
	runs := observe.RunsOf(l.Root)
	states := map[string]observe.AgentState{
		"idle": observe.Idle, "working": observe.Working, "blocked": observe.Blocked, "error": observe.Blocked,
		"limited": observe.Limited, "starting": observe.Starting, "": runs.Report(incarnation).State,
	}
	if state := states[status]; state != "" {
		_ = runs.WriteReport(incarnation, state, time.Now()) // it will speak again
	}
}

// nameOf is the name that an agent has in the fleet: its title, unless another has that.
func (l *Link) nameOf(a Agent) (name string, settled bool) {
	if p := l.board.posted[a.ID]; p != nil {
		return p.name, true
	}
	return a.Name, false
}

func (l *Link) withdraw(ctx context.Context) {
	for _, p := range l.board.posted {
		l.client.Del(ctx, l.agentKeys(p.name)...)
	}
}

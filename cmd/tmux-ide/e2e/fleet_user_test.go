package e2e

import (
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// fleetScript finishes each task with its machine's name for a summary, and notes what came
// of that. It waits first for as long as ~/hold is there, and runs ~/work if that is.
const fleetScript = `while printf 'agent> ' && tmux-ide agent report idle && read -r line; do
	printf '%s\n' "$line" >>~/heard-"$TMUX_IDE_AGENT"
	case $line in "Task "*"task done "*) id=${line##* } ;; *) continue ;; esac
	if [ -e ~/hold ]; then
		tmux-ide agent report working
		echo "$id" >>~/holding
		while [ -e ~/hold ]; do sleep 0.1; done
	fi
	[ ! -e ~/work ] || . ~/work
	echo "$id: $(tmux-ide task done "$id" --summary "$MACHINE" 2>&1)" >>~/results
done
`

const (
	fleetAgent = "title: Dev, role: teammate, command: sh ~/agent.sh"
	// soonLost has a silent worker taken for lost within seconds, but not one that stalls for two.
	soonLost = "  heartbeat_timeout: 5000\n"
	fleetOn  = "fleet:\n  redis: $REDIS_URL\n"
)

// site is a controller, with the Redis and the git remote that workers join it through.
type site struct {
	user
	redis  *sandbox.Redis
	remote string
}

// newSite pushes an ide.yml, and launches nothing.
func newSite(t *testing.T, config string, redisOptions ...string) site {
	return siteOf(newUser(t), config, redisOptions...)
}

func siteOf(u user, config string, redisOptions ...string) site {
	s := site{u, u.StartRedis(redisOptions...), u.home("remote.git")}
	u.Setenv("REDIS_URL", "redis://"+s.redis.Addr)
	u.equip("controller")
	u.Write("ide.yml", config)
	u.commit()
	u.git("clone", "--quiet", "--bare", ".", s.remote)
	u.git("remote", "add", "origin", s.remote)
	return s
}

func (u user) equip(machine string) {
	u.Setenv("MACHINE", machine)
	u.Write(u.home("agent.sh"), fleetScript)
}

// launchAlone launches the controller with no agent, so that all work goes to the workers.
func (s site) launchAlone() {
	s.T.Helper()
	_, rest, _ := strings.Cut(s.Read("ide.yml"), "orchestrator:")
	s.Launch(shells("Shell") + "orchestrator:" + rest)
}

// clone is another machine, which has yet to join.
func (s site) clone(name string) user {
	s.T.Helper()
	u := user{s.redis.Clone(s.remote)}
	u.equip(name)
	return u
}

// join returns once the controller sees the machine's agents.
func (s site) join(name string, u user) user {
	s.T.Helper()
	u.IDE("join", "--detach", "--name", name)
	s.awaitIdleOn(name)
	return u
}

func (s site) worker(name string) user {
	s.T.Helper()
	return s.join(name, s.clone(name))
}

func (s site) agentsOn(host string) []plan.Agent {
	s.T.Helper()
	return slices.DeleteFunc(s.agents(), func(a plan.Agent) bool { return a.Host != host })
}

func (s site) awaitIdleOn(host string) {
	s.T.Helper()
	s.Await("the agents on "+host+" are free", func() bool {
		agents := s.agentsOn(host)
		return len(agents) > 0 && !slices.ContainsFunc(agents, func(a plan.Agent) bool { return a.State != observe.Idle || a.Task != nil })
	})
}

// awaitKey waits until a key of Redis has a value.
func (s site) awaitKey(key, want string) {
	s.T.Helper()
	s.Await(fmt.Sprintf("%s is %q", key, want), func() bool {
		got, err := s.redis.Get(s.T.Context(), key).Result()
		return err == nil && got == want
	})
}

func (u user) tasks() []schema.Task {
	u.T.Helper()
	return sandbox.JSON[[]schema.Task](u.Sandbox, "task", "list")
}

// awaitDone gives every few tasks a patience of their own, as a loaded machine takes long over many.
func (u user) awaitDone(count int) {
	u.T.Helper()
	for done := 0; done < count; {
		next := min(done+10, count)
		u.Await(fmt.Sprintf("%d of %d tasks are done", next, count), func() bool {
			done = len(sandbox.JSON[[]struct{}](u.Sandbox, "task", "list", "--status", "done"))
			return done >= next
		})
	}
}

// hold has the machine's agent keep the next task that it gets, until release.
func (u user) hold() {
	u.Write(u.home("holding"), "")
	u.Write(u.home("hold"), "")
}

func (u user) awaitHolding() (id string) {
	u.T.Helper()
	return u.awaitLine(u.home("holding"))
}

// release returns what the agent is told when it finishes the task that it kept.
func (u user) release() (told string) {
	u.T.Helper()
	id, before := u.awaitHolding(), u.Read(u.home("results"))
	u.must(os.Remove(u.home("hold")))
	u.Await("the agent has run task done "+id, func() (found bool) {
		_, told, found = strings.Cut(strings.TrimPrefix(u.Read(u.home("results")), before), id+": ")
		return found
	})
	told, _, _ = strings.Cut(told, "\n")
	return told
}

// crash leaves no supervisor to bring it back.
func (u user) crash() {
	u.T.Helper()
	daemon := u.daemonPID()
	supervisor, err := strconv.Atoi(strings.TrimSpace(u.Run("ps", "-o", "ppid=", "-p", strconv.Itoa(daemon))))
	u.must(err)
	u.signal(supervisor, syscall.SIGKILL)
	_ = syscall.Kill(daemon, syscall.SIGKILL) // it may have gone with its supervisor
	u.awaitEnded(strconv.Itoa(daemon))
}

// relay is a machine's way to Redis, which can be cut.
type relay struct {
	mu    sync.Mutex
	down  bool
	conns []net.Conn
}

func (s site) relayFor(u user) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	u.must(err)
	r := &relay{}
	u.Setenv("REDIS_URL", "redis://"+listener.Addr().String())
	u.T.Cleanup(func() { _ = listener.Close(); r.cut(true) })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			r.carry(near, s.redis.Addr)
		}
	}()
	return r
}

func (r *relay) carry(near net.Conn, addr string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.down {
		_ = near.Close()
		return
	}
	far, err := net.Dial("tcp", addr)
	if err != nil {
		_ = near.Close()
		return
	}
	r.conns = append(r.conns, near, far)
	for to, from := range map[net.Conn]net.Conn{near: far, far: near} {
		go func() { _, _ = io.Copy(to, from); _ = to.Close() }()
	}
}

func (r *relay) cut(down bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close() // many have ended
	}
	r.down, r.conns = down, nil
}

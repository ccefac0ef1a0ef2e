package sandbox

import (
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// Redis is a real server on loopback, which keeps nothing on disk.
type Redis struct {
	// Client comes in by a socket in the sandbox, so it can reach no other server.
	*redis.Client
	Addr string

	s       *Sandbox
	options []string
	server  *exec.Cmd
	ended   chan struct{}
}

// StartRedis takes more options for redis-server, in which PORT stands for its port.
func (s *Sandbox) StartRedis(options ...string) *Redis {
	s.T.Helper()
	logging.Disable()
	socket := filepath.Join(s.Base, "redis.sock")
	r := &Redis{s: s, Client: redis.NewClient(&redis.Options{Network: "unix", Addr: socket, MaxRetries: -1, DialerRetries: 1, ReadTimeout: patience})}
	s.T.Cleanup(func() { r.Stop(); _ = r.Close() })
	for range 5 {
		// Below the ports that the system hands out, so that it is still free after a restart.
		port := strconv.Itoa(20000 + rand.IntN(12000))
		r.Addr = net.JoinHostPort("127.0.0.1", port)
		r.options = []string{"--bind", "127.0.0.1", "--port", port, "--unixsocket", socket, "--save", "", "--dir", s.Base, "--logfile", "redis.log"}
		for _, option := range options {
			r.options = append(r.options, strings.Replace(option, "PORT", port, 1))
		}
		if r.start() {
			return r
		}
	}
	s.T.Fatalf("redis-server does not start:\n%s", s.Read(filepath.Join(s.Base, "redis.log")))
	return nil
}

func (r *Redis) start() (up bool) {
	r.s.T.Helper()
	server, ended := r.s.Command("redis-server", r.options...), make(chan struct{})
	if err := server.Start(); err != nil {
		r.s.T.Fatal(err)
	}
	r.server, r.ended = server, ended
	go func() { _ = server.Wait(); close(ended) }()
	r.s.Await("Redis answers", func() bool {
		select {
		case <-ended:
			return true
		default:
			up = r.Ping(r.s.T.Context()).Err() == nil
			return up
		}
	})
	return up
}

// Stop kills the server.
func (r *Redis) Stop() {
	if r.server != nil {
		_ = r.server.Process.Kill() // it may have ended
		<-r.ended
	}
}

// Start brings it back at the same address, empty.
func (r *Redis) Start() {
	r.s.T.Helper()
	if !r.start() {
		r.s.T.Fatalf("redis-server does not start again:\n%s", r.s.Read(filepath.Join(r.s.Base, "redis.log")))
	}
}

// Clone returns another machine, whose project is a clone of the repository and which has this Redis as $REDIS_URL.
func (r *Redis) Clone(repository string) *Sandbox {
	r.s.T.Helper()
	s := New(r.s.T)
	s.Run("git", "clone", "--quiet", repository, ".")
	s.Setenv("REDIS_URL", "redis://"+r.Addr)
	return s
}

package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"tmux-ide/schema"
)

const redisPassword = "correct-horse"

// documentedUser is the ACL of the manual, as options for redis-server.
func (u user) documentedUser() []string {
	u.T.Helper()
	manual, err := os.ReadFile("../../../docs/fleet.md")
	u.must(err)
	rules := regexp.MustCompile(`(?s)ACL SETUSER (.*?)\n` + "```").FindStringSubmatch(string(manual))[1]
	return strings.Fields("--user " + strings.NewReplacer("PASSWORD", redisPassword, `\`, "", "'", "").Replace(rules))
}

// certificate writes one for the loopback address, with its key in the same file.
func (u user) certificate() (path string) {
	u.T.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	u.must(err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	u.must(err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	u.must(err)
	path = u.home("redis.pem")
	u.Write(path, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}))+string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	return path
}

// tellsNoPassword looks in all that the commands print.
func (u user) tellsNoPassword() {
	u.T.Helper()
	for _, command := range []string{"status", "inspect", "config", "doctor", "validate", "events", "agent list", "reconcile --dry-run", "daemon logs"} {
		for _, args := range [][]string{strings.Fields(command), strings.Fields(command + " --json")} {
			if result := u.Try("tmux-ide", args...); strings.Contains(result.Stdout+result.Stderr, redisPassword) {
				u.T.Errorf("tmux-ide %s has the password:\n%s%s", args, result.Stdout, result.Stderr)
			}
		}
	}
}

func TestFleetOverTLSAsAnACLUser(t *testing.T) {
	u := newUser(t)
	cert := u.certificate()
	tls := []string{"--port", "0", "--tls-port", "PORT", "--tls-cert-file", cert, "--tls-key-file", cert, "--tls-auth-clients", "no"}
	config := oneRow(fleetAgent+", env: {REDIS_URL: ''}") + orchestratorOn + fleetOn
	c := siteOf(u, config+"  ca: "+cert+"\n  queues: [{list: 'queue:in', next: 'queue:out'}]\n", append(tls, u.documentedUser()...)...)
	address := func(password string) string { return "rediss://tmux-ide:" + password + "@" + c.redis.Addr }

	w := c.clone("w")
	for want, url := range map[string]string{"refuses us": address(redisPassword + "!"), "not an address": address(redisPassword + "%"), "was not set": ""} {
		w.Setenv("REDIS_URL", url)
		message := w.refused(schema.CodeInvalidConfig, "join", "--detach")
		report := w.Try("tmux-ide", "doctor").Stdout
		c.contains(message, want)
		c.contains(report, want)
		equal(w, "the password is in "+message+report, strings.Contains(message+report, redisPassword), false)
	}
	w.Setenv("REDIS_URL", address(redisPassword))
	w.Write("ide.yml", config)
	c.contains(w.refused(schema.CodeInvalidConfig, "join", "--detach"), "certificate", "fleet.ca")
	w.git("checkout", "ide.yml")

	c.Setenv("REDIS_URL", address(redisPassword))
	c.launchAlone()
	w.Write(w.home("work"), "env >~/environment\n")
	c.join("w", w)
	c.push("queue:in", "", "Item")
	c.Await("the result is passed on", func() bool { return len(c.list("queue:out")) == 1 })
	w.IDE("wait", "agent", "Dev") // the result can be passed on before its command has ended
	c.awaitIdleOn("w")
	c.send("delivered", "send", "Dev", "Hello")
	c.contains(w.IDE("doctor"), "answers, over TLS")
	w.tellsNoPassword()
	w.IDE("leave")
	refusals, err := c.redis.ACLLog(t.Context(), 100).Result()
	c.must(err)
	for _, refusal := range refusals {
		equal(c.user, "why the ACL refused "+refusal.Object, refusal.Reason, "auth")
	}
	c.contains(w.Read(w.home("environment")), "MACHINE=w")

	c.redis.Stop()
	c.awaitReason("fleet", "Redis cannot be used")
	for _, machine := range []user{c.user, w} {
		machine.must(filepath.WalkDir(machine.Base, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && strings.Contains(machine.Read(path), redisPassword) {
				t.Errorf("%s has the password", path)
			}
			return nil // files come and go
		}))
	}
}

func TestFleetHidesAPasswordInTheFile(t *testing.T) {
	c := newSite(t, shells("Shell"), "--user", "ada", "on", ">"+redisPassword, "~*", "+@all")
	c.Write("ide.yml", oneRow(fleetAgent)+orchestratorOn+"fleet: {redis: 'redis://ada:"+redisPassword+"@"+c.redis.Addr+"'}\n")
	c.commit()
	c.sh("sleep 0.05; rm ide.yml; git restore ide.yml") // as in a fresh clone
	c.contains(c.IDE("doctor"), "not approved yet")
	c.IDE("--detach")
	c.contains(c.IDE("doctor"), "it answers; the controller is on")
	c.awaitKey("agent:Dev:status", "idle")
	c.redis.Stop()
	c.awaitReason("fleet", "Redis cannot be used")
	c.tellsNoPassword()
	equal(c.user, "tmux has the password", strings.Contains(c.Tmux("show-environment", "-g", ";", "show-environment", ";", "show-options"), redisPassword), false)
}

package fleet

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// Settings are all that a link depends on.
type Settings struct {
	Root   string
	Prefix string
	URL    string // with its variables filled in
	CA     string // a file
	TTL    time.Duration
}

// SettingsOf fills in the variables of the fleet's address from env.
func SettingsOf(root string, config *schema.Config, env []string) (Settings, error) {
	values := state.Variables(env)
	s := Settings{Root: root, Prefix: config.Fleet.Prefix, CA: cmp.Or(config.Fleet.CA, values["SSL_CERT_FILE"]), TTL: config.Orchestrator.HeartbeatTimeout.Duration()}
	if s.CA != "" && !filepath.IsAbs(s.CA) {
		s.CA = filepath.Join(root, s.CA)
	}
	var err error
	s.URL = os.Expand(config.Fleet.Redis, func(name string) string {
		if values[name] == "" {
			err = schema.Failf(schema.CodeInvalidConfig, "fleet.redis needs $%s, which was not set where the project was launched", name)
		}
		return values[name]
	})
	return s, err
}

var quiet = sync.OnceFunc(logging.Disable)

// ioPatience is how long Redis may take over a command before it counts as down.
const ioPatience = 3 * time.Second

// connect does no I/O with Redis. Its errors never have the address, which may hold a password.
func (s Settings) connect() (*redis.Client, error) {
	url := s.URL
	if rest, ok := strings.CutPrefix(url, "valkey"); ok {
		url = "redis" + rest
	}
	options, err := redis.ParseURL(url)
	if err != nil {
		return nil, schema.Failf(schema.CodeInvalidConfig, "fleet.redis is not an address such as redis://user:password@host:6379/0, or rediss:// for TLS")
	}
	if options.TLSConfig != nil && s.CA != "" {
		if options.TLSConfig, err = trusting(options.TLSConfig, s.CA); err != nil {
			return nil, schema.Failf(schema.CodeInvalidConfig, "fleet.ca: %v", err)
		}
	}
	// We retry whole rounds ourselves, and say so in the status.
	quiet()
	options.MaxRetries, options.DialerRetries, options.PoolSize, options.Protocol, options.DisableIdentity = -1, 1, 8, 2, true
	options.DialTimeout, options.ReadTimeout, options.ContextTimeoutEnabled = ioPatience, ioPatience, true
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	return redis.NewClient(options), nil
}

func trusting(config *tls.Config, file string) (*tls.Config, error) {
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s has no certificate", file)
	}
	return config, nil
}

// once runs work on a connection of its own. It gives up soon, as a command is waiting.
func (s Settings) once(ctx context.Context, work func(context.Context, *redis.Client) error) error {
	client, err := s.connect()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, ioPatience)
	defer cancel()
	return errors.Join(work(ctx, client), client.Close())
}

// key names one of our own keys.
func (s Settings) key(parts ...string) string {
	return s.Prefix + "tmux-ide:" + strings.Join(parts, ":")
}

// lasting words an error that waiting will not cure, and returns nil for any other.
func lasting(err error) error {
	if failure, ours := errors.AsType[*schema.Failure](err); ours {
		return failure
	}
	if redis.IsAuthError(err) || redis.IsPermissionError(err) {
		return schema.Failf(schema.CodeInvalidConfig, "the Redis of fleet.redis refuses us: %v", err)
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return schema.Failf(schema.CodeInvalidConfig, "the certificate of fleet.redis is not trusted (%v); fleet.ca names a file to trust", untrusted.Err)
	}
	return nil
}

// Probe reaches Redis as a link would, and says what it has found. Its error is a
// *schema.Failure unless waiting may cure it.
func Probe(ctx context.Context, s Settings) (found string, err error) {
	err = s.once(ctx, func(ctx context.Context, client *redis.Client) error {
		if found = "it answers"; client.Options().TLSConfig != nil {
			found += ", over TLS"
		}
		pipe := client.Pipeline()
		lease, holder := pipe.Exists(ctx, s.key("lease")), pipe.HGetAll(ctx, s.key("controller"))
		_, err := pipe.Exec(ctx)
		if lease.Val() == 0 {
			found += "; no controller is in charge"
		} else {
			found += "; the controller is on " + holder.Val()["host"]
		}
		return err
	})
	return found, cmp.Or(lasting(err), err)
}

package testbroker

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/baram-dev/baram/testkit/testdb"
)

// Sentinel is a Redis primary, its replica, and a sentinel that watches them under the name baram.
type Sentinel struct {
	// URL is the sentinel's, with the primary's password.
	URL     string
	Primary *Broker
}

// StartSentinel returns once the sentinel could promote the replica.
func StartSentinel(t testing.TB) Sentinel {
	t.Helper()
	start := func(settings string, flags ...string) *Broker {
		b := &Broker{dir: t.TempDir(), port: testdb.FreePort(t)}
		file := b.write(t, "redis.conf", fmt.Sprintf("bind 127.0.0.1\nport %d\n%s\n", b.port, settings))
		b.command = append([]string{testdb.Need(t, "redis-server"), file}, flags...)
		t.Cleanup(b.Kill)
		b.launch(t)
		return b
	}
	await := func(b *Broker, password string, isReady func(*redis.Client) bool) {
		client := redis.NewClient(&redis.Options{Addr: fmt.Sprint("127.0.0.1:", b.port), Password: password})
		defer client.Close()
		for deadline := time.Now().Add(patience); !isReady(client); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("Redis did not become ready")
			}
		}
	}
	common := fmt.Sprintf("save \"\"\nrepl-diskless-sync-delay 0\nrequirepass %[1]s\nmasterauth %[1]s\n", Password)
	primary := start(common)
	replica := start(fmt.Sprint(common, "replicaof 127.0.0.1 ", primary.port))
	await(replica, Password, func(c *redis.Client) bool {
		return c.InfoMap(t.Context(), "replication").Item("Replication", "master_link_status") == "up"
	})
	sentinel := start(fmt.Sprintf(`sentinel monitor baram 127.0.0.1 %d 1
sentinel auth-pass baram %s
sentinel down-after-milliseconds baram 3000
sentinel failover-timeout baram 5000`, primary.port, Password), "--sentinel")
	await(sentinel, "", func(c *redis.Client) bool {
		replicas := redis.NewMapStringStringSliceCmd(t.Context(), "sentinel", "replicas", "baram")
		return c.Process(t.Context(), replicas) == nil && len(replicas.Val()) == 1 && replicas.Val()[0]["master-link-status"] == "ok"
	})
	return Sentinel{URL: fmt.Sprintf("sentinel://%s@127.0.0.1:%d/1", url.UserPassword("", Password), sentinel.port), Primary: primary}
}

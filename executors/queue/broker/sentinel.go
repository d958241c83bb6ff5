package broker

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"

	"github.com/redis/go-redis/v9"
)

// newSentinel asks a sentinel for the primary at each dial. A failover ends the open connections, or fails their next write.
// As in Celery, the URL's password and database are those of the primary.
func newSentinel(a address) (Dialer, error) {
	query := a.url.Query()
	name := take(query, "master_name")
	username, password := take(query, "sentinel_username"), take(query, "sentinel_password")
	a.url.RawQuery = query.Encode()
	primary, err := redisOptions(a)
	if err != nil {
		return nil, err
	}
	watcher := *primary
	watcher.Addr = net.JoinHostPort(a.url.Hostname(), cmp.Or(a.url.Port(), "26379"))
	watcher.Username, watcher.Password, watcher.DB = username, password, 0
	return func(ctx context.Context) (Conn, error) {
		host, port, err := findPrimary(ctx, watcher, name)
		if err != nil {
			return nil, fmt.Errorf("ask the sentinel at %s: %w", watcher.Addr, redisError(err))
		}
		options := *primary
		options.Addr = net.JoinHostPort(host, port)
		if options.TLSConfig != nil {
			options.TLSConfig = options.TLSConfig.Clone()
			options.TLSConfig.ServerName = host
		}
		return dialRedis(ctx, options)
	}, nil
}

// findPrimary needs no name if the sentinel watches only one. Airflow keeps the name in a setting apart from the URL.
func findPrimary(ctx context.Context, watcher redis.Options, name string) (host, port string, err error) {
	client := redis.NewSentinelClient(&watcher)
	defer client.Close()
	masters := redis.NewMapStringStringSliceCmd(ctx, "sentinel", "masters")
	if err := client.Process(ctx, masters); err != nil {
		return "", "", err
	}
	var names []string
	for _, master := range masters.Val() {
		names = append(names, master["name"])
	}
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	if !slices.Contains(names, name) {
		return "", "", denied(fmt.Errorf("it watches %q, and the URL's option master_name must be one of them", names))
	}
	// Unlike the list, this names the new primary as soon as it has been promoted.
	found, err := client.GetMasterAddrByName(ctx, name).Result()
	if err != nil {
		return "", "", err
	}
	if len(found) != 2 {
		return "", "", fmt.Errorf("it gives %q as the primary's host and port", found)
	}
	return found[0], found[1], nil
}

package broker

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// longestBlock is how long a connection that was cut without a word can go unnoticed, beyond the timeout.
const longestBlock = 5 * time.Second

// takeFirst removes and returns the oldest message of the first stream that has one. A consumer group would hand over one
// from each stream, which may be more than the worker can start.
var takeFirst = redis.NewScript(`
for _, stream in ipairs(KEYS) do
	local entry = redis.call('XRANGE', stream, '-', '+', 'COUNT', 1)[1]
	if entry then
		redis.call('XDEL', stream, entry[1])
		return entry[2][2]
	end
end
return false`)

// redisConn keeps a stream for each queue, which holds only what nobody has taken.
type redisConn struct {
	client *redis.Client
	turns  turns
}

func init() { logging.Disable() } // Every error is returned too, and logged once by whoever gets it.

func newRedis(a address) (Dialer, error) {
	options, err := redisOptions(a)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (Conn, error) { return dialRedis(ctx, *options) }, nil
}

func redisOptions(a address) (*redis.Options, error) {
	options, err := redis.ParseURL(a.as("redis"))
	if err != nil {
		return nil, err
	}
	if a.secure != nil {
		skipVerify := options.TLSConfig.InsecureSkipVerify // The library's own option, skip_verify.
		options.TLSConfig = a.secure.Clone()
		options.TLSConfig.InsecureSkipVerify = a.secure.InsecureSkipVerify || skipVerify
	}
	// The library would repeat a command whose answer is lost, and so send or take twice.
	options.MaxRetries, options.DialerRetries = -1, 1
	options.ReadTimeout, options.WriteTimeout = timeout, timeout
	return options, nil
}

func dialRedis(ctx context.Context, options redis.Options) (Conn, error) {
	conn := &redisConn{client: redis.NewClient(&options)}
	err := conn.client.Ping(ctx).Err()
	if err != nil {
		conn.Close()
		return nil, redisError(err)
	}
	return conn, nil
}

func redisError(err error) error {
	if redis.IsAuthError(err) || redis.IsPermissionError(err) {
		return denied(err)
	}
	return err
}

func (c *redisConn) Send(ctx context.Context, queue string, refs []protocol.Ref) error {
	_, err := c.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, ref := range refs {
			pipe.XAdd(ctx, &redis.XAddArgs{Stream: nameOf(queue), Values: []string{"launch", encode(ref)}})
		}
		return nil
	})
	return err
}

// Take returns one message at a time, which costs little here, and spreads a burst over the workers.
func (c *redisConn) Take(ctx context.Context, queues []string, _ int) ([]protocol.Ref, error) {
	for streams := c.turns.next(queues); ; {
		message, err := takeFirst.Run(ctx, c.client, streams).Text()
		if err == nil {
			return []protocol.Ref{decode(message)}, nil
		} else if !errors.Is(err, redis.Nil) {
			return nil, err
		}
		// Reading from the start returns as soon as any stream holds anything.
		starts := slices.Repeat([]string{"0"}, len(streams))
		err = c.client.XRead(ctx, &redis.XReadArgs{Streams: slices.Concat(streams, starts), Count: 1, Block: longestBlock}).Err()
		if err != nil && !errors.Is(err, redis.Nil) {
			return nil, err
		}
	}
}

func (c *redisConn) Depth(ctx context.Context, queue string) (int, error) {
	depth, err := c.client.XLen(ctx, nameOf(queue)).Result()
	return int(depth), redisError(err)
}

func (c *redisConn) Purge(ctx context.Context, queue string) error {
	return c.client.XTrimMaxLen(ctx, nameOf(queue), 0).Err()
}

func (c *redisConn) Close() { _ = c.client.Close() }

// Package broker carries the names of launches from the server to workers, over Redis or RabbitMQ. It promises little: a
// message may be lost or come twice, because the database decides who runs what.
package broker

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/connect/certs"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// timeout bounds a call that should be answered at once.
const timeout = 10 * time.Second

// ErrDenied is a broker's refusal of the credentials or of a queue, or a certificate that cannot be trusted.
var ErrDenied = errors.New("check the broker's URL, password and certificate, and the user's rights")

// Conn is a connection for one goroutine. After any error it must be closed. Close may be called at any time, also twice,
// and ends a call that is under way.
type Conn interface {
	// Send returns once the broker has the messages. A queue keeps their order.
	Send(ctx context.Context, queue string, refs []protocol.Ref) error
	// Take removes between one and most messages from the queues, which get their turns, and waits if need be. It holds no
	// others back from other workers. A message that is not Baram's comes as the zero Ref.
	Take(ctx context.Context, queues []string, most int) ([]protocol.Ref, error)
	// Depth counts the messages that nobody has taken.
	Depth(ctx context.Context, queue string) (int, error)
	Purge(ctx context.Context, queue string) error
	Close()
}

// Dialer opens a connection.
type Dialer func(ctx context.Context) (Conn, error)

// New reads a broker's URL, or a list of them that are tried in turn. The files come before those that a URL names.
func New(urls string, files *certs.Files) (Dialer, error) {
	addresses, err := parseAddresses(urls, *cmp.Or(files, &certs.Files{}))
	if err != nil {
		return nil, fmt.Errorf("the broker's URL: %w", err)
	}
	openers := map[string]func(address) (Dialer, error){rabbitMQ: newRabbitMQ, redisDB: newRedis, sentinel: newSentinel}
	dialers := make([]Dialer, len(addresses))
	for n, a := range addresses {
		dialers[n], err = openers[a.kind](a)
		if err != nil {
			return nil, fmt.Errorf("the broker's URL: %w", err)
		}
	}
	return func(ctx context.Context) (Conn, error) { return dialFirst(ctx, dialers) }, nil
}

// dialFirst returns the first connection that can be made, or else every error.
func dialFirst(ctx context.Context, dialers []Dialer) (Conn, error) {
	var failures error
	for _, dial := range dialers {
		conn, err := dial(ctx)
		if err == nil {
			return conn, nil
		}
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
			err = denied(err)
		}
		failures = errors.Join(failures, err)
	}
	return nil, failures
}

// Use opens a connection for the length of a function, and closes it early if ctx ends.
func (dial Dialer) Use(ctx context.Context, use func(Conn) error) error {
	conn, err := dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, conn.Close)()
	return use(conn)
}

func denied(err error) error { return fmt.Errorf("%w; %w", err, ErrDenied) }

// nameOf keeps Baram's queues apart from others on the broker, such as Celery's during a migration.
func nameOf(queue string) string {
	if len(queue) > 200 { // A name in AMQP has at most 255 bytes.
		return fmt.Sprintf("baram.%x", sha256.Sum256([]byte(queue)))
	}
	return "baram." + queue
}

func encode(ref protocol.Ref) string { return ref.AttemptID + ":" + strconv.Itoa(ref.Round) }

func decode(message string) protocol.Ref {
	id, number, _ := strings.Cut(message, ":")
	if round, err := strconv.Atoi(number); err == nil && id != "" {
		return protocol.Ref{AttemptID: id, Round: round}
	}
	return protocol.Ref{}
}

// turns gives queues their turns, so that a long one does not starve the rest.
type turns int

// next returns the broker's names of the queues, beginning with another each time.
func (t *turns) next(queues []string) []string {
	*t++
	names := make([]string, len(queues))
	for i := range names {
		names[i] = nameOf(queues[(i+int(*t))%len(queues)])
	}
	return names
}

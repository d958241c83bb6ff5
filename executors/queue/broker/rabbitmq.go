package broker

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// rabbitConn keeps a quorum queue for each queue.
type rabbitConn struct {
	conn     *amqp.Connection
	channel  *amqp.Channel
	declared map[string]bool
	turns    turns
}

func newRabbitMQ(a address) (Dialer, error) {
	uri := a.as("amqp")
	if _, err := amqp.ParseURI(uri); err != nil {
		return nil, err
	}
	return func(context.Context) (Conn, error) {
		conn, err := amqp.DialConfig(uri, amqp.Config{TLSClientConfig: a.secure.Clone(), Dial: amqp.DefaultDial(timeout), Locale: "en_US"})
		if err != nil {
			return nil, rabbitError(err)
		}
		c := &rabbitConn{conn: conn, declared: map[string]bool{}}
		c.channel, err = conn.Channel()
		if err == nil {
			err = c.channel.Confirm(false)
		}
		if err != nil {
			c.Close()
			return nil, err
		}
		return c, nil
	}, nil
}

func rabbitError(err error) error {
	if refusal, ok := errors.AsType[*amqp.Error](err); ok && refusal.Code == amqp.AccessRefused {
		return denied(err)
	}
	return err
}

// declare makes a queue unless it exists, and returns its depth. RabbitMQ says 0 for a queue that is slow to answer, which
// at worst has a message sent twice.
func (c *rabbitConn) declare(name string) (int, error) {
	// The limit is RabbitMQ 4's default. Without one, RabbitMQ 3 puts a message that comes back at the tail.
	arguments := amqp.Table{amqp.QueueTypeArg: amqp.QueueTypeQuorum, "x-delivery-limit": 20}
	queue, err := c.channel.QueueDeclare(name, true, false, false, false, arguments)
	c.declared[name] = err == nil
	return queue.Messages, rabbitError(err)
}

func (c *rabbitConn) ensure(name string) (err error) {
	if !c.declared[name] {
		_, err = c.declare(name)
	}
	return err
}

func (c *rabbitConn) Send(ctx context.Context, queue string, refs []protocol.Ref) error {
	if err := c.ensure(nameOf(queue)); err != nil {
		return err
	}
	// A broker that is short of memory or disk neither reads nor refuses.
	defer time.AfterFunc(timeout, c.Close).Stop()
	confirmations := make([]*amqp.DeferredConfirmation, len(refs))
	for i, ref := range refs {
		var err error
		message := amqp.Publishing{DeliveryMode: amqp.Persistent, Body: []byte(encode(ref))}
		confirmations[i], err = c.channel.PublishWithDeferredConfirmWithContext(ctx, "", nameOf(queue), false, false, message)
		if err != nil {
			return err
		}
	}
	for _, confirmation := range confirmations {
		if !confirmation.Wait() {
			return errors.New("RabbitMQ did not confirm a message; see whether it has raised an alarm")
		}
	}
	return nil
}

// Take has no lasting consumer, which would be sent messages from each of its queues, and hold them while the worker is
// full. Every request to a quorum queue waits for the disk, so it takes as many at once as it may.
func (c *rabbitConn) Take(_ context.Context, queues []string, most int) ([]protocol.Ref, error) {
	names := c.turns.next(queues)
	for _, name := range names {
		if err := c.ensure(name); err != nil {
			return nil, err
		}
		if most > len(names) {
			continue
		}
		// Consumers would get more than there is room for, and RabbitMQ drops a message that comes back 20 times.
		if message, found, err := c.channel.Get(name, true); err != nil {
			return nil, err
		} else if found {
			return []protocol.Ref{decode(string(message.Body))}, nil
		}
	}
	return c.await(names, most)
}

// await consumes on a channel of its own until something comes. Closing that puts any surplus back near the head of its queue.
func (c *rabbitConn) await(names []string, most int) (refs []protocol.Ref, err error) {
	channel, err := c.conn.Channel()
	if err != nil {
		return nil, err
	}
	defer channel.Close()
	share := min(max(1, most/len(names)), math.MaxUint16)
	if err := channel.Qos(share, 0, false); err != nil {
		return nil, err
	}
	arrived, stirred := make(chan amqp.Delivery, share*len(names)), make(chan struct{})
	stir := sync.OnceFunc(func() { close(stirred) })
	var consumers sync.WaitGroup
	for _, name := range names {
		deliveries, err := channel.Consume(name, name, false, false, false, false, nil)
		if err != nil {
			return nil, err
		}
		consumers.Go(func() { // It ends with the channel at the latest.
			defer stir()
			for message := range deliveries {
				arrived <- message
				stir()
			}
		})
	}
	<-stirred
	for _, name := range names { // Before this, an acknowledgement would bring the next message.
		if err := channel.Cancel(name, false); err != nil {
			return nil, err
		}
	}
	consumers.Wait()
	for range min(most, len(arrived)) {
		message := <-arrived
		if err := message.Ack(false); err != nil {
			return nil, err
		}
		refs = append(refs, decode(string(message.Body)))
	}
	if len(refs) == 0 {
		return nil, errors.New("RabbitMQ ended a subscription, as it does when a queue is deleted")
	}
	return refs, nil
}

func (c *rabbitConn) Depth(_ context.Context, queue string) (int, error) {
	return c.declare(nameOf(queue))
}

func (c *rabbitConn) Purge(_ context.Context, queue string) error {
	_, err := c.declare(nameOf(queue))
	if err == nil {
		_, err = c.channel.QueuePurge(nameOf(queue), false)
	}
	return err
}

func (c *rabbitConn) Close() { _ = c.conn.CloseDeadline(time.Now().Add(time.Second)) }

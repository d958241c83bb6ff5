package broker

import (
	"context"
	"crypto/tls"
	"errors"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/baram-dev/baram/internal/protocol"
)

// rabbitConn keeps a quorum queue for each queue.
type rabbitConn struct {
	conn     *amqp.Connection
	channel  *amqp.Channel
	declared map[string]bool
	turns    turns
}

func newRabbitMQ(address string, secure *tls.Config) (Dialer, error) {
	if _, err := amqp.ParseURI(address); err != nil {
		return nil, err
	}
	return func(context.Context) (Conn, error) {
		conn, err := amqp.DialConfig(address, amqp.Config{TLSClientConfig: secure.Clone(), Dial: amqp.DefaultDial(timeout), Locale: "en_US"})
		if errors.Is(err, amqp.ErrCredentials) || errors.Is(err, amqp.ErrVhost) {
			return nil, denied(err)
		} else if err != nil {
			return nil, err
		}
		c := &rabbitConn{conn: conn, declared: map[string]bool{}}
		if c.channel, err = conn.Channel(); err == nil {
			err = c.channel.Confirm(false)
		}
		if err != nil {
			c.Close()
			return nil, err
		}
		return c, nil
	}, nil
}

// declare makes a queue unless it exists, and returns its depth.
func (c *rabbitConn) declare(name string) (int, error) {
	queue, err := c.channel.QueueDeclare(name, true, false, false, false, amqp.Table{amqp.QueueTypeArg: amqp.QueueTypeQuorum})
	c.declared[name] = err == nil
	return queue.Messages, err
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
		if confirmations[i], err = c.channel.PublishWithDeferredConfirmWithContext(ctx, "", nameOf(queue), false, false, message); err != nil {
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

// Take asks for single messages. A lasting consumer would be sent some from each of its queues, and hold them while the
// worker is full.
func (c *rabbitConn) Take(_ context.Context, queues []string) (protocol.Ref, error) {
	names := c.turns.next(queues)
	for _, name := range names {
		if err := c.ensure(name); err != nil {
			return protocol.Ref{}, err
		}
		if message, found, err := c.channel.Get(name, true); found || err != nil {
			return decode(string(message.Body)), err
		}
	}
	return c.await(names)
}

// await consumes on a channel of its own until the first message. Closing that gives back any other that came with it.
func (c *rabbitConn) await(names []string) (protocol.Ref, error) {
	channel, err := c.conn.Channel()
	if err != nil {
		return protocol.Ref{}, err
	}
	defer channel.Close()
	if err := channel.Qos(1, 0, false); err != nil {
		return protocol.Ref{}, err
	}
	first := make(chan amqp.Delivery, len(names))
	for _, name := range names {
		deliveries, err := channel.Consume(name, "", false, false, false, false, nil)
		if err != nil {
			return protocol.Ref{}, err
		}
		go func() { first <- <-deliveries }() // It ends with the channel.
	}
	message := <-first
	if message.Acknowledger == nil {
		return protocol.Ref{}, errors.New("RabbitMQ closed the connection, or deleted a queue")
	}
	// In the other order, the acknowledgement would bring the next message.
	return decode(string(message.Body)), errors.Join(channel.Cancel(message.ConsumerTag, true), message.Ack(false))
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

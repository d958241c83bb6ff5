// Package tasksdk is the supervisor's end of the conversation with Airflow 3's task SDK. The SDK sends requests over a
// socket, each a length of four bytes and then msgpack, and waits for the reply to each. This package translates them
// into calls of a protocol.Backend, and the SDK's log records into lines. It starts no process.
package tasksdk

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"syscall"

	"github.com/tinylib/msgp/msgp"

	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// Handler answers one type of message. An error is raised in the task as an AirflowRuntimeError.
type Handler func(ctx context.Context, message json.RawMessage) (Reply, error)

// Handlers holds them by the message's type.
type Handlers map[string]Handler

// And adds more handlers to h, and returns it.
func (h Handlers) And(more Handlers) Handlers {
	maps.Copy(h, more)
	return h
}

// Handle makes a Handler of a function that takes the decoded message.
func Handle[M any](answer func(context.Context, M) (Reply, error)) Handler {
	return func(ctx context.Context, body json.RawMessage) (Reply, error) {
		var message M
		err := json.Unmarshal(body, &message)
		if err != nil {
			return nil, err
		}
		return answer(ctx, message)
	}
}

// ResendLog is how a process that the task has started, such as a virtualenv's, asks for a pipe to log to.
const ResendLog = "ResendLoggingFD"

// Serve answers requests, one at a time, until the socket ends. limit bounds a request, in bytes. log gets the lines of
// the further processes that ask for a log. Serve fails only for a request that it cannot read.
func (h Handlers) Serve(ctx context.Context, socket *net.UnixConn, limit int, log io.Writer) error {
	requests := bufio.NewReader(socket)
	for {
		id, body, err := readRequest(requests, limit)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		kind, message, err := decode(body)
		var reply Reply
		switch {
		case err == nil && kind == ResendLog:
			drain, err := sendLogPipe(socket, id, log)
			if err != nil {
				return err
			}
			defer drain()
			continue
		case err == nil:
			reply, err = h.Answer(ctx, kind, message)
		}
		send(socket, id, reply, err)
	}
}

// OtherMessages is the key of a handler for the messages that have none of their own.
const OtherMessages = "*"

// Answer answers one message.
func (h Handlers) Answer(ctx context.Context, kind string, message json.RawMessage) (Reply, error) {
	for _, key := range []string{kind, OtherMessages} {
		if handler := h[key]; handler != nil {
			return handler(ctx, message)
		}
	}
	return nil, fmt.Errorf("%w: Baram does not answer the task SDK's message %s here", protocol.ErrRefused, kind)
}

// readRequest returns io.EOF however the socket has ended, also in the middle of a request.
func readRequest(requests io.Reader, limit int) (id int64, body []byte, err error) {
	var length uint32
	if binary.Read(requests, binary.BigEndian, &length) != nil {
		return 0, nil, io.EOF
	}
	if int64(length) > int64(limit) {
		return 0, nil, fmt.Errorf("a value of more than %d MiB is over every limit: store it elsewhere, and pass on where it is", limit>>20)
	}
	body = make([]byte, length)
	_, err = io.ReadFull(requests, body)
	if err != nil {
		return 0, nil, io.EOF
	}
	_, body, err = msgp.ReadArrayHeaderBytes(body)
	if err == nil {
		id, body, err = msgp.ReadInt64Bytes(body)
	}
	if err != nil {
		return 0, nil, fmt.Errorf("the task has written to its standard input, which carries Airflow's messages: %w", err)
	}
	return id, body, nil
}

func decode(body []byte) (kind string, message json.RawMessage, err error) {
	message, _, err = appendJSON(make([]byte, 0, len(body)+len(body)/4), body, 0)
	if err != nil {
		return "", nil, fmt.Errorf("%w: %w", protocol.ErrRefused, err)
	}
	for key, value := range rawjson.Members(message) {
		if key == "type" {
			err = json.Unmarshal(value, &kind)
		}
	}
	return kind, message, err
}

// sendLogPipe returns the function that copies what the pipe still holds, and lets go of it.
func sendLogPipe(socket *net.UnixConn, id int64, log io.Writer) (drain func(), err error) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	var reply bytes.Buffer
	send(&reply, id, Reply{"type": "SentFDs", "fds": []int{}}, nil)
	_, _, _ = socket.WriteMsgUnix(reply.Bytes(), syscall.UnixRights(int(theirs.Fd())), nil)
	records := &Log{Lines: log, Unmarked: true}
	stream := process.NewStream(ours, records)
	return func() {
		stream.Drain()
		records.Flush()
	}, nil
}

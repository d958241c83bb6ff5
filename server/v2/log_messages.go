package v2

import (
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// logMessage is the contract's LogMessage, with the further properties that Baram sends.
type logMessage struct {
	Timestamp *api.Time `json:"timestamp,omitempty"`
	Event     string    `json:"event"`
	Level     string    `json:"level,omitempty"`
	Filename  string    `json:"filename,omitempty"`
	Lineno    int       `json:"lineno,omitempty"`
}

// recordStart matches how the runner and Python's logging begin a line: a time, perhaps a file and a line in it, and a level.
var recordStart = regexp.MustCompile(`^\[([\dT:.+-]{28})\] (?:\{([^{}]{1,255}):(\d{1,9})\} )?([A-Z]{1,16}) - `)

// messageOf takes a line of a log apart. What a task merely printed has only its text.
func messageOf(line string) logMessage {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	parts := recordStart.FindStringSubmatch(line)
	if parts == nil {
		return logMessage{Event: line}
	}
	at, err := time.Parse("2006-01-02T15:04:05.000-0700", parts[1])
	if err != nil {
		return logMessage{Event: line}
	}
	number, _ := strconv.Atoi(parts[3]) // It is 0 where the line names no file.
	return logMessage{
		Event: line[len(parts[0]):], Timestamp: new(api.At(at)), Level: strings.ToLower(parts[4]),
		Filename: parts[2], Lineno: number,
	}
}

func writeMessage(w io.Writer, line []byte) error {
	encoded, err := rawjson.Marshal(messageOf(string(line)))
	if err == nil {
		_, err = w.Write(encoded)
	}
	return err
}

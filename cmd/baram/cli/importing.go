package cli

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	baram "github.com/baram-dev/baram/clients/go"
)

// errKept says that an entry was passed over, which is no failure.
var errKept = errors.New("it exists already")

// readEntries reads all of the command's FILE, so that a fault anywhere in it stops the import before it begins.
func readEntries[Entry any](c *call, parse func([]byte) ([]Entry, error)) ([]Entry, error) {
	text, err := c.readText(c.args[0])
	if err != nil {
		return nil, err
	}
	entries, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w\nNothing was imported", c.args[0], err)
	}
	return entries, nil
}

// importEach goes on past an entry that the server refuses, and fails at the end.
func importEach[Entry any](c *call, noun string, entries []Entry, put func(Entry) (name string, err error)) error {
	var imported, refused int
	defer func() { c.print("Imported %d of %s", imported, count(len(entries), noun)) }()
	for _, entry := range entries {
		name, err := put(entry)
		switch {
		case err == nil:
			imported++
		case errors.Is(err, errKept):
			c.say("Skipped %s: %v", name, err)
		case slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge}, baram.StatusOf(err)):
			c.say("Refused %s: %v", name, err)
			refused++
		default:
			return err
		}
	}
	if refused > 0 {
		return fmt.Errorf("the server refused %s", count(refused, noun))
	}
	return nil
}

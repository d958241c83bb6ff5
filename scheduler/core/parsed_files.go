package core

import (
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// FileChanges is what an Upload does to the record of the Python files that are parsed again.
type FileChanges struct {
	record.PutParsedFiles
	// IfUnchanged, if set, is how one of the files stood when the upload was worked out.
	IfUnchanged *FileStanding `json:"IfUnchanged"`
}

// FileStanding is all that an upload can change about a file. One that had no record has only its ID.
type FileStanding struct {
	ID        string `json:"ID"`
	Revision  string `json:"Revision"`
	IsCurrent bool   `json:"IsCurrent"`
}

// check refuses changes that have lost a race. Nil changes are none.
func (changes *FileChanges) check(c *Core) error {
	if changes == nil || changes.IfUnchanged == nil {
		return nil
	}
	expected := changes.IfUnchanged
	file, err := c.history.ParsedFile(expected.ID)
	if err != nil {
		return err
	}
	if found := valueOf(file); found.Revision != expected.Revision || found.IsCurrent != expected.IsCurrent {
		return refusal.New(refusal.ErrPrecondition, "the DAG's file has just been changed by another upload; try again")
	}
	return nil
}

func (changes *FileChanges) store(c *Core) {
	if changes != nil {
		c.edit(changes.PutParsedFiles)
		c.plan.FilesParsed = true
	}
}

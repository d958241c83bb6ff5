package record

import (
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// Approval is what a try has asked of a person, with the answer once there is one. A try's latest is open for as long as its
// instance has a wait of the kind WaitForPerson, and AttemptID as its attempt.
type Approval struct {
	AttemptID string `gorm:"primaryKey"`
	// Round is the one that asked. It tells a try's later question from an earlier one.
	Round int `gorm:"primaryKey;autoIncrement:false"`
	// Superseded is true once the try has asked again. The answer is kept, since tasks may hold copies that are to be escaped.
	Superseded bool

	RunPK     int64
	TaskID    string
	MapIndex  int
	TryNumber int

	// These are as in protocol.Question.
	Subject   string
	Body      string
	Options   []string `gorm:"serializer:json"`
	Defaults  []string `gorm:"serializer:json"`
	Multiple  bool
	Params    string
	Assignees []protocol.Person `gorm:"serializer:json"`
	AskedAt   time.Time
	// DueAt is when the time to answer runs out, or nil.
	DueAt *time.Time

	// AnsweredAt is nil until there is an answer. A default answer has no user.
	AnsweredAt     *time.Time
	AnsweredByID   string
	AnsweredByName string
	Chosen         []string `gorm:"serializer:json"`
	ParamsInput    string   // a JSON object
}

type (
	// PutApproval stores a question, which supersedes any earlier one of its try.
	PutApproval struct{ Approval Approval }
	// PutAnswer stores the answer to a try's latest question.
	PutAnswer struct {
		AttemptID string
		Answer    protocol.Answer
	}
)

func (PutApproval) isEdit() {}
func (PutAnswer) isEdit()   {}

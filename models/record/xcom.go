package record

import (
	"bytes"
	"encoding/json"
	"time"
	"unicode/utf8"

	"github.com/baram-dev/baram/internal/refusal"
)

// maxXComKey is the most characters in an XCom's key, as in Airflow.
const maxXComKey = 512

// XCom is a value that a task instance has left for others.
type XCom struct {
	RunPK    int64  `gorm:"primaryKey;autoIncrement:false"`
	TaskID   string `gorm:"primaryKey"`
	MapIndex int    `gorm:"primaryKey;autoIncrement:false"`
	Key      string `gorm:"primaryKey;column:xcom_key"`
	// Length is the number of items in a list or object, and -1 for any other value. Mapping reads it, not the value.
	Length    int
	WrittenAt time.Time // set as the row is stored
	Value     string    // JSON, as it was sent
}

// TableName tells GORM the table.
func (XCom) TableName() string { return "xcoms" }

// NewXCom checks a key and value and makes a row of them. The caller says whose it is.
func NewXCom(key string, value json.RawMessage) (XCom, error) {
	if key == "" || utf8.RuneCountInString(key) > maxXComKey || Text(key) != key {
		return XCom{}, refusal.New(refusal.ErrInvalid, "an XCom's key must be text of 1 to %d characters", maxXComKey)
	}
	value = bytes.TrimSpace(value)
	if !json.Valid(value) {
		return XCom{}, refusal.New(refusal.ErrInvalid, "the value of XCom %q is not JSON", key)
	}
	length := -1
	var items []json.RawMessage
	var fields map[string]json.RawMessage
	if value[0] == '[' && json.Unmarshal(value, &items) == nil {
		length = len(items)
	} else if value[0] == '{' && json.Unmarshal(value, &fields) == nil {
		length = len(fields)
	}
	return XCom{Key: key, Length: length, Value: Text(string(value))}, nil
}

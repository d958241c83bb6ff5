package resources

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server"
)

// XCom reads an XCom once there is memory for it. With stringify, its value is a JSON string of how Python prints it.
func (s *Service) XCom(ctx context.Context, ti record.TaskInstance, key string, stringify bool) (record.XCom, error) {
	size, err := models.XComEntrySize(s.store.Read(ctx), ti, key)
	if err == nil {
		err = server.Reserve(ctx, size)
	}
	if err != nil {
		return record.XCom{}, err
	}
	xcom, err := models.FindXComEntry(s.store.Read(ctx), ti, key)
	if err != nil || !stringify {
		return xcom, err
	}
	return stringified(xcom)
}

func stringified(xcom record.XCom) (record.XCom, error) {
	if xcom.Value[0] == '"' || xcom.Value == "null" { // Null stays null, as in Airflow.
		return xcom, nil
	}
	text, err := PythonStr.Print([]byte(xcom.Value))
	if err != nil {
		return xcom, server.Refuse(http.StatusBadRequest,
			"the value is too large or too deep to print as Python would; ask with stringify=false")
	}
	quoted, err := json.Marshal(text)
	xcom.Value = string(quoted)
	return xcom, err
}

// CreateXCom gives a task instance an XCom that it does not have.
func (s *Service) CreateXCom(ctx context.Context, ti record.TaskInstance, key string, value json.RawMessage) (record.XCom, error) {
	// A task may push such a key, as in Airflow: other tasks pull it without a URL, and it is deleted with its run.
	if err := refusal.CheckNewName("an XCom's key", key); err != nil {
		return record.XCom{}, err
	}
	xcom, err := s.newXCom(key, value)
	if err != nil {
		return xcom, err
	}
	return xcom, s.store.Write(ctx, func(tx *gorm.DB) error { return models.CreateXComEntry(tx, ti, xcom) })
}

// UpdateXCom changes the value of an XCom.
func (s *Service) UpdateXCom(ctx context.Context, ti record.TaskInstance, key string, value json.RawMessage) (record.XCom, error) {
	xcom, err := s.newXCom(key, value)
	if err != nil {
		return xcom, err
	}
	return xcom, s.store.Write(ctx, func(tx *gorm.DB) error { return models.UpdateXComEntry(tx, ti, xcom) })
}

// DeleteXCom deletes an XCom.
func (s *Service) DeleteXCom(ctx context.Context, ti record.TaskInstance, key string) error {
	return s.store.Write(ctx, func(tx *gorm.DB) error { return models.DeleteXComEntry(tx, ti, key) })
}

func (s *Service) newXCom(key string, value json.RawMessage) (record.XCom, error) {
	if limit := s.limits.XComBytes; int64(len(value)) > limit {
		return record.XCom{}, server.Refuse(http.StatusRequestEntityTooLarge,
			"the value has %d bytes, and an XCom may have %d; store the data elsewhere and pass its address", len(value), limit)
	}
	xcom, err := record.NewXCom(key, value)
	if err != nil {
		return xcom, err
	}
	xcom.WrittenAt = record.Instant(time.Now())
	return xcom, s.store.CheckSize("the value", len(xcom.Value))
}

package connuri

import (
	"fmt"
	"os"
	"strings"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// FromEnvironment reads this process's AIRFLOW_CONN_<ID>, if that is set.
func FromEnvironment(id string) (conn protocol.Connection, isSet bool, err error) {
	name := "AIRFLOW_CONN_" + strings.ToUpper(id)
	text := os.Getenv(name)
	if text == "" {
		return conn, false, nil
	}
	conn, err = Parse(id, text)
	if err != nil {
		return conn, true, fmt.Errorf("%s: %w", name, err)
	}
	return conn, true, nil
}

package runnertest

import (
	"encoding/json"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/dag"
)

func load(document string) (*dag.DAG, error) {
	var value any
	if err := yaml.Unmarshal([]byte(document), &value); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return dag.Decode(encoded)
}

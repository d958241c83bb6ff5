//go:build airflow3

package triggers_test

import (
	"testing"

	"github.com/baram-dev/baram/testkit/airflowtest"
	"github.com/baram-dev/baram/testkit/testdb"
)

func airflow3(t *testing.T) runtime { return runtime{3, airflowtest.Python(t)} }

func TestAirflow3Triggers(t *testing.T) { testTriggers(t, airflow3(t)) }

func TestAirflow3WaitsWithoutPython(t *testing.T) { testWaitsWithoutPython(t, airflow3(t)) }

func TestAirflow3TriggersThatMisbehave(t *testing.T) { testTriggersThatMisbehave(t, airflow3(t)) }

func TestAirflow3SensorsInPokeModeOutliveACleanStop(t *testing.T) { testPokes(t, airflow3(t)) }

func TestAirflow3DeferredTasksThroughChanges(t *testing.T) { testChanges(t, airflow3(t)) }

func TestAirflow3TriggersErrorsAreShownAndMasked(t *testing.T) { testErrors(t, airflow3(t)) }

func TestAirflow3WaitsOfAWorker(t *testing.T) { testWaitsOfAWorker(t, airflow3(t)) }

func TestAirflow3TriggerOutlivesItsProcessAndItsServer(t *testing.T) {
	t.Parallel()
	outliveAll(t, airflow3(t), testdb.Database{})
}

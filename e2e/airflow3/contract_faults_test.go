//go:build airflow3

package airflow3_test

import (
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
)

// Airflow's document wants each item of a clear's dry run to be either a task instance or a new task, and not both. Every task
// instance has all the properties of a new task, so Airflow's own answers break that. Here an item may be both.
func init() {
	asShipped := airflowsContract
	airflowsContract = sync.OnceValues(func() (*openapi3.T, error) {
		spec, err := asShipped()
		if err != nil {
			return nil, err
		}
		item := spec.Components.Schemas["ClearTaskInstanceCollectionResponse"].Value.Properties["task_instances"].Value.Items.Value
		item.AnyOf, item.OneOf = item.OneOf, nil
		return spec, nil
	})
	routersOf["Airflow"] = routerOf(airflowsContract)
}

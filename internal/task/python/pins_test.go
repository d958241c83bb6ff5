package python

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhichAirflowAListPins(t *testing.T) {
	t.Parallel()
	for list, want := range map[string]string{
		"apache-airflow==2.10.5":                              "2, cannot host",
		"Apache_Airflow[postgres, celery] == 2.9.*":           "2, cannot host",
		"apache-airflow~=2.9":                                 "2, cannot host",
		"apache-airflow>=2.4,<3":                              "2, cannot host",
		"apache-airflow==1.10.15":                             "2, cannot host",
		"apache-airflow==3.0.6":                               "3, cannot host",
		"apache-airflow-task-sdk==1.0.6":                      "3, cannot host",
		"apache-airflow==3.1.0rc1":                            "3",
		"apache-airflow>=3":                                   "3",
		"apache-airflow (>=3.0,!=3.2.0)":                      "3",
		"apache-airflow==3.3.2 --hash=sha256:12==2":           "3",
		"apache-airflow>=3.1; python_version<'3.14'":          "3",
		"apache-airflow-core":                                 "3",
		"apache-airflow-task-sdk":                             "3",
		"apache-airflow-task-sdk~=1.1":                        "3",
		"apache-airflow>=2.4\napache-airflow-task-sdk>=1":     "3",
		"apache-airflow":                                      "0",
		"apache-airflow>=2.4":                                 "0",
		"apache-airflow @ https://example.com/airflow-3.whl":  "0",
		"apache-airflow-providers-postgres==6.0.0":            "0",
		"apache-airflow-client==3.1.0":                        "0",
		"# apache-airflow==3.1.0\npandas # apache-airflow<3":  "0",
		"apache-airflow<3; os_name=='nt'\napache-airflow>3.1": "0",
	} {
		wanted := requirements{lists: []string{"a"}, files: map[string][]byte{"a": []byte(strings.Join(logicalLines(list), "\n"))}}
		pin := wanted.airflowPin()
		got := fmt.Sprint(pin.major)
		if pin.excludesHosting {
			got += ", cannot host"
		}
		if got != want {
			t.Errorf("%q gives %s, not %s", list, got, want)
		}
	}
}

package python_test

import (
	"fmt"
	"testing"

	"github.com/baram-dev/baram/internal/dag/bundle"
	"github.com/baram-dev/baram/internal/task/python"
)

const sdkFile = "from airflow.sdk import DAG\ndag = DAG('test')\n"

func TestAPinComesBeforeAnImport(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	for _, c := range []struct {
		source, requirements string
		want                 int
	}{
		{sdkFile, "", 3},
		{sdkFile, "apache-airflow==2.10.5", 2},
		{preamble, "apache-airflow-task-sdk", 3},
		{preamble, "apache-airflow-providers-postgres>=6", 0},
		{preamble + "# TODO: move to airflow.sdk", "", 0},
	} {
		files := bundle.Files{"dag.py": []byte(c.source), "requirements.txt": []byte(c.requirements)}
		got, err := b.parser.Declared(t.Context(), files, []string{"dag.py"})
		if err != nil || got != c.want {
			t.Errorf("%+v: got %d and %v", c, got, err)
		}
	}
}

func TestWithoutAirflowOrLeaveToInstallItTheRefusalHasTheCommand(t *testing.T) {
	t.Parallel()
	b := newBench(t, func(o *python.Options) { o.InstallPackages = false })
	// No interpreter has this release, so the test holds whichever it is given.
	b.Uploads[python.AirflowFile] = "apache-airflow==3.99.0\n"
	holds(t, fmt.Sprint(b.compile(sdkFile).Err()), "install_packages is off", " -m pip install apache-airflow==3.99.0")
}

func TestAFileForAirflow2HasNoPartOfTheNextRelease(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.airflow = 2
	b.Uploads["names.py"] = "import os\nfrom airflow.sdk import Variable\n"
	const guarded = "try:\n    from airflow.sdk import DAG, Asset, asset\nexcept ImportError:\n    from airflow import DAG\n" +
		"import datetime\nSTART = datetime.datetime(2024, 1, 1)\n"
	for source, want := range map[string]string{
		sdkFile:               "dag.py:1: airflow.sdk is not supported",
		inDAG("import names"): "names.py:2: airflow.sdk is not supported",
		guarded + "dag = DAG('a', schedule=[Asset.ref(name='orders')], start_date=START)": "Asset.ref is not supported",
		guarded + "@asset(schedule=None)\ndef orders(): pass":                             "@asset is not supported",
	} {
		holds(t, fmt.Sprint(b.compile(source).Err()), want, "push it with --airflow 3")
	}
	b.dag(guarded + "dag = DAG('a', schedule=[Asset('orders')], start_date=START)")
}

func TestACommentChangesNoSchedule(t *testing.T) {
	t.Parallel()
	d := newBench(t).dag(preamble + "# TODO: move to airflow.sdk\ndag = DAG('a', start_date=pendulum.datetime(2024, 1, 1))")
	if d.IsAirflow3() || d.Schedule.Every.IsZero() {
		t.Errorf("got Airflow %d and the schedule %+v", d.Airflow, d.Schedule)
	}
}

package cli

import (
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestResultsAreAloneOnStandardOutput(t *testing.T) {
	sh, _ := beside(t)
	sh.writeDAGs()
	sh.ok("dags push dags")
	sh.fails(1, "dags trigger etl --result extrct").says(`no task "extrct"`).is("")
	sh.ok("dags list-runs etl -o json").is("[]")
	sh.ok("dags trigger etl --result extract --result load --timeout 2m").is(`{ "extract": "300", "load": null }`).says("Waiting for the run")
	sh.ok("dags wait etl --result extract -o yaml").is(`extract: "300"`)
	sh.fails(1, "dags wait etl --result extrct").says(`no task "extrct"`).is("")
	sh.fails(1, "dags trigger etl --result load", `--conf={"code": 3}`).is(`{ "load": null }`).says("failed in extract")
}

func TestDownloadAndPushToAnotherServer(t *testing.T) {
	sh, _ := beside(t)
	production := " --data-dir " + harness.Start(t, harness.Options{}).DataDir
	sh.writeDAGs()
	sh.ok("dags push dags")
	sh.write("dags/lib/text", "changed\n")
	sh.ok("dags push dags")
	sh.ok("dags download etl new.tar.gz").prints("version 2 of etl")
	sh.ok("dags download etl old.tar.gz --version 1").prints("version 1 of etl")
	sh.fails(1, "dags download etl none.tar.gz --version 3").says("no version 3")

	sh.ok("dags push old.tar.gz -o plain" + production).is("etl 1 true false")
	sh.ok("dags trigger --wait etl" + production)
	sh.ok("tasks logs etl extract" + production).prints("from a helper")
	sh.ok("dags push new.tar.gz -o plain" + production).is("etl 2 true false")
}

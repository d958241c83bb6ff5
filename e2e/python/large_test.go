package python_test

import (
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestResultsThatPassOneBatchArriveWholeAndInOrder(t *testing.T) {
	t.Parallel()
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		s := start(t, harness.Options{Database: database})
		upload(t, s, "", file(`
@task
def make(n):
    return "é" * n
@task
def measure(text):
    return len(text)
@task
def total(texts, lengths, ti=None):
    return [[len(text) for text in texts], list(lengths), len(ti.xcom_pull("make", map_indexes=3))]
texts = make.expand(n=[1, 200_000, 200_000, 3_000_000, 2])
total(texts, measure.expand(text=texts.map(lambda text: text + "!")))`))
		holds(t, result(s, "total"), "[[1 200000 200000 3e+06 2] [2 200001 200001 3.000001e+06 3] 3e+06]")
	})
}

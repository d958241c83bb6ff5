package flow

import (
	"fmt"
	"hash/fnv"
	"math"
	"time"
)

// longestBackoff caps a delay that grows, as Airflow's max_task_retry_delay does.
const longestBackoff = 24 * time.Hour

// RetryDelay is how long an instance waits after its latest try has failed. With backoff the delay is multiplied at each
// try since the last clear, and grows by up to as much again, so that tasks which failed together do not retry together.
func (i *Instance) RetryDelay() time.Duration {
	delay := time.Duration(i.Task.RetryDelay)
	if !i.Task.RetryExponentialBackoff.Grows() {
		return delay
	}
	earlierTries := max(i.TryNumber-1-(i.MaxTries-i.Task.Retries), 0)
	hash := fnv.New32a()
	_, _ = fmt.Fprint(hash, i.RunPK, i.TaskID, i.MapIndex, i.TryNumber)
	spread := 1 + float64(hash.Sum32())/(1<<32)
	growth := min(math.Pow(float64(i.Task.RetryExponentialBackoff), float64(earlierTries)), math.MaxInt64)
	seconds := max(delay.Seconds()*growth, 1) * spread
	delay = time.Duration(min(seconds, longestBackoff.Seconds()) * float64(time.Second))
	if limit := time.Duration(i.Task.MaxRetryDelay); limit > 0 {
		return min(delay, limit)
	}
	return delay
}

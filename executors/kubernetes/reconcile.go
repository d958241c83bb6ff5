package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/connect/kube"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// informerLag is how long the informer has to show a pod before the cluster is asked for it.
const informerLag = 5 * time.Second

// reconcile takes the next step for a launch. It never runs twice at once for the same one.
func (e *Executor) reconcile(ctx context.Context, ref protocol.Ref) (err error) {
	e.mu.Lock()
	pod, seen := e.pods[ref]
	var l launch
	known := e.launches[ref]
	if known != nil {
		l = *known
	} else if pod.Gone {
		delete(e.pods, ref)
	}
	e.mu.Unlock()

	offered := l.Phase == executors.Offered
	switch {
	case known == nil && (!seen || pod.Deleted()):
		return nil
	case known == nil:
		return e.remove(ctx, ref, pod)
	case offered && l.created.IsZero() && !pod.Ended():
		// Also when the pod is there: the last leader may have died before it made the secret.
		return e.create(ctx, l.Launch, known)
	case !seen && time.Since(l.created) < informerLag:
		e.queue.AddAfter(ref, informerLag)
		return nil
	case !seen:
		pod, err = e.cfg.Client.Pod(ctx, podName(l.Launch))
		if err != nil {
			return err
		}
	}
	left := e.cfg.StartTimeout - time.Since(l.created)
	switch {
	case pod.Ended():
		return e.fail(ctx, ref, "the task's pod "+pod.Name+" "+ending(pod))
	case offered && left <= 0:
		return e.fail(ctx, ref, fmt.Sprintf("after %s, the task's pod %s still %s", e.cfg.StartTimeout, pod.Name, holdup(pod)))
	case offered:
		e.queue.AddAfter(ref, left)
	}
	return nil
}

// create makes the pod first, so that it can own the secret. The kubelet waits for that.
func (e *Executor) create(ctx context.Context, given executors.Launch, record *launch) error {
	manifest, err := e.manifest(given)
	if err != nil {
		return e.fail(ctx, given.Ref, err.Error())
	}
	token, err := e.cfg.Token(given.Ref)
	if err != nil {
		return err
	}
	pod, err := e.cfg.Client.CreatePod(ctx, podName(given), manifest)
	if err == nil && !pod.Gone {
		err = e.cfg.Client.CreateSecret(ctx, pod, map[string]string{tokenFile: token})
	}
	if kube.Refused(err) {
		return e.fail(ctx, given.Ref, "the cluster refused the task's pod: "+err.Error())
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	record.refusal = err
	if err == nil {
		record.created = time.Now()
		e.queue.Add(given.Ref)
	}
	return err
}

// remove deletes a pod that has no launch. The database has the last word: a leader that was frozen wakes to the pods of
// its successor before it learns that it has one.
func (e *Executor) remove(ctx context.Context, ref protocol.Ref, pod kube.Pod) error {
	live, err := e.cfg.Live(ctx, ref)
	if err != nil {
		return err
	}
	if live {
		e.queue.AddAfter(ref, longestPause)
		return nil
	}
	return e.cfg.Client.DeletePod(ctx, pod.Name)
}

// fail ends a launch whose runner cannot, and closes its log with the reason. It has no effect if the runner has reported.
func (e *Executor) fail(ctx context.Context, ref protocol.Ref, reason string) error {
	line := fmt.Appendf(nil, "[%s] ERROR - The task failed: %s\n", time.Now().UTC().Format("2006-01-02T15:04:05.000-0700"), reason)
	err := e.cfg.Reporter.AppendLog(ctx, ref, math.MaxInt32, line)
	if err == nil {
		err = e.cfg.Reporter.Finish(ctx, ref, protocol.Result{Status: protocol.Failed, Error: reason})
	}
	if errors.Is(err, protocol.ErrOver) {
		return nil
	}
	return err
}

func ending(pod kube.Pod) string {
	if fate := pod.Fate(); fate != "" {
		return fate
	}
	exit := pod.Exit()
	return strings.TrimSuffix(
		fmt.Sprintf("exited with code %d and reported no result: %s", exit.Code, strings.TrimSpace(exit.Message)),
		": ",
	)
}

func holdup(pod kube.Pod) string {
	if pod.Started() {
		return "runs, but has not reached the server at kubernetes_server_url"
	}
	return pod.Holdup()
}

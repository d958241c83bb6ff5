package operators

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/baram-dev/baram/internal/kube"
)

// podPause lies between two tries of a request that the cluster could not serve.
const podPause = time.Second

// podRun follows the pod of a kubernetes_pod task.
type podRun struct {
	l      *Launch
	client *kube.Client
	name   string

	changes chan kube.Pod
	pod     kube.Pod
	logged  time.Time // the time of the latest line that is in the task's log
}

// toEnd makes the pod, copies its output, and returns it once it has ended. selector matches the pods of every try.
func (r *podRun) toEnd(ctx context.Context, selector string, manifest kube.Manifest, patience time.Duration) (kube.Pod, error) {
	starting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := r.create(starting, selector, manifest); err != nil {
		return r.pod, fmt.Errorf("create the pod: %w", err)
	}
	r.l.Logf("Created the pod %s in the namespace %s", r.name, r.client.Namespace)

	var work sync.WaitGroup
	defer work.Wait()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	r.changes = make(chan kube.Pod)
	work.Go(func() {
		r.client.Watch(watching, selector, func(pod kube.Pod) {
			if pod.Name == r.name {
				select {
				case r.changes <- pod:
				case <-watching.Done():
				}
			}
		})
	})
	if !r.await(starting, func() bool { return r.pod.Started() || r.pod.Ended() }) {
		return r.pod, fmt.Errorf("after %s, the pod %s still %s", patience, r.name, r.pod.Holdup())
	}
	// A stream ends with the container, but also with its connection. So the last one starts after the container has ended.
	for warned := false; r.pod.Started() && !r.pod.Gone && ctx.Err() == nil; {
		last := r.pod.Ended()
		if err := r.copyLog(ctx); err != nil && ctx.Err() == nil && !warned {
			warned = true
			r.l.Log.Line("WARNING", "Cannot read the pod's log, so lines may be missing: "+err.Error())
		}
		if last {
			break
		}
		pause, cancel := context.WithTimeout(ctx, 2*podPause)
		r.await(pause, func() bool { return r.pod.Ended() })
		cancel()
	}
	return r.pod, ctx.Err()
}

// await takes the pod's changes until done, and reports false if ctx ends first.
func (r *podRun) await(ctx context.Context, done func() bool) bool {
	for !done() {
		select {
		case r.pod = <-r.changes:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// create tries until the cluster takes the pod, refuses it for good, or ctx ends.
func (r *podRun) create(ctx context.Context, selector string, manifest kube.Manifest) error {
	for last := error(nil); ; {
		err := r.stopEarlierTries(ctx, selector)
		if err == nil {
			r.pod, err = r.client.CreatePod(ctx, r.name, manifest)
		}
		switch {
		case err == nil || kube.Refused(err):
			return err
		case last == nil:
			r.l.Logf("Cannot create the pod yet: %v", err)
			last = err
		case ctx.Err() == nil:
			last = err
		}
		select {
		case <-time.After(podPause):
		case <-ctx.Done():
			return last
		}
	}
}

// stopEarlierTries deletes what a runner that died left running, and returns an error for as long as that runs.
func (r *podRun) stopEarlierTries(ctx context.Context, selector string) error {
	pods, err := r.client.Pods(ctx, selector)
	for _, pod := range pods {
		if pod.Name != r.name && pod.Exit() == nil && pod.Status.Phase != "Failed" {
			if err := r.client.DeletePod(ctx, pod.Name); err != nil {
				return err
			}
			err = fmt.Errorf("the pod %s of an earlier try has yet to stop", pod.Name)
		}
	}
	return err
}

// copyLog adds the lines that the task's log lacks, until the stream ends.
func (r *podRun) copyLog(ctx context.Context) error {
	stream, err := r.client.FollowLog(ctx, r.name, r.logged)
	if err != nil {
		return err
	}
	defer stream.Close()
	return copyLinesAfter(r.l.Log, stream, &r.logged)
}

// copyLinesAfter copies the lines that are later than *latest, without the times that they begin with, and moves it on.
func copyLinesAfter(log io.Writer, stream io.Reader, latest *time.Time) error {
	lines, known := bufio.NewReader(stream), *latest
	for fresh, atStart := false, true; ; {
		piece, err := lines.ReadSlice('\n') // A line of any length passes in pieces.
		text := string(piece)
		if atStart {
			stamp, rest, _ := strings.Cut(text, " ")
			at, _ := time.Parse(time.RFC3339Nano, stamp) // What has no time is the kubelet's own remark.
			if text, fresh = rest, at.After(known); at.After(*latest) {
				*latest = at
			}
		}
		if fresh {
			_, _ = io.WriteString(log, text)
		}
		if atStart = err == nil; errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// remove deletes the pod, also when the task has been stopped.
func (r *podRun) remove(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := r.client.DeletePod(ctx, r.name); err != nil && r.pod.Name != "" {
		r.l.Log.Line("WARNING", fmt.Sprintf("Cannot delete the pod %s: %v", r.name, err))
	}
}

package operators

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/baram-dev/baram/internal/connect/kube"
)

const (
	// podPause lies between two tries of a request that the cluster could not serve.
	podPause = time.Second
	// podPoll is how often the pod is read. The watch is quicker, but can fall silent, and misses a pod that is deleted
	// before the watch has begun.
	podPoll = 5 * time.Second
	// podRemovalTimeout bounds the tries to delete a pod, and then the wait for it beyond its grace period.
	podRemovalTimeout = 30 * time.Second
)

// podRun follows the pod of a kubernetes_pod task.
type podRun struct {
	l      *Launch
	client *kube.Client
	name   string

	changes chan kube.Pod
	pod     kube.Pod
}

// toEnd makes the pod, copies its output, and returns it once it has ended. selector matches the pods of every try.
func (r *podRun) toEnd(ctx context.Context, selector string, manifest kube.Manifest, startTimeout time.Duration) (kube.Pod, error) {
	starting, cancel := context.WithTimeout(ctx, startTimeout)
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
	work.Go(func() { r.client.Watch(watching, selector, func(pod kube.Pod) { r.tell(watching, pod) }) })
	work.Go(func() { r.poll(watching) })
	if !r.await(starting, func() bool { return r.pod.Started() || r.pod.Ended() }) {
		return r.pod, fmt.Errorf("after %s, the pod %s still %s", startTimeout, r.name, r.pod.Holdup())
	}
	if !r.pod.Started() {
		return r.pod, nil
	}

	log := &podLog{l: r.l, client: r.client, pod: r.name}
	work.Go(func() { log.copyAll(ctx, watching) })
	r.await(ctx, func() bool { return r.pod.Ended() })
	stop() // This also tells copyAll to read the log for the last time.
	work.Wait()
	return r.pod, ctx.Err()
}

func (r *podRun) poll(ctx context.Context) {
	for ctx.Err() == nil {
		pause(ctx, podPoll)
		pod, err := r.client.Pod(ctx, r.name)
		if err == nil {
			r.tell(ctx, pod)
		}
	}
}

// tell hands a pod to await, if it is this try's.
func (r *podRun) tell(ctx context.Context, pod kube.Pod) {
	if pod.Name != r.name {
		return
	}
	select {
	case r.changes <- pod:
	case <-ctx.Done():
	}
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
		if pod.Name != r.name && !pod.Stopped() {
			if err := r.client.DeletePod(ctx, pod.Name); err != nil {
				return err
			}
			err = fmt.Errorf("the pod %s of an earlier try has yet to stop", pod.Name)
		}
	}
	return err
}

// remove deletes the pod, also when the task has been stopped. It returns once the pod's work has ended, since a teardown
// may start right after.
func (r *podRun) remove(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	if r.pod.Name == "" { // A request that seemed to fail may have made the pod all the same.
		ctx, cancel := context.WithTimeout(ctx, podPoll)
		defer cancel()
		_ = r.client.DeletePod(ctx, r.name)
		return
	}
	if err := r.delete(ctx); err != nil {
		r.l.Log.Line("WARNING", fmt.Sprintf("Cannot delete the pod %s: %v", r.name, err))
		return
	}
	if !r.awaitStop(ctx) {
		r.l.Log.Line("WARNING", fmt.Sprintf("The pod %s is deleted, but its node has not said that it has stopped.", r.name))
	}
}

// delete tries until the cluster takes the request, or refuses it for good.
func (r *podRun) delete(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, podRemovalTimeout)
	defer cancel()
	for {
		err := r.client.DeletePod(ctx, r.name)
		if err == nil || kube.Refused(err) {
			return err
		}
		pause(ctx, podPause)
		if ctx.Err() != nil {
			return err
		}
	}
}

// awaitStop waits out the grace period of a deleted pod, and reports whether it has stopped.
func (r *podRun) awaitStop(ctx context.Context) bool {
	start := time.Now()
	timeout := podRemovalTimeout
	for pod := r.pod; !pod.Stopped(); {
		if pod.DeletionGracePeriodSeconds != nil {
			timeout = podRemovalTimeout + time.Duration(*pod.DeletionGracePeriodSeconds)*time.Second
		}
		if time.Since(start) > timeout {
			return false
		}
		pause(ctx, podPause)
		latest, err := r.client.Pod(ctx, r.name)
		if err == nil {
			pod = latest
		}
	}
	return true
}

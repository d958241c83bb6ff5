package python

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// stepInterval is the least time between two lines about one install.
const stepInterval = 2 * time.Second

type (
	listenerKey struct{}
	progressKey struct{}
)

// WithProgress returns a context whose calls tell how an install that they wait for is going. Calls for one context must
// not overlap. tell is not called after the call has returned.
func WithProgress(ctx context.Context, tell func(line string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, tell)
}

// Install is an install of packages that is under way.
type Install struct {
	// What is being installed, and Step is what the installer has last begun.
	What, Step string
	Started    time.Time
}

// Installs lists the installs that are under way, the oldest first.
func (r *Runtime) Installs() []Install {
	r.mu.Lock()
	preparations := slices.Collect(maps.Values(r.environments))
	r.mu.Unlock()
	var installs []Install
	for _, p := range preparations {
		p.progress.mu.Lock()
		if p.progress.What != "" {
			installs = append(installs, p.progress.Install)
		}
		p.progress.mu.Unlock()
	}
	slices.SortFunc(installs, func(a, b Install) int { return a.Started.Compare(b.Started) })
	return installs
}

// progress passes the news of one preparation on to those who wait for it.
type progress struct {
	mu sync.Mutex
	Install
	listeners map[*func(string)]bool
	lastTold  time.Time
}

// progressOf returns the progress of the preparation that ctx belongs to.
func progressOf(ctx context.Context) *progress {
	if p, ok := ctx.Value(progressKey{}).(*progress); ok {
		return p
	}
	return &progress{}
}

// listen has the listener of ctx, if any, told until stop is called.
func (p *progress) listen(ctx context.Context) (stop func()) {
	tell, ok := ctx.Value(listenerKey{}).(func(string))
	if !ok {
		return func() {}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.listeners == nil {
		p.listeners = map[*func(string)]bool{}
	}
	p.listeners[&tell] = true
	if p.What != "" {
		tell(p.headline())
	}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.listeners, &tell)
	}
}

func (p *progress) headline() string {
	return fmt.Sprintf("Installing %s. This is done once, and can take some minutes.", p.What)
}

// begin announces an install. The function that it returns announces the end.
func (p *progress) begin(what string) (end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Install = Install{What: what, Started: time.Now()}
	p.tell(p.headline())
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.Install = Install{}
	}
}

func (p *progress) step(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Step = text
	if time.Since(p.lastTold) >= stepInterval {
		p.tell(text)
	}
}

// tell needs the lock.
func (p *progress) tell(line string) {
	p.lastTold = time.Now()
	for listener := range p.listeners {
		(*listener)(line)
	}
}

var (
	// installerStep matches the start of what pip and uv say of their work. It ends before any address, which may hold a secret.
	installerStep = regexp.MustCompile(
		`^((?:Collecting|Downloading) [\w.-]+(?:[ =<>~!\[]|$)|(?:Resolved|Prepared) \d+ packages?|Installing collected packages)`)
	installerChatter = regexp.MustCompile(
		`^(Collecting|Downloading|Downloaded|Using (cached|Python)|Looking in|Requirement already|Ignoring|Processing|Obtaining) `)
)

// installerOutput tells an installer's steps from its complaints, which it keeps for the error.
type installerOutput struct {
	progress   *progress
	complaints tail
	partial    []byte
}

func (o *installerOutput) Write(p []byte) (int, error) {
	o.partial = append(o.partial, p...)
	for {
		line, rest, complete := bytes.Cut(o.partial, []byte("\n"))
		if !complete {
			return len(p), nil
		}
		o.take(string(line))
		o.partial = rest
	}
}

func (o *installerOutput) take(line string) {
	text := strings.TrimSpace(line)
	if step := installerStep.FindString(text); step != "" {
		o.progress.step(strings.TrimRight(step, " =<>~!["))
	} else if !installerChatter.MatchString(text) {
		fmt.Fprintln(&o.complaints, line)
	}
}

func (o *installerOutput) String() string {
	o.take(string(o.partial))
	o.partial = nil
	return o.complaints.String()
}

package uploads

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/baram-dev/baram/internal/dag/bundle"
)

const (
	// A burst of changes, such as a checkout, is read once it has been quiet for settle, or after patience at the latest.
	settle   = 100 * time.Millisecond
	patience = time.Second
	// The folder's path is resolved this often, which is all that a swapped link needs.
	glance = time.Second
	// Network file systems report no changes, so the folder is listed too: as often as takes one part in pollShare of a
	// core, but at least every slowestPoll.
	pollShare   = 1000
	slowestPoll = 30 * time.Second
)

// watcher tells when a folder may have changed.
type watcher struct {
	folder string
	except []string
	log    *slog.Logger
	// notices is nil when the system has none to give, and polling is all there is.
	notices *fsnotify.Watcher
	events  <-chan fsnotify.Event
	faults  <-chan error
	warned  bool

	listing  *bundle.Listing // nil while the folder cannot be listed
	nextPoll time.Time
}

func newWatcher(folder string, except []string, log *slog.Logger) *watcher {
	w := &watcher{folder: folder, except: except, log: log}
	var err error
	w.notices, err = fsnotify.NewWatcher()
	if err != nil {
		w.warn(err)
		return w
	}
	w.events, w.faults = w.notices.Events, w.notices.Errors
	return w
}

func (w *watcher) close() error {
	if w.notices == nil {
		return nil
	}
	return w.notices.Close()
}

func (w *watcher) warn(err error) {
	if !w.warned {
		w.log.Warn("The DAG folder cannot be watched, so changes in a large one may take up to 30 s to show", "error", err)
	}
	w.warned = true
}

// list lists the folder and watches what it found. It reports whether that differs from the listing before.
func (w *watcher) list() (changed bool, err error) {
	began := time.Now()
	listing, err := bundle.List(w.folder, w.except...)
	w.nextPoll = began.Add(min(time.Since(began)*pollShare, slowestPoll))
	if err != nil {
		changed, w.listing = w.listing != nil, nil
		return changed, err
	}
	changed = !listing.Same(w.listing)
	if changed || !slices.Equal(listing.Folders, w.listing.Folders) {
		w.watch(listing.Folders)
	}
	w.listing = listing
	return changed, nil
}

func (w *watcher) watch(folders []string) {
	if w.notices == nil {
		return
	}
	wanted := map[string]bool{}
	for _, folder := range folders {
		wanted[folder] = true
	}
	for _, folder := range w.notices.WatchList() {
		if !wanted[folder] {
			_ = w.notices.Remove(folder) // It fails only when the folder, and so the watch, is gone already.
		}
	}
	for folder := range wanted {
		if err := w.notices.Add(folder); err != nil {
			w.warn(err)
		}
	}
}

// wait returns true when the folder may have changed, and false when retry delivers or ctx ends.
func (w *watcher) wait(ctx context.Context, retry <-chan time.Time) bool {
	ticker := time.NewTicker(glance)
	defer ticker.Stop()
	var quiet, overdue <-chan time.Time
	stir := func() {
		quiet = time.After(settle)
		if overdue == nil {
			overdue = time.After(patience)
		}
	}
	for {
		select {
		case <-ctx.Done():
			return false
		case <-retry:
			return false
		case <-quiet:
			return true
		case <-overdue:
			return true
		case event := <-w.events:
			if !bundle.IsLitter(filepath.Base(event.Name)) || filepath.Base(event.Name) == "..data" { // Kubernetes swaps that link.
				stir()
			}
		case err := <-w.faults:
			w.log.Debug("Notices of changes in the DAG folder were lost", "error", err)
			stir()
		case now := <-ticker.C:
			root, _ := filepath.EvalSymlinks(w.folder) // A missing folder has the root "".
			if swapped := w.listing != nil && root != w.listing.Root; swapped || now.After(w.nextPoll) {
				if changed, _ := w.list(); changed { // The sync lists again, and reports the error.
					return true
				}
			}
		}
	}
}

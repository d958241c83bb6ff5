package uploads

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/baram-dev/baram/internal/dag/bundle"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

const (
	// mostReparses is how many run at once. With two, one slow file holds up no other.
	mostReparses = 2
	// stampsEvery is how often the stamps are read, while there is a file that has looked a variable or connection up. To read
	// them finds a change however, and on whichever replica, it was made.
	stampsEvery = time.Second
	// hurriedInterval is how often Airflow parses every file.
	hurriedInterval = 30 * time.Second
	// A reparse that has met a fault of the server's, not of the file's, is repeated after this long.
	retryFaultAfter = 10 * time.Second
)

// follower decides when the files that read outside state are parsed again. It keeps nothing that the database lacks, but
// for which parses are under way.
type follower struct {
	*Service
	files []models.FollowedFile
	// busyUntil holds, by job, when a job may start again. It is far off for one that runs.
	busyUntil map[string]time.Time
	running   int
	ended     chan outcome
}

// job is the reparse of one uploaded file, or of all the due files of the synced folder.
type job struct {
	key   string
	files []record.ParsedFile
}

type outcome struct {
	job
	err error
}

// FilesChanged tells Follow to read the files' records again. It never blocks.
func (s *Service) FilesChanged() {
	select {
	case s.changes() <- struct{}{}:
	default:
	}
}

func (s *Service) changes() chan struct{} {
	s.filesChangedOnce.Do(func() { s.filesChanged = make(chan struct{}, 1) })
	return s.filesChanged
}

// Follow parses again the files that read outside state, until ctx ends: each when a variable or connection that it looked up
// has changed, and otherwise every ReparseInterval. With no such file it does nothing, and asks the database nothing.
func (s *Service) Follow(ctx context.Context) error {
	var work sync.WaitGroup
	defer work.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	f := follower{Service: s, busyUntil: map[string]time.Time{}, ended: make(chan outcome, mostReparses)}
	for isStale := true; ctx.Err() == nil; {
		if isStale {
			if err := f.load(ctx); err != nil {
				return err
			}
		}
		if err := f.startDue(ctx, &work); err != nil {
			return err
		}
		isStale = f.wait(ctx)
	}
	return nil
}

func (f *follower) load(ctx context.Context) (err error) {
	f.files, err = models.ListFollowedFiles(f.Store.Read(ctx))
	if f.Folder == "" {
		f.files = slices.DeleteFunc(f.files, func(file models.FollowedFile) bool { return file.Bundle == FolderBundle })
	}
	return err
}

func (s *Service) interval() time.Duration { return cmp.Or(s.ReparseInterval, 5*time.Minute) }

func (f *follower) dueAt(file models.FollowedFile) time.Time {
	if file.IsHurried {
		return file.ParsedAt.Add(min(f.interval(), hurriedInterval))
	}
	return file.ParsedAt.Add(f.interval())
}

// isHurried reports whether a file must be parsed as often as Airflow would. There, start_date=now() moves on before the first
// interval of even a short schedule has ended, and so no run ever starts.
func (s *Service) isHurried(compiled *bundle.Result, file string) bool {
	isOfClock := func(read bundle.Read) bool { return read.Kind == bundle.ReadOfClock }
	if !slices.ContainsFunc(compiled.Outside[file].Reads, isOfClock) {
		return false
	}
	now := time.Now()
	return slices.ContainsFunc(compiled.DAGs, func(d bundle.DAG) bool {
		if d.File != file || d.StartDate == nil || d.StartDate.Before(now.Add(-s.interval())) {
			return false
		}
		table, err := d.Timetable()
		if err != nil {
			return false
		}
		first, exists := table.Next(nil, now)
		return exists && first.End.Before(now.Add(s.interval()+hurriedInterval))
	})
}

// wait returns when something may have become due, and reports whether the records may have changed.
func (f *follower) wait(ctx context.Context) (isStale bool) {
	var timer <-chan time.Time
	if len(f.files) > 0 {
		first := slices.MinFunc(f.files, func(a, b models.FollowedFile) int { return f.dueAt(a).Compare(f.dueAt(b)) })
		pause := time.Until(f.dueAt(first))
		hasLookups := slices.ContainsFunc(f.files, func(file models.FollowedFile) bool { return len(file.Lookups) > 0 })
		// A file that is due already waits for its turn, or for a retry.
		if pause <= 0 || len(f.busyUntil) > 0 || hasLookups && pause > stampsEvery {
			pause = stampsEvery
		}
		timer = time.After(pause)
	}
	select {
	case <-ctx.Done():
	case <-timer:
	case <-f.changes():
		return true
	case ended := <-f.ended:
		f.finish(ctx, ended)
		return true
	}
	return false
}

func (f *follower) finish(ctx context.Context, ended outcome) {
	f.running--
	switch {
	case ended.err == nil || ctx.Err() != nil:
		delete(f.busyUntil, ended.key)
	case lostRace(ended.err):
		f.busyUntil[ended.key] = time.Now().Add(stampsEvery)
	default:
		f.log().Error("A DAG file could not be parsed again; trying again", "file", ended.files[0].Path, "error", ended.err)
		f.busyUntil[ended.key] = time.Now().Add(retryFaultAfter)
	}
}

func (f *follower) startDue(ctx context.Context, work *sync.WaitGroup) error {
	now := time.Now()
	for key, until := range f.busyUntil {
		if until.Before(now) {
			delete(f.busyUntil, key)
		}
	}
	if f.running == mostReparses {
		return nil
	}
	due, err := f.due(ctx, now)
	if err != nil {
		return err
	}
	for _, next := range jobsOf(due) {
		if _, isBusy := f.busyUntil[next.key]; isBusy || f.running == mostReparses {
			continue
		}
		f.running++
		f.busyUntil[next.key] = now.AddDate(1, 0, 0)
		work.Go(func() { f.ended <- outcome{next, f.run(ctx, next)} })
	}
	return nil
}

// due lists the files to parse now. Those whose variables have changed come first.
func (f *follower) due(ctx context.Context, now time.Time) ([]record.ParsedFile, error) {
	var secrets []record.Secret
	for _, file := range f.files {
		secrets = append(secrets, secretsOf(file.Lookups)...)
	}
	f.writes.Lock()
	defer f.writes.Unlock()
	stamps, err := models.FindStamps(f.Store.Read(ctx), secrets)
	if err != nil {
		return nil, err
	}
	var changed, overdue []record.ParsedFile
	for _, file := range f.files {
		hasChanged := func(lookup record.Lookup) bool {
			stamp := stamps[lookup.Secret]
			return stamp != lookup.Stamp && !f.writes.excuses(file.Path, lookup.Secret, stamp)
		}
		switch {
		case slices.ContainsFunc(file.Lookups, hasChanged):
			changed = append(changed, file.ParsedFile)
		case !f.dueAt(file).After(now), file.Bundle != FolderBundle && isAbandoned(file.ParsedFile, file.HasDAGs):
			overdue = append(overdue, file.ParsedFile)
		}
	}
	return append(changed, overdue...), nil
}

func jobsOf(files []record.ParsedFile) (jobs []job) {
	folder := -1
	for _, file := range files {
		switch {
		case file.Bundle != FolderBundle:
			jobs = append(jobs, job{key: file.ID, files: []record.ParsedFile{file}})
		case folder < 0:
			folder = len(jobs)
			jobs = append(jobs, job{key: FolderBundle, files: []record.ParsedFile{file}})
		default:
			jobs[folder].files = append(jobs[folder].files, file)
		}
	}
	return jobs
}

func (f *follower) run(ctx context.Context, j job) error {
	if j.key == FolderBundle {
		return f.reparseFolder(ctx, j.files)
	}
	return f.reparseFile(ctx, j.files[0])
}

package app

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"example.com/kernelscope/internal/sys/files"
)

// quietTime lets an editor finish a save that takes several steps.
const quietTime = 20 * time.Millisecond

// watcher reports saved files. It watches their folders, since a save by rename replaces the file itself,
// and for a folder that is missing the nearest one above. A nil watcher watches nothing.
type watcher struct {
	events *fsnotify.Watcher
	lock   sync.Mutex
	wanted []string // absolute paths
}

func newWatcher(changed func(paths []string)) (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watcher{events: events}
	go w.run(changed)
	return w, nil
}

func (w *watcher) run(changed func(paths []string)) {
	var paths []string
	var quiet <-chan time.Time
	for {
		var touched []string
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			touched = w.under(event.Name)
		case err := <-w.events.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				touched = w.under("")
			}
		case <-quiet:
			_ = w.watch(paths) // before they are read, in case their folders are new; add reports a failure
			changed(paths)
			paths = nil
			quiet = nil
		}
		if len(touched) > 0 {
			paths = append(paths, touched...)
			quiet = time.After(quietTime)
		}
	}
}

// under returns the wanted files that are the path or lie below it.
func (w *watcher) under(path string) []string {
	w.lock.Lock()
	defer w.lock.Unlock()
	return slices.DeleteFunc(slices.Clone(w.wanted), func(file string) bool { return !strings.HasPrefix(file+"/", path+"/") })
}

// add returns the names under which changes to the files will be reported: each one's own, and a link's target.
func (w *watcher) add(paths []string) (names []string, err error) {
	if w == nil {
		return nil, nil
	}
	for _, path := range paths {
		names = append(names, filepath.Join(files.Canonical(filepath.Dir(path)), filepath.Base(path)), files.Canonical(path))
	}
	w.lock.Lock()
	w.wanted = slices.Compact(slices.Sorted(slices.Values(append(w.wanted, names...))))
	w.lock.Unlock()
	return names, w.watch(names)
}

func (w *watcher) watch(paths []string) (failure error) {
	for _, file := range paths {
		err := fs.ErrNotExist
		for folder := file; errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder); {
			folder = filepath.Dir(folder)
			err = w.events.Add(folder)
		}
		if err != nil {
			failure = fmt.Errorf("saving %s will not reload it: cannot watch its folder: %w", file, err)
		}
	}
	return failure
}

func (w *watcher) close() {
	if w != nil {
		_ = w.events.Close()
	}
}

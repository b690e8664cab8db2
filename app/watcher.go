package app

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quietTime lets an editor finish a save that takes several steps.
const quietTime = 50 * time.Millisecond

// watcher reports saved files. It watches their folders, since a save by rename replaces the file itself.
// A nil watcher watches nothing.
type watcher struct {
	events *fsnotify.Watcher
	wanted sync.Map // of absolute paths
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
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if _, ok := w.wanted.Load(event.Name); ok {
				paths, quiet = append(paths, event.Name), time.After(quietTime)
			}
		case err := <-w.events.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) { // any file may have changed
				for path := range w.wanted.Range {
					paths = append(paths, fmt.Sprint(path))
				}
				quiet = time.After(quietTime)
			}
		case <-quiet:
			changed(paths)
			paths, quiet = nil, nil
		}
	}
}

// add returns the names under which changes to the files will be reported: each one's own, and a link's target.
func (w *watcher) add(files []string) (names []string) {
	if w == nil {
		return nil
	}
	for _, file := range files {
		path, _ := filepath.Abs(file)
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			continue
		}
		names = append(names, filepath.Join(folder, filepath.Base(path)))
		if target, err := filepath.EvalSymlinks(path); err == nil && !slices.Contains(names, target) {
			names = append(names, target)
		}
	}
	for _, name := range names {
		w.wanted.Store(name, true)
		_ = w.events.Add(filepath.Dir(name))
	}
	return names
}

func (w *watcher) close() {
	if w != nil {
		_ = w.events.Close()
	}
}

package reload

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

// debounceTime lets a text editor finish a save that takes several steps.
const debounceTime = 20 * time.Millisecond

// Watcher reports files that have been saved. It watches each file's folder, because a save by rename replaces the file
// itself. If the folder is missing, it watches the nearest folder above. A nil Watcher watches nothing.
type Watcher struct {
	events *fsnotify.Watcher
	lock   sync.Mutex
	files  []string // Absolute paths, guarded by lock.
	// sequences holds the start of the absolute path of every frame of a sequence. It is guarded by lock.
	sequences []string
}

// NewWatcher starts a watcher that calls onChange on a goroutine of its own.
func NewWatcher(onChange func(paths []string)) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{events: events}
	go w.run(onChange)
	return w, nil
}

func (w *Watcher) run(onChange func(paths []string)) {
	var changed []string
	var debounce <-chan time.Time
	for {
		var touched []string
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			touched = w.filesUnder(event.Name)
		case err := <-w.events.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				touched = w.filesUnder("")
			}
		case <-debounce:
			// The folders may be new, so watch them before the files are read. Add has already reported any failure.
			_ = w.watchFolders(changed)
			onChange(changed)
			changed = nil
			debounce = nil
		}
		if len(touched) > 0 {
			changed = append(changed, touched...)
			debounce = time.After(debounceTime)
		}
	}
}

// filesUnder returns the watched files that are at the path or below it, and the sequences that the path may be a frame of.
func (w *Watcher) filesUnder(path string) []string {
	w.lock.Lock()
	defer w.lock.Unlock()
	elsewhere := func(file string) bool { return !strings.HasPrefix(file+"/", path+"/") }
	unrelated := func(start string) bool { return elsewhere(start) && !strings.HasPrefix(path, start) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(w.files), elsewhere), slices.DeleteFunc(slices.Clone(w.sequences), unrelated))
}

// Add watches files. It returns the names under which their changes are reported: each file's own absolute name, and
// the name of its target if the file is a symbolic link.
func (w *Watcher) Add(paths ...string) (names []string, err error) {
	if w == nil {
		return nil, nil
	}
	for _, path := range paths {
		ownName := filepath.Join(files.Canonical(filepath.Dir(path)), filepath.Base(path))
		names = append(names, ownName, files.Canonical(path))
	}

	w.lock.Lock()
	w.files = append(w.files, names...)
	slices.Sort(w.files)
	w.files = slices.Compact(w.files)
	w.lock.Unlock()
	return names, w.watchFolders(names)
}

// AddSequence is Add for the frames of a sequence. If they are in one folder, it also watches for further frames.
func (w *Watcher) AddSequence(paths []string) error {
	if w == nil || len(paths) < 2 || filepath.Dir(paths[0]) != filepath.Dir(paths[1]) {
		_, err := w.Add(paths...)
		return err
	}

	first := filepath.Base(paths[0])
	shared := len(first)
	for !strings.HasPrefix(filepath.Base(paths[1]), first[:shared]) {
		shared--
	}
	start := files.Canonical(filepath.Dir(paths[0])) + "/" + strings.TrimRight(first[:shared], "0123456789")
	w.lock.Lock()
	w.sequences = append(w.sequences, start)
	w.lock.Unlock()
	return w.watchFolders([]string{start})
}

func (w *Watcher) watchFolders(paths []string) (failure error) {
	for _, file := range paths {
		err := fs.ErrNotExist
		folder := file
		for errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
			err = w.events.Add(folder)
		}
		if err != nil {
			failure = fmt.Errorf("saving %s will not reload it: cannot watch its folder: %w", file, err)
		}
	}
	return failure
}

// Close stops the watcher.
func (w *Watcher) Close() {
	if w != nil {
		_ = w.events.Close()
	}
}

// Overlaps reports whether any of the watched names is among the changed paths.
func Overlaps(watched, changed []string) bool {
	return slices.ContainsFunc(watched, func(name string) bool { return slices.Contains(changed, name) })
}

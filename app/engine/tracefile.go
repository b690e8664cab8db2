package engine

import (
	"path/filepath"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/trace"
)

// traceFile collects a tracer's events for the file of --trace.
type traceFile struct {
	path  string
	spans trace.Trace
	facts map[string]string // The devices and the route, for the file's metadata.
}

// NewFileTracer returns a tracer whose events go to a file, or nil if the path is empty. It fails at once if the file
// could not be written.
func NewFileTracer(path string) (*Tracer, error) {
	if path == "" {
		return nil, nil
	}
	return &Tracer{file: &traceFile{path: path}}, trace.CheckPath(path)
}

// WritesFile reports whether the tracer came from NewFileTracer.
func (t *Tracer) WritesFile() bool { return t != nil && t.file != nil }

// StartTracing gives the engine a tracer from NewFileTracer, which may be nil.
func (e *Engine) StartTracing(t *Tracer) {
	if t == nil {
		return
	}
	info := e.Bridge.Info()
	t.gl = e.GL
	t.route = info.Label()
	t.file.facts = map[string]string{"first route": t.route, "opencl": info.Device, "driver": info.Driver, "gl": info.GL}
	e.Tracer = t
}

// SaveTrace writes the trace's file, if there is one. It must be called before Close, and works after a failure too.
func (e *Engine) SaveTrace() error {
	if !e.Tracer.WritesFile() {
		return nil
	}
	if !e.Lost {
		e.Tracer.Flush()
	}
	return e.Tracer.file.save(e.Tracer.file.path)
}

// SaveAfterFault writes the trace under another name, because the process that replaces this one writes a trace of its own.
// It is safe on any goroutine.
func (t *Tracer) SaveAfterFault() error {
	ending := filepath.Ext(t.file.path)
	path := strings.TrimSuffix(t.file.path, ending) + ".fault" + ending
	return t.file.save(files.UnusedName(path, nil))
}

func (f *traceFile) save(path string) error { return f.spans.Save(path, "viewer", f.facts) }

func (f *traceFile) add(event Event, route string) {
	if f == nil {
		return
	}
	notes := map[string]string{"frame": strconv.Itoa(event.Frame)}
	if event.Objects != "" {
		notes["objects"] = event.Objects
		notes["route"] = route
	}
	if event.Group != "" {
		notes["work-group"] = event.Group
	}
	if event.Lowered {
		notes["lowered"] = "true"
	}
	f.spans.Add(trace.Span{Track: event.Track, Name: event.Name, Start: event.Start, Duration: event.Duration, Notes: notes})
}

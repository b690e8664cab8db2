// Package trace records where time goes. A Trace collects each Span on one clock, and saves them in Chrome's Trace
// Event Format.
package trace

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/kernelscope/internal/sys/files"
)

// maxSpans bounds the memory of a trace. Beyond it, each new span replaces the oldest.
const maxSpans = 1_000_000

// Span is an activity that took time. The spans of one track must either nest or not overlap, or else a trace viewer
// drops them.
type Span struct {
	Track    string
	Name     string
	Start    time.Duration // measured from any moment that is the same for the whole trace
	Duration time.Duration
	Notes    map[string]string
}

// Trace collects spans. Goroutines may share it, and a nil Trace records nothing.
type Trace struct {
	lock    sync.Mutex
	spans   []Span
	dropped int
}

// Add records a span.
func (t *Trace) Add(s Span) {
	if t == nil {
		return
	}
	t.lock.Lock()
	defer t.lock.Unlock()
	if len(t.spans) < maxSpans {
		t.spans = append(t.spans, s)
		return
	}
	t.spans[t.dropped%maxSpans] = s
	t.dropped++
}

// event is an entry in the Trace Event Format. Its phase is "X" for a span and "M" for metadata.
type event struct {
	Name     string            `json:"name"`
	Phase    string            `json:"ph"`
	Process  int               `json:"pid"`
	Thread   int               `json:"tid"`
	Start    float64           `json:"ts"`
	Duration *float64          `json:"dur,omitempty"`
	Args     map[string]string `json:"args,omitempty"`
}

func microseconds(d time.Duration) float64 { return float64(d.Nanoseconds()) / 1e3 }

// filePrefix is how every trace file starts.
const filePrefix = `{"displayTimeUnit":`

// CheckPath returns the error that Save would return for a path that it cannot or must not write.
func CheckPath(path string) error { return files.CheckReplaceable(path, filePrefix, "trace") }

// Save writes the trace to a file, which appears complete or not at all. The title names the traced program, and the
// facts are stored beside the events.
func (t *Trace) Save(path, title string, facts map[string]string) error {
	if err := CheckPath(path); err != nil {
		return err
	}

	t.lock.Lock()
	spans := slices.Clone(t.spans)
	about := map[string]string{}
	if t.dropped > 0 {
		about["dropped"] = fmt.Sprintf("the first %d spans", t.dropped)
	}
	t.lock.Unlock()
	maps.Copy(about, facts)

	// An enclosing span comes before the spans that start with it.
	slices.SortStableFunc(spans, func(a, b Span) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.Duration, a.Duration))
	})
	return files.Write(path, func(w io.Writer) error { return write(w, spans, title, about) })
}

// write writes the JSON. Only Flush is checked for errors, since a bufio.Writer keeps its first error.
func write(w io.Writer, spans []Span, title string, about map[string]string) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	_, _ = out.WriteString(filePrefix + `"ms","otherData":`)
	_ = encoder.Encode(about)
	_, _ = out.WriteString(`,"traceEvents":[`)
	_ = encoder.Encode(event{Name: "process_name", Phase: "M", Process: 1, Args: map[string]string{"name": title}})

	appendEvent := func(e event) {
		_ = out.WriteByte(',')
		_ = encoder.Encode(e)
	}
	threads := map[string]int{}
	for _, s := range spans {
		if threads[s.Track] == 0 {
			threads[s.Track] = len(threads) + 1
			appendEvent(event{
				Name: "thread_name", Phase: "M", Process: 1, Thread: threads[s.Track],
				Args: map[string]string{"name": s.Track},
			})
		}
		appendEvent(event{
			Name: s.Name, Phase: "X", Process: 1, Thread: threads[s.Track],
			Start: microseconds(s.Start - spans[0].Start), Duration: new(microseconds(s.Duration)),
			Args: s.Notes,
		})
	}

	_, _ = out.WriteString("]}\n")
	return out.Flush()
}

package app

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// writtenFile is one file of a run. That of a video or an animation has the run's first frame.
type writtenFile struct{ Output, Frame int }

// runOutcome is a run's share of the report.
type runOutcome struct {
	Frames, Skipped   int
	Outputs, Warnings []string
	Failure           *Failure
}

// noteWritten follows the rename of a file.
func (r *run) noteWritten(output, frame int) {
	file := writtenFile{output, frame}
	r.lock.Lock()
	defer r.lock.Unlock()
	r.wrote = append(r.wrote, file)
	if r.outputs[output].takes != allFramesInOne {
		r.log.add(logRecord{Run: r.index, Wrote: &file})
	}
}

// finish ends a run whose frames have all been handed to their outputs, and settles its outcome.
func (r *run) finish() {
	for n, o := range r.outputs {
		if o.sink == nil || r.failure() != nil {
			continue
		}
		notes, err := o.sink.finish()
		r.fail(r.frames.First, err)
		if err == nil {
			r.warn(notes...)
			r.noteWritten(n, r.frames.First)
		}
	}
	r.abort()
	if crash := r.earlier.crash; crash != nil {
		r.fail(crash.Frame, errors.New(crash.Error+r.partialNotes()))
	}
	for _, s := range r.sources {
		if s != nil {
			r.warn(s.Notes()...)
		}
	}
	r.outcome = r.describe()
	r.log.add(logRecord{Run: r.index, Outcome: r.outcome})
}

func (r *run) partialNotes() (notes string) {
	for _, o := range r.outputs {
		if o.partial != "" {
			notes += fmt.Sprintf("; the frames before it are in %s", o.partial)
		}
	}
	return notes
}

// abort removes the videos and animations that are not finished.
func (r *run) abort() {
	for _, o := range r.outputs {
		if o.sink != nil {
			o.sink.abort()
			o.sink = nil
		}
	}
}

func (r *run) describe() *runOutcome {
	outcome := &runOutcome{Skipped: r.skipped, Warnings: r.warnings}
	written := slices.AppendSeq(r.wrote, maps.Keys(r.earlier.wrote))
	slices.SortFunc(written, func(a, b writtenFile) int { return cmp.Or(a.Output-b.Output, a.Frame-b.Frame) })
	frames := map[int]bool{}
	for _, file := range written {
		o := r.outputs[file.Output]
		name := cmp.Or(o.partial, o.Name(file.Frame))
		if files.IsStandardOutput(name) {
			name = "-"
		}
		outcome.Outputs = append(outcome.Outputs, name)
		frames[file.Frame] = true
		if o.takes == allFramesInOne {
			outcome.Frames = r.end() - r.frames.First
		}
	}
	outcome.Frames = max(outcome.Frames, len(frames))

	if err := r.failure(); err != nil {
		outcome.Failure = &Failure{Input: r.file, Error: r.named(err.Error())}
	}
	return outcome
}

// named makes sure that a message of a folder job says which file it is about.
func (r *run) named(message string) string {
	if strings.Contains(message, r.file) {
		return message
	}
	return r.file + ": " + message
}

// addTo puts the outcome of a run that has ended into the report.
func (r *run) addTo(report *Report) {
	report.Frames += r.outcome.Frames
	report.Skipped += r.outcome.Skipped
	report.Outputs = append(report.Outputs, r.outcome.Outputs...)
	if r.outcome.Failure != nil {
		report.Failures = append(report.Failures, *r.outcome.Failure)
	}
	if r.outcome.Failure != nil && len(r.outcome.Outputs) == 0 {
		return
	}
	for _, warning := range slices.Concat(r.outcome.Warnings, r.blank.warnings()) {
		if r.file != "" && !strings.HasPrefix(warning, r.file) {
			warning = r.file + ": " + warning
		}
		report.Warnings = append(report.Warnings, warning)
	}
}

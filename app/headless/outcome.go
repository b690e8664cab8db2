package headless

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// writtenFile identifies one file of a task. A video or an animation has the number of the task's first frame.
type writtenFile struct{ Output, Frame int }

// taskOutcome is a task's share of the report.
type taskOutcome struct {
	Frames, Skipped   int
	Outputs, Warnings []string
	Failure           *Failure
}

// noteWritten must be called once a file has its final name.
func (t *task) noteWritten(output, frame int) {
	file := writtenFile{output, frame}
	t.lock.Lock()
	defer t.lock.Unlock()
	t.wrote = append(t.wrote, file)
	if t.outputs[output].takes != allFramesInOne {
		t.log.add(logRecord{Task: t.index, Wrote: &file})
	}
}

// finish closes the videos and animations of a task whose frames have all been written, and sets the task's outcome.
func (t *task) finish() {
	for n, o := range t.outputs {
		if o.sink == nil || t.failed() {
			continue
		}
		notes, err := o.sink.finish()
		t.fail(t.frames.First, err)
		if err == nil {
			t.warn(notes...)
			t.noteWritten(n, t.frames.First)
		}
	}
	t.abortSinks()

	if crash := t.earlier.crash; crash != nil {
		summary, quote, _ := strings.Cut(crash.Error, "\n")
		t.fail(crash.Frame, errors.New(strings.TrimSuffix(summary+t.partialFilesNote()+"\n"+quote, "\n")))
	}
	for _, source := range t.sources {
		if source != nil {
			t.warn(source.Notes()...)
		}
	}
	t.outcome = t.summarize()
	t.log.add(logRecord{Task: t.index, Outcome: t.outcome})
}

func (t *task) partialFilesNote() (note string) {
	for _, o := range t.outputs {
		if o.partialName != "" {
			note += fmt.Sprintf("; the frames before it are in %s", o.partialName)
		}
	}
	return note
}

// abortSinks removes the videos and animations that have not been finished.
func (t *task) abortSinks() {
	for _, o := range t.outputs {
		if o.sink != nil {
			o.sink.abort()
			o.sink = nil
		}
	}
}

func (t *task) summarize() *taskOutcome {
	outcome := &taskOutcome{Skipped: t.framesSkipped, Warnings: t.warnings}
	written := slices.AppendSeq(t.wrote, maps.Keys(t.earlier.wrote))
	slices.SortFunc(written, func(a, b writtenFile) int { return cmp.Or(a.Output-b.Output, a.Frame-b.Frame) })

	writtenFrames := map[int]bool{}
	for _, file := range written {
		o := t.outputs[file.Output]
		name := cmp.Or(o.partialName, o.Name(file.Frame))
		if files.IsStandardOutput(name) {
			name = "-"
		}
		outcome.Outputs = append(outcome.Outputs, name)
		for z := 1; z < o.slices; z++ {
			outcome.Outputs = append(outcome.Outputs, o.Name(z))
		}
		writtenFrames[file.Frame] = true
		if o.takes == allFramesInOne {
			outcome.Frames = t.endFrame() - t.frames.First
		}
	}
	outcome.Frames = max(outcome.Frames, len(writtenFrames))

	if err := t.failure(); err != nil {
		message := err.Error()
		if !strings.Contains(message, t.file) { // In a job with Each, the message must say which file it is about.
			message = t.file + ": " + message
		}
		outcome.Failure = &Failure{Input: t.file, Error: message}
	}
	return outcome
}

// addTo puts the outcome of a task that has ended into the report. A task that failed and wrote nothing adds no warnings.
func (t *task) addTo(report *Report) {
	outcome := t.outcome
	report.Frames += outcome.Frames
	report.Skipped += outcome.Skipped
	report.Outputs = append(report.Outputs, outcome.Outputs...)
	if outcome.Failure != nil {
		report.Failures = append(report.Failures, *outcome.Failure)
		if len(outcome.Outputs) == 0 {
			return
		}
	}

	for _, warning := range slices.Concat(outcome.Warnings, t.blank.warnings()) {
		if !strings.HasPrefix(warning, t.file) {
			warning = t.file + ": " + warning
		}
		report.Warnings = append(report.Warnings, warning)
	}
}

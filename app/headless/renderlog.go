package headless

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"example.com/kernelscope/internal/sys/child"
)

// renderLog records a render's progress in shared memory that outlives the process. A kernel's crash loses the frames that
// were still being encoded. The next process reads the log, writes the missing frames from before the crash, and goes on with
// the next task. A render without a Supervisor has a nil log, whose methods do nothing.
type renderLog struct{ page *child.StatusPage }

// logRecord is one event. One field other than Task is set.
type logRecord struct {
	Task int `json:",omitempty"` // The index of the task that the event belongs to.

	Files   [][]byte     `json:",omitempty"` // The files of Each, as bytes because their names need not be UTF-8.
	Started *time.Time   `json:",omitempty"`
	Report  *Report      `json:",omitempty"` // The device's share of the report so far.
	Ran     []string     `json:",omitempty"` // The nodes that have run in one more frame.
	Began   bool         `json:",omitempty"` // The task has reached the device.
	Warning string       `json:",omitempty"`
	Wrote   *writtenFile `json:",omitempty"`
	Crash   *crash       `json:",omitempty"` // It belongs to the task that last began, whatever Task says.
	Outcome *taskOutcome `json:",omitempty"`
	Restart bool         `json:",omitempty"` // A new process takes over.
	Result  *jobResult   `json:",omitempty"`
}

// crash is a kernel's death, fault or timeout.
type crash struct {
	Frame int
	Error string
}

// jobResult is what Render has returned.
type jobResult struct {
	Report Report
	Error  string
}

func newRenderLog(page *child.StatusPage) *renderLog {
	if page == nil {
		return nil
	}
	return &renderLog{page}
}

// add drops a record for which there is no memory, since that only costs some work after a crash.
func (l *renderLog) add(record logRecord) {
	if l == nil {
		return
	}
	if line, err := json.Marshal(record); err == nil {
		_ = l.page.AppendLog(line)
	}
}

func (l *renderLog) addResult(report Report, err error) {
	result := &jobResult{Report: report}
	if err != nil {
		result.Error = err.Error()
	}
	l.add(logRecord{Result: result})
}

// renderHistory is what the log says of the processes so far.
type renderHistory struct {
	started time.Time // When the first process started.
	files   []string
	report  *Report // nil if no process has opened a device
	tasks   map[int]*taskHistory

	// These fields describe the last process.
	began    bool // It has taken a task to the device.
	newCrash bool // It has crashed there, in a frame before any earlier crash of that task.
	result   *jobResult
}

type taskHistory struct {
	wrote    map[writtenFile]bool
	warnings []string
	crash    *crash
	outcome  *taskOutcome
}

func (l *renderLog) read() (renderHistory, error) {
	history := renderHistory{tasks: map[int]*taskHistory{}}
	if l == nil {
		return history, nil
	}

	taskOnDevice := 0
	decoder := json.NewDecoder(l.page.Log())
	for decoder.More() {
		var record logRecord
		if err := decoder.Decode(&record); err != nil {
			return history, fmt.Errorf("the render cannot go on, since the crash has damaged its log: %w", err)
		}
		if record.Began {
			taskOnDevice = record.Task
		}
		if record.Crash != nil {
			record.Task = taskOnDevice
		}
		history.replay(record)
	}
	return history, nil
}

func (h *renderHistory) task(index int) *taskHistory {
	if h.tasks[index] == nil {
		h.tasks[index] = &taskHistory{wrote: map[writtenFile]bool{}}
	}
	return h.tasks[index]
}

func (h *renderHistory) replay(record logRecord) {
	t := h.task(record.Task)
	switch {
	case record.Files != nil:
		for _, file := range record.Files {
			h.files = append(h.files, string(file))
		}
	case record.Started != nil:
		h.started = cmp.Or(h.started, *record.Started)
	case record.Report != nil:
		h.report = record.Report
	case record.Ran != nil && h.report != nil:
		for _, node := range record.Ran {
			h.report.Runs[node]++
		}
	case record.Began:
		h.began = true
	case record.Warning != "":
		t.warnings = append(t.warnings, record.Warning)
	case record.Wrote != nil:
		t.wrote[*record.Wrote] = true
	case record.Crash != nil:
		// Each new process stops before the frame that crashed. So only a crash in an earlier frame is worth another process.
		h.newCrash = t.crash == nil || record.Crash.Frame < t.crash.Frame
		if h.newCrash {
			t.crash = record.Crash
		}
	case record.Outcome != nil:
		t.outcome = record.Outcome
	case record.Restart:
		h.began = false
		h.newCrash = false
		h.result = nil
	case record.Result != nil:
		h.result = record.Result
	}
}

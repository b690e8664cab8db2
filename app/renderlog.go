package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"example.com/kernelscope/internal/sys/child"
)

// renderLog records a render's progress in memory that outlives the process. A kernel that crashes takes the frames with it that were
// still being encoded. The next process reads the log, writes the frames before the crash that are missing, and goes on with the next file.
// Its methods do nothing on a nil log, which is that of a render that no other process supervises.
type renderLog struct{ board *child.StatusPage }

// logRecord is one event. Run counts the job's runs, and one of the other fields is set.
type logRecord struct {
	Run     int          `json:",omitempty"`
	Files   [][]byte     `json:",omitempty"` // of --each, whose globs may since match outputs too; bytes, since names need not be UTF-8
	Started *time.Time   `json:",omitempty"`
	Report  *Report      `json:",omitempty"` // the device's share of it, so far
	Ran     []string     `json:",omitempty"` // the nodes that have run in one more frame
	Began   bool         `json:",omitempty"` // the run is on the device
	Warning string       `json:",omitempty"`
	Wrote   *writtenFile `json:",omitempty"`
	Crash   *crash       `json:",omitempty"` // in the run that last Began
	Outcome *runOutcome  `json:",omitempty"`
	Restart bool         `json:",omitempty"` // a new process takes over
}

// crash is a kernel's death, fault or timeout.
type crash struct {
	Frame int
	Error string
}

func newRenderLog(board *child.StatusPage) *renderLog {
	if board == nil {
		return nil
	}
	return &renderLog{board}
}

// add gives up a record for which there is no memory, since that only costs work after a crash.
func (l *renderLog) add(record logRecord) {
	if l == nil {
		return
	}
	if line, err := json.Marshal(record); err == nil {
		_ = l.board.AppendLog(line)
	}
}

// renderHistory is what the log says of the processes so far.
type renderHistory struct {
	started time.Time // the first of them
	files   []string
	report  *Report // nil if no process has opened a device
	runs    map[int]*runHistory
	began   bool // the last process has taken a run to the device
	crashed bool // and has crashed there
}

type runHistory struct {
	wrote    map[writtenFile]bool
	warnings []string
	crash    *crash
	outcome  *runOutcome
}

func (l *renderLog) read() (renderHistory, error) {
	h := renderHistory{runs: map[int]*runHistory{}}
	if l == nil {
		return h, nil
	}
	onDevice := 0
	for decoder := json.NewDecoder(l.board.Log()); decoder.More(); {
		var record logRecord
		if err := decoder.Decode(&record); err != nil {
			return h, fmt.Errorf("the render cannot go on, since the crash has damaged its log: %w", err)
		}
		if record.Began {
			onDevice = record.Run
		}
		if record.Crash != nil {
			record.Run = onDevice
		}
		h.replay(record)
	}
	return h, nil
}

func (h *renderHistory) run(index int) *runHistory {
	if h.runs[index] == nil {
		h.runs[index] = &runHistory{wrote: map[writtenFile]bool{}}
	}
	return h.runs[index]
}

func (h *renderHistory) replay(record logRecord) {
	run := h.run(record.Run)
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
		run.warnings = append(run.warnings, record.Warning)
	case record.Wrote != nil:
		run.wrote[*record.Wrote] = true
	case record.Crash != nil:
		// Each new process stops before the frame that crashed, so a crash that is worth another one always comes earlier.
		h.crashed = run.crash == nil || record.Crash.Frame < run.crash.Frame
		if h.crashed {
			run.crash = record.Crash
		}
	case record.Outcome != nil:
		run.outcome = record.Outcome
	case record.Restart:
		h.began = false
		h.crashed = false
	}
}

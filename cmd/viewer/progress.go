package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// logEvery is how often progress is told where standard error is a log and not a terminal.
const logEvery = 5 * time.Second

// progress shows how far a long job has come, and the time left. Its methods are called one at a time.
type progress struct {
	unit     string
	terminal bool
	bar      *progressbar.ProgressBar
	started  time.Time // at the first frame, so that start-up does not spoil the estimate
	logged   time.Time
}

func newProgress(unit string) *progress {
	return &progress{unit: unit, terminal: term.IsTerminal(int(os.Stderr.Fd()))}
}

func (p *progress) show(done, total int) {
	now := time.Now()
	switch {
	case total < 2:
	case p.terminal:
		if p.bar == nil {
			p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(), progressbar.OptionFullWidth(),
				progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		_ = p.bar.Set(done)
	case p.started.IsZero():
		p.started = now
		p.logged = now
	case now.Sub(p.logged) >= logEvery && done < total:
		p.logged = now
		left := now.Sub(p.started) * time.Duration(total-done) / time.Duration(done-1)
		say("%d of %d %s; about %v left", done, total, p.unit, left.Round(time.Second))
	}
}

// clear makes way for a message.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// logEvery is the time between progress messages when standard error is not a terminal.
const logEvery = 5 * time.Second

// progress shows how much of a long job is done, and the time left: as a bar on a terminal, and otherwise as
// occasional messages. Its methods must not be called concurrently.
type progress struct {
	unit     string
	terminal bool
	bar      *progressbar.ProgressBar
	started  time.Time // when the first item was done, so that start-up time does not distort the estimate
	logged   time.Time // when the last message was printed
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
			p.bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(), progressbar.OptionFullWidth(),
				progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		_ = p.bar.Set(done)
	case p.started.IsZero():
		p.started = now
		p.logged = now
	case now.Sub(p.logged) >= logEvery && done < total:
		p.logged = now
		left := now.Sub(p.started) * time.Duration(total-done) / time.Duration(done-1)
		logf("%d of %d %s; about %v left", done, total, p.unit, left.Round(time.Second))
	}
}

// clear erases the bar, so that a message can be printed.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

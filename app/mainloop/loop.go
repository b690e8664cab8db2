// Package mainloop schedules work on the window's thread, which owns GL and all of the window's state.
//
// A [Loop] runs slow work on other goroutines and brings the results back, keeps timers, and counts the draws that are
// pending. [Messages] holds what the status bar tells the user. Neither knows of GL, so both work without a window.
package mainloop

import (
	"context"
	"sync"
	"time"
)

// Forever is the sleep of a loop that has nothing scheduled.
const Forever time.Duration = -1

// Loop is the work that waits for the window's thread. Post is safe on any goroutine. All other methods must be called
// on the window's thread.
type Loop struct {
	// Context ends when the window closes. Background work should stop then.
	Context context.Context

	wake         func()
	inbox        chan func()
	closing      chan struct{}
	background   sync.WaitGroup
	mustFinish   sync.WaitGroup
	timers       map[string]timer
	pendingDraws int
}

// New returns an empty loop. wake must interrupt the window's wait for events, from any goroutine.
func New(ctx context.Context, wake func()) *Loop {
	return &Loop{
		Context: ctx,
		wake:    wake,
		inbox:   make(chan func(), 64),
		closing: make(chan struct{}),
		timers:  map[string]timer{},
	}
}

// Post runs work on the window's thread. The work is dropped if the window has closed.
func (l *Loop) Post(work func()) {
	select {
	case l.inbox <- work:
		l.wake()
	case <-l.closing:
	}
}

// Background runs work on another goroutine. The function that work returns then runs on the window's thread.
func (l *Loop) Background(work func() (then func())) {
	l.background.Go(func() { l.Post(work()) })
}

// BackgroundToEnd is Background for work that must not be cut short, such as writing a file. Close waits for the work.
func (l *Loop) BackgroundToEnd(work func() (then func())) {
	l.mustFinish.Add(1)
	l.Background(func() func() {
		defer l.mustFinish.Done()
		return work()
	})
}

// RunDue runs the work that has been posted, and the timers that have expired.
func (l *Loop) RunDue() {
	for range len(l.inbox) {
		work := <-l.inbox
		work()
	}
	l.fireTimers()
}

// RunWhile runs posted work as it arrives, until busy reports false, the time limit passes or the context ends.
func (l *Loop) RunWhile(busy func() bool, limit time.Duration) {
	expired := time.After(limit)
	for busy() {
		select {
		case work := <-l.inbox:
			work()
		case <-l.Context.Done():
			return
		case <-expired:
			return
		}
	}
}

// SleepTime returns how long the window may wait for events. The result is at most limit, which may be Forever.
func (l *Loop) SleepTime(limit time.Duration) time.Duration {
	if l.pendingDraws > 0 || len(l.inbox) > 0 {
		return 0
	}
	for _, t := range l.timers {
		left := max(time.Until(t.due), 0)
		if limit == Forever || left < limit {
			limit = left
		}
	}
	return limit
}

// Close stops the loop from taking work. It waits for the work of BackgroundToEnd, and then reports whether all other
// background work has ended within a second.
func (l *Loop) Close() (ended bool) {
	close(l.closing)
	l.mustFinish.Wait()

	done := make(chan struct{})
	go func() {
		l.background.Wait()
		close(done)
	}()
	select {
	case <-done:
		return true
	case <-time.After(time.Second):
		return false
	}
}

package app

import (
	"sync"
	"time"
)

// crew does slow work on other goroutines, and hands the results to the window's thread.
type crew struct {
	inbox   chan func()
	closing chan struct{}
	wake    func()
	working sync.WaitGroup
	writing sync.WaitGroup
	alarms  map[string]alarm
}

type alarm struct {
	at   time.Time
	ring func()
}

func newCrew(wake func()) *crew {
	return &crew{inbox: make(chan func(), 64), closing: make(chan struct{}), wake: wake, alarms: map[string]alarm{}}
}

// post runs work on the window's thread, from any other.
func (c *crew) post(work func()) {
	select {
	case c.inbox <- work:
		c.wake()
	case <-c.closing:
	}
}

// aside runs work on another goroutine, and what that returns on the window's thread.
func (c *crew) aside(work func() (then func())) { c.working.Go(func() { c.post(work()) }) }

// asideToEnd is aside for work that the window waits for before it closes.
func (c *crew) asideToEnd(work func() (then func())) {
	c.writing.Add(1)
	c.aside(func() func() {
		defer c.writing.Done()
		return work()
	})
}

// after runs ring on the window's thread, unless a later call with that name takes its place.
func (c *crew) after(name string, delay time.Duration, ring func()) {
	c.alarms[name] = alarm{time.Now().Add(delay), ring}
}

// within is after, but never puts off an alarm that is set.
func (c *crew) within(name string, delay time.Duration, ring func()) {
	if a, set := c.alarms[name]; !set || time.Until(a.at) > delay {
		c.after(name, delay, ring)
	}
}

// serve does what is due.
func (c *crew) serve() {
	for range len(c.inbox) {
		(<-c.inbox)()
	}
	now := time.Now()
	for name, a := range c.alarms {
		if a.at.Before(now) {
			delete(c.alarms, name)
			a.ring()
		}
	}
}

// quiet shortens a sleep, which is endless if negative, to the next alarm.
func (c *crew) quiet(sleep time.Duration) time.Duration {
	for _, a := range c.alarms {
		if left := max(time.Until(a.at), 0); sleep < 0 || left < sleep {
			sleep = left
		}
	}
	return sleep
}

// disband reports whether all work has ended within a second.
func (c *crew) disband() bool {
	close(c.closing)
	c.writing.Wait()
	ended := make(chan struct{})
	go func() {
		c.working.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		return true
	case <-time.After(time.Second):
		return false
	}
}

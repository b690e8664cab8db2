package mainloop

import "time"

type timer struct {
	due  time.Time
	fire func()
}

// After calls fire on the window's thread after the delay. It replaces any timer of the same name.
func (l *Loop) After(name string, delay time.Duration, fire func()) {
	l.timers[name] = timer{time.Now().Add(delay), fire}
}

// Within is like After, but it keeps a timer of the same name that is due sooner.
func (l *Loop) Within(name string, delay time.Duration, fire func()) {
	existing, found := l.timers[name]
	if !found || time.Until(existing.due) > delay {
		l.After(name, delay, fire)
	}
}

// WakeWithin makes the loop go round once more within the delay, without drawing. It is for code that polls.
func (l *Loop) WakeWithin(name string, delay time.Duration) { l.Within(name, delay, func() {}) }

// CancelTimer removes the timer of that name, if there is one.
func (l *Loop) CancelTimer(name string) { delete(l.timers, name) }

func (l *Loop) fireTimers() {
	now := time.Now()
	for name, t := range l.timers {
		if t.due.Before(now) {
			delete(l.timers, name)
			t.fire()
		}
	}
}

package mainloop

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAfterPostponesATimerAndWithinDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop := New(t.Context(), func() {})
		fired := ""
		for _, delay := range []time.Duration{time.Second, time.Minute} {
			loop.After("after", delay, func() { fired += "after" })
			loop.Within("within", delay, func() { fired += "within" })
		}
		if sleep := loop.SleepTime(Forever); sleep != time.Second {
			t.Errorf("the loop would sleep for %v", sleep)
		}
		time.Sleep(2 * time.Second)
		loop.RunDue()
		if fired != "within" {
			t.Errorf("%q has fired", fired)
		}
	})
}

func TestEachEventGetsADrawAndThenTheLoopSleeps(t *testing.T) {
	loop := New(t.Context(), func() {})
	loop.DrawForEvents(5)
	draws := 0
	for loop.TakeDraw() {
		draws++
	}
	if draws != settleDraws+4 || loop.SleepTime(Forever) != Forever {
		t.Errorf("%d draws, and then a sleep of %v", draws, loop.SleepTime(Forever))
	}
}

func TestCloseWaitsOnlyForWorkThatMustFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		loop := New(t.Context(), func() {})
		written := false
		loop.BackgroundToEnd(func() func() {
			time.Sleep(time.Minute)
			written = true
			return func() {}
		})
		endless := make(chan struct{})
		defer close(endless)
		loop.Background(func() func() {
			<-endless
			return func() {}
		})
		if ended := loop.Close(); ended || !written {
			t.Errorf("Close reported %v, and the file is written: %v", ended, written)
		}
	})
}

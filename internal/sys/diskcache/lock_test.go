package diskcache

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestLockIsExclusive(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	var inside atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			defer Lock("work", time.Hour)()
			if inside.Add(1) > 1 {
				t.Error("two goroutines hold the lock")
			}
			time.Sleep(5 * time.Millisecond)
			inside.Add(-1)
		})
	}
	all.Wait()
}

func TestHeldLockBlocksNoOneForEver(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	defer Lock("work", time.Hour)()
	ended := make(chan struct{})
	go func() {
		Lock("other work", time.Hour)()
		Lock("work", time.Millisecond)()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(time.Minute): // this only ends a test that would hang
		t.Error("still waiting")
	}
}

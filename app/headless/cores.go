package headless

import "sync"

// coreScheduler lets one decoder or encoder run on each core. Waiting decoders go first, so that the device finishes early and
// can close while the encoders are still at work.
type coreScheduler struct {
	lock     sync.Mutex
	idle     int
	decoders waitQueue
	encoders waitQueue
}

// waitQueue has a channel for each waiting goroutine, in order. Closing a channel lets its goroutine run.
type waitQueue []chan struct{}

func (c *coreScheduler) acquireForDecoding() { c.acquire(&c.decoders) }

func (c *coreScheduler) acquireForEncoding() { c.acquire(&c.encoders) }

func (c *coreScheduler) acquire(queue *waitQueue) {
	turn := make(chan struct{})
	c.lock.Lock()
	*queue = append(*queue, turn)
	c.wakeWaiters()
	c.lock.Unlock()
	<-turn
}

func (c *coreScheduler) release() {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.idle++
	c.wakeWaiters()
}

func (c *coreScheduler) wakeWaiters() {
	for _, queue := range []*waitQueue{&c.decoders, &c.encoders} {
		for c.idle > 0 && len(*queue) > 0 {
			close((*queue)[0])
			*queue = (*queue)[1:]
			c.idle--
		}
	}
}

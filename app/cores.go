package app

import "sync"

// cores lets one decoder or encoder run on each core. Decoders go first, so that the device is done early
// and closes while the encoders are still at work.
type cores struct {
	lock     sync.Mutex
	idle     int
	decoders []chan struct{} // waiting, in order
	encoders []chan struct{}
}

func (c *cores) takeToDecode() { c.take(&c.decoders) }
func (c *cores) takeToEncode() { c.take(&c.encoders) }

func (c *cores) take(line *[]chan struct{}) {
	turn := make(chan struct{})
	c.lock.Lock()
	*line = append(*line, turn)
	c.deal()
	c.lock.Unlock()
	<-turn
}

func (c *cores) giveBack() {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.idle++
	c.deal()
}

func (c *cores) deal() {
	for _, line := range []*[]chan struct{}{&c.decoders, &c.encoders} {
		for ; c.idle > 0 && len(*line) > 0; c.idle-- {
			close((*line)[0])
			*line = (*line)[1:]
		}
	}
}

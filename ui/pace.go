package ui

import (
	"image"
	"time"

	"example.com/kernelscope/app"
)

const (
	// playingPeriod is how often the panels follow a moving picture while the user's hands rest. No eye reads figures faster.
	playingPeriod = 100 * time.Millisecond
	settleLayouts = 4
)

// pace spares most frames of a moving picture a layout. They are painted with the last one.
type pace struct {
	port image.Rectangle
	owed int // layouts
}

// hurry has the next frames laid out, for a panel that moves or must ask for its data in each.
func (p *pace) hurry() { p.owed = settleLayouts }

// rests reports whether the last layout will do.
func (p *pace) rests(o *overlay) bool {
	size := o.window.Size()
	if eventsWait() || !o.status.Playing || !o.status.Animated || o.scrutiny.Compare == app.Flicker || o.dock.size != vec(image.Pt(size.W, size.H)) {
		p.hurry()
	}
	if p.owed > 0 {
		p.owed--
		return false
	}
	return time.Since(o.drawn) < playingPeriod
}

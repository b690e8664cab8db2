package ui

import (
	"image"
	"time"

	"example.com/kernelscope/app"
	"example.com/kernelscope/app/inspector"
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

	winding int // layouts to ask for, since the picture has stopped and no frame will bring them
}

// hurry has the next frames laid out, for a panel that moves or must ask for its data in each.
func (p *pace) hurry() { p.owed = settleLayouts }

// rests reports whether the last layout will do.
func (p *pace) rests(o *overlay) bool {
	size := o.window.Size()
	if eventsWait() || !moves(&o.status) || o.scrutiny.Compare == inspector.Flicker || o.dock.size != vec(image.Pt(size.W, size.H)) {
		p.hurry()
	}
	if p.owed > 0 {
		p.owed--
		return false
	}
	return time.Since(o.drawn) < playingPeriod
}

// windsDown follows each layout, and reports whether another is needed. What stopped the picture may be a message to show.
func (p *pace) windsDown(moved, moving bool) bool {
	p.winding = max(p.winding-1, 0)
	if moved && !moving {
		p.winding = settleLayouts
	}
	return p.winding > 0
}

func moves(s *app.Status) bool { return s.Playing && s.Animated }

package ui

import "time"

const (
	// playingLayoutPeriod is the time between layouts while the picture plays and the user does nothing. Nobody can read
	// figures that change faster.
	playingLayoutPeriod = 100 * time.Millisecond

	// layoutsAfterChange is the number of layouts that the interface gets to come to rest after a change.
	layoutsAfterChange = 4
)

// pacer lets most frames of a moving picture skip the layout. Such a frame is painted with the last layout.
type pacer struct {
	forced    int // The number of coming layouts that must not be skipped.
	followUps int // The number of layouts still to ask for, because the picture has stopped and no frame will bring them.
}

// forceLayouts keeps the next few layouts from being skipped.
func (p *pacer) forceLayouts() { p.forced = layoutsAfterChange }

// skipLayout is called once before each layout. It reports whether the last layout, which has that age, will still do.
func (p *pacer) skipLayout(age time.Duration) bool {
	if p.forced > 0 {
		p.forced--
		return false
	}
	return age < playingLayoutPeriod
}

// needsFollowUp is called once after each layout, and reports whether another layout must follow. A few layouts follow
// when the picture stops, since it may have been stopped by an error that must be shown.
func (p *pacer) needsFollowUp(wasMoving, isMoving bool) bool {
	p.followUps = max(p.followUps-1, 0)
	if wasMoving && !isMoving {
		p.followUps = layoutsAfterChange
	}
	return p.followUps > 0
}

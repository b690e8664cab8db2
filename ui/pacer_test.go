package ui

import (
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestPacerSkipsLayoutsUntilThePeriodEnds(t *testing.T) {
	var p pacer
	if !p.skipLayout(playingLayoutPeriod-1) || p.skipLayout(playingLayoutPeriod) {
		t.Error("a layout does not last for exactly one period")
	}

	p.forceLayouts()
	for i := range layoutsAfterChange {
		if p.skipLayout(0) {
			t.Errorf("forced layout %d is skipped", i)
		}
	}
	if !p.skipLayout(0) {
		t.Error("the forced layouts do not end")
	}
}

func TestPacerAsksForLayoutsAfterThePictureStops(t *testing.T) {
	var p pacer
	if p.needsFollowUp(true, true) || p.needsFollowUp(false, false) {
		t.Error("a picture that has not just stopped gets another layout")
	}

	followUps := 0
	for wasMoving := true; followUps < 100 && p.needsFollowUp(wasMoving, false); wasMoving = false {
		followUps++
	}
	if followUps != layoutsAfterChange {
		t.Errorf("%d layouts follow the stop, want %d", followUps, layoutsAfterChange)
	}
}

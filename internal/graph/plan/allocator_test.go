package plan

import (
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

var smallImage = Layout{Size: pixel.Size{W: 4, H: 4}, Format: pixel.RGBA8}

func TestScratchIsReusedOnlyAfterItsLastRelease(t *testing.T) {
	a := newAllocator()
	first := a.scratch(smallImage)
	a.retain(first)
	if a.exclusive(first) {
		t.Error("a resource with two references is exclusive")
	}

	a.release(first)
	if a.scratch(smallImage) == first {
		t.Error("a resource was reused while it had a reference")
	}

	a.release(first)
	if a.scratch(BytesLayout(64)) == first {
		t.Error("a resource was reused for another layout")
	}
	if a.scratch(smallImage) != first {
		t.Error("a released resource was not reused")
	}
}

func TestKeptAndSharedMemoryIsNotReusedAsScratch(t *testing.T) {
	a := newAllocator()
	kept := a.allocate(smallImage, true)
	shared := a.scratch(smallImage)
	a.shareWithShaders(shared)
	a.release(kept, shared)
	if got := a.scratch(smallImage); got == kept || got == shared {
		t.Errorf("%s was reused", a.resources[got].Name)
	}
}

func TestFeedbackBuffersAreNotSharedWithShaders(t *testing.T) {
	a := newAllocator()
	thisFrame := a.scratch(smallImage)
	a.addSwap(thisFrame, a.scratch(smallImage))
	if a.shareWithShaders(thisFrame) {
		t.Error("it was shared")
	}
}

func TestKeptOutputsHaveABudget(t *testing.T) {
	a := newAllocator()
	if !a.reserveKept(keptBudget-1) || a.reserveKept(2) || !a.reserveKept(1) {
		t.Errorf("%d of %d bytes are spent", a.keptBytes, keptBudget)
	}
}

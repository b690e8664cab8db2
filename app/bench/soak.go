package bench

import (
	"cmp"
	"context"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/internal/image/pixel"
)

var soakSize = pixel.Size{W: 64, H: 48}

// soakWarmUpFrames let the drivers' own pools reach their full size before anything is counted.
const soakWarmUpFrames = 1000

// Leaks is how much more of each thing there is after a number of frames than before them.
type Leaks struct {
	Frames int `json:"frames"`
	engine.Usage
}

func soak(ctx context.Context, e *engine.Engine, frames int) (*Leaks, error) {
	frame, err := newTestFrame(e, soakSize, pixel.RGBA8)
	if err != nil {
		return nil, err
	}
	defer frame.close()

	before, err := frame.usageAfter(ctx, min(soakWarmUpFrames, frames))
	if err != nil {
		return nil, err
	}
	after, err := frame.usageAfter(ctx, frames)
	if err != nil {
		return nil, err
	}
	return &Leaks{Frames: frames, Usage: after.Since(before)}, frame.verify()
}

// usageAfter runs some frames, and then counts what is in use.
func (f *testFrame) usageAfter(ctx context.Context, frames int) (engine.Usage, error) {
	for range frames {
		if err := cmp.Or(f.runAndWait(), ctx.Err()); err != nil {
			return engine.Usage{}, err
		}
	}
	if err := f.engine.Bridge.Drain(); err != nil {
		return engine.Usage{}, err
	}
	return f.engine.Usage(), nil
}

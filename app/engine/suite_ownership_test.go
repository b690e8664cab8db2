package engine

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/ownership"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

// ownershipRules checks that neither GL nor OpenCL can use an object that the other holds.
func ownershipRules(e *Engine) error {
	picture := pixel.Pattern(oddSize, pixel.RGBA8, 8)
	t := startChain(e, "invert", picture).run(0)
	var failures []error
	refuses := func(what string, err, want error) {
		if !errors.Is(err, want) {
			failures = append(failures, fmt.Errorf("%s gave %q, not %q", what, fmt.Sprint(err), fmt.Sprint(want)))
		}
	}

	t.do(func() error {
		s := &e.stages[0]
		refuses("a launch outside acquire", s.runner.Run(e.frame.memory, &e.frame.values), ownership.ErrNotAcquired)
		refuses("a release without acquire", e.Bridge.Release(), ownership.ErrNotAcquired)
		if err := submit(e, s); err != nil {
			return err
		}
		refuses("a second acquire", e.Bridge.Acquire(e.frame.acquired), ownership.ErrAcquired)
		refuses("a GL read", e.Result().Read(picture), ownership.ErrAcquired)
		refuses("a GL write", e.Result().Write(picture), ownership.ErrAcquired)
		refuses("a GL draw", e.Painter.ShowOn(e.Result(), nil, render.Placement{}), ownership.ErrAcquired)
		return e.release(s, nil)
	}).expect(floatStep, testkit.Inverted(picture))

	scene := startChain(e, "walk").withOutput(oddSize, pixel.RGBA8).run(0)
	scene.do(func() error {
		s := &e.stages[0]
		if err := submit(e, s); err != nil {
			return err
		}
		refuses("drawing a held buffer", e.drawGeometry(s.Draw), ownership.ErrAcquired)
		return e.release(s, nil)
	})
	return errors.Join(append(failures, t.err, scene.err)...)
}

// failedFrame checks that a frame whose launch fails releases its objects, so that the next frame works.
func failedFrame(e *Engine) error {
	picture := pixel.Pattern(oddSize, pixel.RGBA8, 9)
	t := startChain(e, "counter", picture)
	return t.do(func() error {
		steps := slices.Clone(e.stages[0].Steps)
		good := e.stages[0].runner
		// Step 0 clears the output, and step 1 is the kernel. It gets a work-group that no device can launch.
		steps[1].Local = plan.Extent{1 << 20, 1}
		steps[1].Tuning = plan.Tuning{}
		bad, err := e.Bridge.CL.NewRunner(steps, func(node int) (*compute.Program, error) {
			return e.programs.program(e.sources[node])
		})
		if err != nil {
			return err
		}
		defer bad.Close()

		e.stages[0].runner = bad
		defer func() { e.stages[0].runner = good }()
		if e.Run(t.w, NextFrame, plan.Show) == nil {
			return errors.New("an impossible launch succeeded")
		}
		return nil
	}).run(7).expect(floatStep, counterResult(picture, 7)).err
}

func noAllocations(e *Engine) error {
	for _, chain := range []string{"counter gaussian swap_bytes", "walk invert"} {
		t := startChain(e, chain, pixel.Pattern(oddSize, pixel.RGBA8, 0)).run(0)
		// This is one run of many frames, since AllocsPerRun rounds its average down.
		n := testing.AllocsPerRun(1, func() {
			for frame := 0; frame < 50 && t.err == nil; frame++ {
				t.w.Frame = frame
				t.err = e.Run(t.w, NextFrame, plan.Show)
			}
		})
		if t.err != nil {
			return t.err
		}
		if n > 0 {
			return fmt.Errorf("50 frames of %s made %v allocations", chain, n)
		}
	}
	return nil
}

// noLeaks does the same work twice, and compares the numbers of handles. It leaves out bytes, which are not exact;
// viewer bench reports those.
func noLeaks(e *Engine) error {
	var counts [2]Usage
	for i := range counts {
		for _, chain := range []string{
			"counter gaussian",
			"mesh invert",
			"mesh scale.comp pair.spv bind:image2=input:1 bind:sampler1=input:1",
			"uniforms.comp",
		} {
			t := startChain(e, chain)
			for _, size := range []pixel.Size{{W: 1, H: 1}, oddSize} {
				t.withInputs(pixel.Pattern(size, pixel.RGBA8, i)).run(0).run(1)
			}
			if t.err != nil {
				return t.err
			}
		}

		t := startChain(e, "counter", pixel.Pattern(oddSize, pixel.RGBA8, i))
		for frame := range 200 {
			t.run(frame)
		}
		t.do(e.Bridge.Drain)
		if t.err != nil {
			return t.err
		}
		counts[i] = e.Usage()
	}

	if l := counts[1].Since(counts[0]); l.GLObjects != 0 || l.CLEvents != 0 || l.Descriptors != 0 {
		return fmt.Errorf("leaked %d GL objects, %d events and %d descriptors", l.GLObjects, l.CLEvents, l.Descriptors)
	}
	return nil
}

// submit queues a stage's kernels, and leaves its objects acquired.
func submit(e *Engine, s *stage) error {
	if err := e.acquire(s); err != nil {
		return err
	}
	return s.runner.Run(e.frame.memory, &e.frame.values)
}

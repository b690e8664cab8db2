package watch

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// script feeds records straight to the rules, to test behaviour that no driver on this machine shows.
type script struct{ *process }

func newScript() script { return script{newProcess(new(collector), 1)}.play("layer", 0, nil) }

func (s script) play(what string, code int, numbers []uint64, texts ...string) script {
	s.apply(&record{kind: what, call: what, code: code, numbers: numbers, texts: append([]string{what, what}, texts...)})
	return s
}

// report waits for clang, as a session does when the program has ended.
func (s script) report() Report {
	s.finishChecks(context.Background())
	return s.process.report()
}

func (s script) handOver(what string, event handle) script {
	s.apply(&record{kind: what, call: what, numbers: []uint64{aQueue, event, aGL}, lists: [][]uint64{nil, nil, {aMemory}}})
	return s
}

// The handles that the scripts use.
const (
	aGL = iota + 1
	aContext
	aQueue
	aMemory
	aProgram
	aKernel
)

const (
	texture2D = 0x0DE1
	unorm8    = 0x10D2
)

// sharing returns a script in which texture 1 is shared on a device with those extensions.
func sharing(extensions string) script {
	return newScript().
		play("gl-context", 0, []uint64{aGL}).
		play("context", 0, []uint64{aContext, aGL, 1}, "card", extensions).
		play("queue", 0, []uint64{aQueue, aContext}).
		play("before-share", 0, []uint64{aContext, aGL, texture2D, 1}, "GL_TEXTURE_2D").
		play("memory", 0, []uint64{aMemory, 0, 1, unorm8}).
		play("shared", 0, []uint64{aMemory})
}

func (s script) wantPass(t *testing.T) {
	t.Helper()
	s.end(true)
	if !s.report().Passed() {
		t.Errorf("a false alarm: %+v", s.report())
	}
}

func TestOneThreadNeedsNoWaitOnlyWithGLEvent(t *testing.T) {
	use := []uint64{aGL, glTexture, 1}
	before := func(s script) script {
		return s.play("gl-use", 0, use).handOver("acquire", 0).handOver("release-to-gl", 0)
	}
	after := func(s script) script {
		return s.handOver("acquire", 0).handOver("release-to-gl", 0).play("gl-use", 0, use)
	}
	after(before(sharing("cl_khr_gl_event"))).wantPass(t)
	before(sharing("")).report().wantFinding(t, "acquire-without-sync", "card lacks cl_khr_gl_event")
	after(sharing("")).report().wantFinding(t, "gl-use-without-sync", "card lacks cl_khr_gl_event")
	otherLevel := []uint64{aGL, glTexture, 1, 2}
	sharing("").handOver("acquire", 0).play("gl-use", 0, otherLevel).handOver("release-to-gl", 0).wantPass(t)
}

func TestOtherWaysToWaitForGLAreNotBlamed(t *testing.T) {
	const gate = 9
	use := []uint64{aGL, glTexture, 1}
	sharing("").play("gl-use", 0, use).play("gl-finish-all", 0, nil).
		handOver("acquire", 0).handOver("release-to-gl", 0).wantPass(t)

	s := sharing("").play("gl-use", 0, use)
	s.apply(&record{kind: "event", call: "clCreateUserEvent", numbers: []uint64{gate}})
	s.apply(&record{kind: "acquire", numbers: []uint64{aQueue}, lists: [][]uint64{nil, {gate}, {aMemory}}})
	s.play("gl-use", 0, use).handOver("release-to-gl", 0).wantPass(t)
	s.report().wantGap(t, "user event")
}

func TestAnImplicitWaitReachesTheContextThatGLWaitsFor(t *testing.T) {
	const second, aFence = 8, 9
	relayed := func(extensions string) script {
		return sharing(extensions).
			play("gl-context", 0, []uint64{second, aGL}).
			play("gl-use", 0, []uint64{second, glTexture, 1}).
			play("gl-fence", 0, []uint64{second, aFence}).
			play("gl-wait-sync", 0, []uint64{aGL, aFence}).
			handOver("acquire", 0).
			handOver("release-to-gl", 0)
	}
	relayed("cl_khr_gl_event").wantPass(t)
	relayed("").report().wantFinding(t, "acquire-without-sync", "card lacks cl_khr_gl_event")
}

func TestARefusedContextNamesGLsDevice(t *testing.T) {
	refused := func(other, renderer string) script {
		return newScript().play("context", -1000, []uint64{0, aGL, 1, 0, 0, 1}, "first card", "", other, renderer)
	}
	refused("second card", "").report().wantFinding(t, "wrong-device", "first card", "(-1000)", "GL runs on second card")
	refused("", "NVIDIA H100").report().wantFinding(t, "wrong-device", "under GLX, and this is EGL")
	refused("second card", "").play("context", 0, []uint64{aContext, aGL, 1}, "second card").wantPass(t)
}

// withKernel returns a script in which kernel k has the texture as its argument. The texts are those of a program's record.
func withKernel(texts ...string) script { return sharing("").buildKernel(texts...) }

func (s script) buildKernel(texts ...string) script {
	return s.
		play("program", 0, []uint64{aProgram}, texts...).
		play("kernel", 0, []uint64{aKernel, aProgram, 1}, "k").
		play("argument", 0, []uint64{aKernel, 0, aMemory})
}

func TestAnExtensionsChannelTypeIsNotTakenForNormalised(t *testing.T) {
	const unsignedRaw10 = 0x10E3
	reads := func(channel uint64) script {
		return withKernel("kernel void k(image2d_t a) { read_imageui(a, (int2)(0, 0)); }").
			play("memory", 0, []uint64{aMemory, 0, 1, channel}).
			play("argument", 0, []uint64{aKernel, 0, aMemory}).
			play("before-launch", 0, []uint64{aKernel})
	}
	reads(unsignedRaw10).wantPass(t)
	reads(unorm8).report().wantFinding(t, "wrong-image-access", "normalised values")
}

func TestTheFirstFailureIsBlamed(t *testing.T) {
	s := withKernel("").play("launch", 0, []uint64{aQueue, 0, aKernel})
	s.play("command", -5, []uint64{aQueue, 0, 1})
	s.play("command", -36, []uint64{aQueue, 0, 1})
	s.report().wantFinding(t, "device-fault", "kernel k", "(-5)", "(1)")
}

func TestAClonedKernelHasArgumentsOfItsOwn(t *testing.T) {
	const clone = 7
	s := withKernel("").play("clone", 0, []uint64{clone, aKernel}).play("argument", 0, []uint64{aKernel, 0, 0})
	s.play("before-launch", 0, []uint64{aKernel}).wantPass(t)
	s.play("before-launch", 0, []uint64{clone}).report().wantFinding(t, "use-without-acquire", "argument 0 of kernel k")
	s.report().wantGap(t, "built from binaries")
}

func TestAProgramThatIsCutShortIsNotBlamedForWhatItHeld(t *testing.T) {
	s := sharing("")
	for event := range handle(10) {
		s.handOver("acquire", 100+event).handOver("release-to-gl", 0)
	}
	s.handOver("acquire", 0).end(false)
	s.report().wantGap(t, "would have been released")
	if len(s.report().Findings) > 0 {
		t.Errorf("a false alarm: %+v", s.report())
	}
}

func TestTheLimitThatIsBrokenIsNamed(t *testing.T) {
	type size = []uint64
	explain := func(global, local, required size) string {
		return explainWorkSize(global, local, required, size{1024, 1024, 64}, 256, 1024)
	}
	for want, got := range map[string]string{
		"576 work-items, and this kernel takes at most 256": explain(size{144, 4}, size{144, 4}, nil),
		"at most 64 along axis 2":                           explain(size{1, 1, 128}, size{1, 1, 128}, nil),
		"reqd_work_group_size is 8x8x1":                     explain(size{16, 16}, size{4, 4}, size{8, 8, 1}),
		"reqd_work_group_size is 8x8x2":                     explain(size{16, 16}, size{8, 8}, size{8, 8, 2}),
		"has a zero":                                        explain(size{16}, size{0}, nil),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
}

// A program can pass any handle to any call.
func TestRecordsInAnyOrderGiveWholeFindings(t *testing.T) {
	kinds := slices.Sorted(maps.Keys(rules))
	few := rapid.SliceOfN(rapid.Uint64Range(0, 6), 0, 7)
	const text = "kernel void k(image2d_t a) { read_imagei(a, (int2)(0)); }"
	first := withKernel(text)
	first.report()
	rapid.Check(t, func(t *rapid.T) {
		s := sharing("")
		s.analyser.analyses = first.analyser.analyses // Clang runs only once.
		s.buildKernel(text)
		for range 40 {
			s.apply(&record{
				kind:    rapid.SampledFrom(kinds).Draw(t, "what"),
				call:    "call",
				code:    rapid.SampledFrom([]int{0, 0, -5}).Draw(t, "code"),
				numbers: few.Draw(t, "numbers"),
				lists:   rapid.SliceOfN(few, 5, 5).Draw(t, "lists"),
			})
		}
		s.end(true)
		for _, f := range s.report().Findings {
			if f.Fix == "" || f.Object == "" || f.Message == "" {
				t.Fatalf("got %+v", f)
			}
		}
	})
}

func TestACallThatNeverReturnsIsStillBlamed(t *testing.T) {
	hand := func(s script, acquire uint64) Report {
		s.apply(&record{
			kind: "before-handover", call: "before-handover",
			numbers: []uint64{acquire}, lists: [][]uint64{nil, {aMemory}},
		})
		return s.report()
	}
	hand(sharing("").handOver("acquire", 0), 1).wantFinding(t, "double-acquire", "texture 1")
	hand(sharing(""), 0).wantFinding(t, "release-without-acquire", "texture 1")
	sharing("").play("before-command", 0, []uint64{aMemory, 0}).report().wantFinding(t, "use-without-acquire", "texture 1")
}

func TestALimitOfTheEmulationDoesNotPass(t *testing.T) {
	s := sharing("").handOver("acquire", 0)
	s.emulated = true
	s.play("before-command", 0, []uint64{aMemory}).play("command", invalidOperation, []uint64{aQueue})
	r := s.handOver("release-to-gl", 0).report()
	r.wantGap(t, "the emulation's limit")
	if r.Passed() {
		t.Errorf("it passes: %+v", r)
	}
}

package builtins_test

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"testing"
	"time"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/kerneltest"
	"example.com/kernelscope/kernels"
)

const smallCube = "LUT_3D_SIZE 2\n0 0 0\n1 0 0.2\n0 1 0\n1 1 0\n0 0.1 1\n1 0 1\n0 1 1\n1 1 0.9\n"

var geometrySize = regexp.MustCompile(`@(count|grid) [\dx]+`)

// smallJob returns a job for any built-in, with the inputs and tables that it needs, and with its geometry made small.
func smallJob(t *testing.T, name string, size pixel.Size) job {
	t.Helper()
	src, err := kernels.Load(name)
	testkit.Must(t, err)
	node, err := binding.Bind(name, kerneltest.Kernels(src), name)
	testkit.Must(t, err)

	j := job{kernel: name, settings: settings{}, size: size, mouse: [4]float64{2, 1, 1, 1}}
	for i := range node.Inputs() {
		j.inputs = append(j.inputs, randomImage(size.W, size.H, uint64(i)))
	}
	for _, o := range node.Options {
		if o.Role == binding.Table {
			j.settings[o.Param.Name] = testkit.Write(t, t.TempDir(), "small.cube", smallCube)
		}
	}

	text, _ := kernels.Source(name)
	if node.Passes[0].Scene != nil {
		small := map[string]string{"count": "@count 67", "grid": "@grid 9x7"}
		j.text = geometrySize.ReplaceAllStringFunc(text, func(tag string) string {
			return small[geometrySize.FindStringSubmatch(tag)[1]]
		})
	}
	return j
}

// runFromStart restarts the clock, and returns the bytes of the picture or, for geometry, of the positions. It returns
// frame 1 if the plan is animated, and otherwise frame 0.
func (s *session) runFromStart() []byte {
	s.values.Frame = -1
	s.advance(1)
	if s.plan.Animated {
		s.advance(1)
	}
	if s.node.Passes[0].Scene != nil {
		return s.state("positions").Pix
	}
	return s.picture().Pix
}

// extremeFloats includes values that --set refuses, because another host might pass them to a kernel.
var extremeFloats = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e30, -1, 0, 1e-30}

// extremesOf returns the extreme values that a control's type can hold, ignoring the control's limit.
func extremesOf(c binding.Control) []float64 {
	if c.Type.Floating() {
		return extremeFloats
	}
	c.Limit = nil
	return c.Clamp([]float64{math.MaxInt64, math.MinInt64, -1, 0})
}

// runAndReset runs the kernel with the current controls, and then restores their defaults. It panics on a hang.
func (s *session) runAndReset() {
	hung := fmt.Sprintf("%s hangs with its controls at %v and the pointer at %v",
		s.node.Name, s.values.Controls[0], s.values.Mouse)
	watchdog := time.AfterFunc(2*time.Minute, func() { panic(hung) })
	defer watchdog.Stop()

	s.runFromStart()
	for i, c := range s.node.Controls {
		s.values.Controls[0][i] = c.Default
	}
}

// setAll sets every component of a control to v.
func (s *session) setAll(control int, v float64) {
	s.values.Controls[0][control] = slices.Repeat([]float64{v}, s.node.Controls[control].Type.Width)
}

// tryEachExtreme runs the kernel with one control at a time at each of its extremes.
func (s *session) tryEachExtreme() {
	for i, c := range s.node.Controls {
		for _, v := range extremesOf(c) {
			s.setAll(i, v)
			s.runAndReset()
		}
	}
}

// tryAllExtremes runs the kernel with every control and the pointer at an extreme at once. It does so for each
// combination of the menus' items.
func (s *session) tryAllExtremes() {
	items := 1
	mouse := s.values.Mouse
	for _, c := range s.node.Controls {
		items *= max(len(c.Menu), 1)
	}

	for item := range items {
		for n, v := range extremeFloats {
			rest := item
			for i, c := range s.node.Controls {
				s.setAll(i, extremesOf(c)[n%len(extremesOf(c))])
				if c.Menu != nil {
					s.setAll(i, float64(rest%len(c.Menu)))
					rest /= len(c.Menu)
				}
			}
			s.values.Mouse = [4]float64{v, v, 1, 1}
			s.runAndReset()
		}
	}
	s.values.Mouse = mouse
}

func TestEveryBuiltInSurvivesExtremeControls(t *testing.T) {
	for _, name := range kernels.Names() {
		t.Run(name, func(t *testing.T) {
			s := start(t, smallJob(t, name, pixel.Size{W: 5, H: 3}))
			if s.node.Help == "" {
				t.Error("it has no help")
			}

			before := s.runFromStart()
			s.tryEachExtreme()
			s.tryAllExtremes()
			if !bytes.Equal(s.runFromStart(), before) {
				t.Error("afterwards its defaults give another result")
			}
		})
	}
}

// fillMemory fills all memory except the inputs and lists with one byte value, as if another node had used it.
func (s *session) fillMemory(with byte) *session {
	for i, r := range s.plan.Resources {
		if r.Lifetime != plan.Input && r.Lifetime != plan.List {
			testkit.Must(s.t, s.context.Write(s.memory[i], bytes.Repeat([]byte{with}, r.Layout.Bytes())))
		}
	}
	return s
}

func TestNoBuiltInDependsOnWhatItsMemoryHeld(t *testing.T) {
	for _, name := range kernels.Names() {
		t.Run(name, func(t *testing.T) {
			s := start(t, smallJob(t, name, pixel.Size{W: 5, H: 3}))
			if !bytes.Equal(s.fillMemory(0xff).runFromStart(), s.fillMemory(0x3f).runFromStart()) {
				t.Error("it reads memory that nothing wrote, or leaves a pixel unwritten")
			}
		})
	}
}

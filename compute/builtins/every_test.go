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
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/kernels"
)

const smallCube = "LUT_3D_SIZE 2\n0 0 0\n1 0 0.2\n0 1 0\n1 1 0\n0 0.1 1\n1 0 1\n0 1 1\n1 1 0.9\n"

var geometrySize = regexp.MustCompile(`@(count|grid) [\dx]+`)

// smallJob gives any built-in what it needs, and shrinks its geometry.
func smallJob(t *testing.T, name string, size pixel.Size) job {
	t.Helper()
	src, err := kernels.Load(name)
	testkit.Must(t, err)
	node, err := binding.Bind(name, signature.Parse(src).Unconfirmed(), name)
	testkit.Must(t, err)
	j := job{kernel: name, set: set{}, size: size, mouse: [4]float64{2, 1, 1, 1}}
	for i := range node.Inputs() {
		j.inputs = append(j.inputs, speckled(size.W, size.H, uint64(i)))
	}
	for _, o := range node.Options {
		if o.Role == binding.Table {
			j.set[o.Param.Name] = testkit.Write(t, t.TempDir(), "small.cube", smallCube)
		}
	}
	text, _ := kernels.Source(name)
	if node.Passes[0].Scene != nil {
		j.text = geometrySize.ReplaceAllStringFunc(text, func(tag string) string {
			return map[string]string{"count": "@count 67", "grid": "@grid 9x7"}[geometrySize.FindStringSubmatch(tag)[1]]
		})
	}
	return j
}

// outcome is the bytes of the picture, or of the positions that would be drawn, in frame 1, or in frame 0 if that is the same.
func (s *session) outcome() []byte {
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

// extremeFloats has values that --set refuses, since another host need not.
var extremeFloats = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e30, -1, 0, 1e-30}

func extremesOf(c binding.Control) []float64 {
	if c.Type.Floating() {
		return extremeFloats
	}
	c.Limit = nil
	return c.Clamp([]float64{math.MaxInt64, math.MinInt64, -1, 0})
}

// try runs the controls as they stand, and then gives them their defaults.
func (s *session) try() {
	hung := fmt.Sprintf("%s hangs with its controls at %v and the pointer at %v", s.node.Name, s.values.Controls[0], s.values.Mouse)
	defer time.AfterFunc(2*time.Minute, func() { panic(hung) }).Stop()
	s.outcome()
	for i, c := range s.node.Controls {
		s.values.Controls[0][i] = c.Default
	}
}

func (s *session) setAll(control int, v float64) {
	s.values.Controls[0][control] = slices.Repeat([]float64{v}, s.node.Controls[control].Type.Width)
}

func (s *session) tryEachExtreme() {
	for i, c := range s.node.Controls {
		for _, v := range extremesOf(c) {
			s.setAll(i, v)
			s.try()
		}
	}
}

// tryAllExtremes gives every control and the pointer an extreme at once, under each item of the menus.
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
			s.try()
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
			before := s.outcome()
			s.tryEachExtreme()
			s.tryAllExtremes()
			if !bytes.Equal(s.outcome(), before) {
				t.Error("afterwards its defaults give another result")
			}
		})
	}
}

// soiled fills all memory but the inputs and lists with one byte, as if another node had used it.
func (s *session) soiled(with byte) *session {
	for i, r := range s.plan.Resources {
		if r.Life != plan.Input && r.Life != plan.List {
			testkit.Must(s.t, device(s.t).Write(s.memory[i], bytes.Repeat([]byte{with}, r.Layout.Bytes())))
		}
	}
	return s
}

func TestNoBuiltInDependsOnWhatItsMemoryHeld(t *testing.T) {
	for _, name := range kernels.Names() {
		t.Run(name, func(t *testing.T) {
			s := start(t, smallJob(t, name, pixel.Size{W: 5, H: 3}))
			if !bytes.Equal(s.soiled(0xff).outcome(), s.soiled(0x3f).outcome()) {
				t.Error("it reads memory that nothing wrote, or leaves a pixel unwritten")
			}
		})
	}
}

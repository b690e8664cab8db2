package plan

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// gpuGroup is up to twice as fast on float images as the size that NVIDIA's driver picks.
var gpuGroup = Extent{32, 8}

// bulkyGroup is small because a CPU driver keeps a whole group's private memory on one thread's stack.
var bulkyGroup = Extent{16, 4}

const maxWorkItems = 1 << 36

// launcher works out one launch.
type launcher struct {
	binding.Pass
	Shape
	device        Device
	global, local Extent // with one number each for a launch in one dimension
	chooser       string // of the local size
}

// shape sets the launch size. The global size is rounded up only for a kernel that declares that it checks bounds.
func (p *planner) shape(s *Step, v *vertex, pass binding.Pass, domain pixel.Size) error {
	l := launcher{Pass: pass, device: p.Device}
	if v.Init == nil || v.Init.Kernel.Name != pass.Kernel.Name {
		l.Shape = v.Shape
	}
	if solo := pass.Tile.W > 0 && pass.Kernel.RequiredGroup == [2]int{1, 1}; solo && l.Chosen() {
		l.Shape = Shape{}
		p.warn(fmt.Sprintf("%s: on %s, %s makes a tile in each work-group of one, whatever launch is asked for", pass.Kernel.Place, p.Device.Name, v.Name))
	}
	if tile := pass.Tile; tile.W > 0 {
		domain = pixel.Size{W: (domain.W + tile.W - 1) / tile.W, H: (domain.H + tile.H - 1) / tile.H}
	}
	k := pass.Kernel
	if err := l.settle(domain); err != nil {
		if l.Place != "" { // where the flags are keys
			v.Place, err = l.Place, errors.New(strings.ReplaceAll(err.Error(), "--", ""))
		}
		return fmt.Errorf("%s: %s cannot launch: %w", k.Place, k.Name, err)
	}
	if k.Deserts > 0 {
		p.warn(fmt.Sprintf("%s: %s may return at line %d, before a barrier; if only some of a group do, a GPU can hang, so skip the work and not the barrier",
			k.Place, k.Name, k.Deserts))
	}
	tunable := p.Device.GPU && !l.local.given() && !k.Teamed && !k.Grouped
	if !l.local.given() && k.Teamed {
		l.local = l.team()
		p.warn(fmt.Sprintf("%s: %s uses local memory or barriers, and runs in work-groups of %v; if it expects others, give --local", k.Place, k.Name, l.local))
	}
	if !l.local.given() && k.Bulky && !p.Device.GPU {
		l.local = l.dividing(l.inDims(bulkyGroup))
	}
	if fast := l.inDims(gpuGroup); !l.local.given() && p.Device.GPU && fast.items() <= k.MaxGroup && (l.roundsUp() || l.dividedBy(fast)) {
		l.local = fast
	}
	if tunable {
		s.Tuning = Tuning{Items: l.global.full(), RoundsUp: l.roundsUp()}
	}
	s.Dims, s.Global = l.dims(), l.global.full()
	if l.local.given() {
		s.fit(l.local.full())
	}
	return nil
}

func (s *Step) fit(group Extent) {
	s.Local = group
	for i, n := range group {
		s.Global[i] = (s.Global[i] + n - 1) / n * n
	}
}

// InGroups is a step that may be tuned in work-groups of that size, if its result is then the same.
func (s Step) InGroups(group [2]int) (Step, bool) {
	s.Global = s.Tuning.Items
	s.fit(group)
	return s, s.Tuning.RoundsUp || s.Global == s.Tuning.Items
}

func (l *launcher) dims() int { return 1 + min(l.global[1], 1) }

func (l *launcher) inDims(group Extent) Extent {
	if l.dims() == 1 {
		return Extent{group.items()}
	}
	return group
}

func (l *launcher) roundsUp() bool { return l.ChecksBounds && !l.Global.given() }

func (l *launcher) dividedBy(group Extent) bool {
	return l.global[0]%group[0] == 0 && l.global.full()[1]%group.full()[1] == 0
}

// settle takes what the user and the kernel ask for, and checks it against every limit.
func (l *launcher) settle(domain pixel.Size) error {
	k := l.Kernel
	l.local = l.Local
	l.chooser = "--local"
	if l.Global.given() && l.Groups.given() && !l.local.given() {
		l.global = l.Global
		if !l.dividedBy(l.Groups) {
			return fmt.Errorf("--groups %v does not divide --global %v", l.Groups, l.Global)
		}
		l.local = Extent{l.Global[0] / l.Groups[0], l.Global[1] / l.Groups.full()[1]}
		l.chooser = "--global over --groups"
	}
	if required := Extent(k.RequiredGroup); required.given() {
		says := "its reqd_work_group_size"
		if k.Language == source.GLSL {
			says = "its local_size"
		}
		switch {
		case k.RequiredDepth > 1:
			return fmt.Errorf("its reqd_work_group_size has a depth of %d, and launches have one or two dimensions", k.RequiredDepth)
		case l.local.given() && l.local.full() != required:
			return fmt.Errorf("%s is %v, and %s is %v", l.chooser, l.local, says, required)
		case required[1] == 1:
			required[1] = 0
		}
		l.local = required
		l.chooser = says
	}
	if err := l.settleGlobal(domain); err != nil || !l.local.given() {
		return err
	}
	return l.checkLocal()
}

func (l *launcher) settleGlobal(domain pixel.Size) error {
	switch {
	case l.Groups.given() && !l.local.given():
		return errors.New("--groups counts work-groups, whose size is not known; add --local")
	case l.Groups.given():
		l.global = Extent{l.Groups[0] * l.local[0]}
		if l.Groups[1] > 0 || l.local[1] > 1 {
			l.global[1] = l.Groups.full()[1] * l.local.full()[1]
		}
		if l.Global.given() && l.Global.full() != l.global.full() {
			return fmt.Errorf("%v groups of %v are %v work-items, and --global is %v", l.Groups, l.local, l.global, l.Global)
		}
	case l.Global.given():
		l.global = l.Global
	case l.Transposed():
		l.global = Extent{domain.H, domain.W}
	case l.Kernel.LaunchDims() == 2:
		l.global = Extent{domain.W, domain.H}
	case l.local[1] > 1:
		return fmt.Errorf("it asks only about dimension 0, so its launch is a row of %d, and --local %v has two dimensions; write --local %d, or add --global",
			domain.Pixels(), l.local, l.local.items())
	default:
		l.global = Extent{domain.Pixels()}
	}
	if slices.Max(l.global[:]) > math.MaxInt32 || l.global.items() > maxWorkItems {
		return fmt.Errorf("%v work-items are past the limit of %d along a side and 2^36 in all", l.global, math.MaxInt32)
	}
	return nil
}

func (l *launcher) checkLocal() error {
	local := l.local.full()
	global := l.global.full()
	for i, side := range []string{"x", "y"} {
		if most := l.device.MaxItems[i]; local[i] > most {
			return fmt.Errorf("%s is %v, and %s allows %d along %s (CL_DEVICE_MAX_WORK_ITEM_SIZES)", l.chooser, l.local, l.device.Name, most, side)
		}
	}
	if local.items() > l.Kernel.MaxGroup {
		return fmt.Errorf("%s is %v = %d work-items, and %s allows this kernel %d (CL_KERNEL_WORK_GROUP_SIZE); make it smaller",
			l.chooser, local, local.items(), l.device.Name, l.Kernel.MaxGroup)
	}
	if l.roundsUp() || l.dividedBy(local) {
		return nil
	}
	rounded := Step{Global: global}
	rounded.fit(local)
	if l.dims() == 1 && local[1] == 1 {
		rounded.Global[1] = 0
	}
	i := 0
	if global[0]%local[0] == 0 {
		i = 1
	}
	return fmt.Errorf("%s is %v, which does not divide the launch of %v (%d = %d x %d + %d); choose a size that does, "+
		"or if the kernel checks bounds give --global %v or write \"// @checks_bounds\" above it",
		l.chooser, l.local, l.global, global[i], global[i]/local[i], local[i], global[i]%local[i], Extent(rounded.Global))
}

// team picks work-groups for a kernel that shares memory within them: the same on every device, and 16x16 where that fits.
// One that tells its work-items apart along one side alone gets a row or a column, since more would share their slots.
func (l *launcher) team() Extent {
	side := 16
	for side > 1 && side*side > l.Kernel.MaxGroup {
		side /= 2
	}
	team := l.inDims(Extent{side, side})
	across := l.Kernel.Across
	switch {
	case l.dims() == 1 || across[0] == across[1]:
	case across[0]:
		team = Extent{side * side, 1}
	default:
		team = Extent{1, side * side}
	}
	return l.dividing(team)
}

// dividing shrinks a work-group until the launch can have it.
func (l *launcher) dividing(group Extent) Extent {
	for i := range l.dims() {
		room := l.Kernel.MaxGroup
		if i == 1 {
			room /= group[0]
		}
		group[i] = min(group[i], l.device.MaxItems[i], max(room, 1))
		for !l.roundsUp() && l.global[i]%group[i] != 0 {
			group[i]--
		}
	}
	return group
}

package plan

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// gpuGroup is the default work-group on a GPU. On float images it is up to twice as fast as the size that NVIDIA's
// driver picks.
var gpuGroup = Extent{32, 8}

// smallCPUGroup is for kernels with large private arrays. It is small because a CPU driver keeps a whole work-group's
// private memory on one thread's stack.
var smallCPUGroup = Extent{16, 4}

const maxWorkItems = 1 << 36

// launchSizer works out the global and local size of one launch.
type launchSizer struct {
	binding.Pass
	Shape
	device        Device
	global, local Extent // each has only one number in a 1D launch
	localOrigin   string // what chose the local size, for messages
}

// setLaunchSize sets a step's global and local size. The global size is rounded up only for a kernel that declares
// that it checks bounds.
func (b stepBuilder) setLaunchSize(s *Step, node *resolvedNode, pass binding.Pass, domain pixel.Size) error {
	l := launchSizer{Pass: pass, device: b.device}
	if node.Init == nil || node.Init.Kernel.Name != pass.Kernel.Name {
		l.Shape = node.Shape
	}
	if pass.Kernel.Fragment {
		s.Dims = 2
		s.Global = Extent{domain.W, domain.H}
		return refuseShape(node, pass)
	}
	k := pass.Kernel
	tilesByGroup := pass.GroupTile.W > 0 || pass.Tile.W > 0 && k.RequiredGroup == [2]int{1, 1}
	if tilesByGroup && l.Chosen() {
		l.Shape = Shape{}
		b.warnings.add(fmt.Sprintf("%s: on %s, %s makes a tile in each work-group of its own size, whatever launch is asked for", k.Place, b.device.Name, node.Name))
	}
	switch {
	case pass.GroupTile.W > 0:
		groups := tilesOver(domain, pass.GroupTile)
		domain = pixel.Size{W: groups.W * k.RequiredGroup[0], H: groups.H * k.RequiredGroup[1], D: domain.D}
	case pass.Tile.W > 0:
		domain = tilesOver(domain, pass.Tile)
	}

	if err := l.resolve(domain); err != nil {
		if l.Place != "" { // The shape is from a pipeline file, whose keys are the flags' names without the dashes.
			node.Place = l.Place
			err = errors.New(strings.ReplaceAll(err.Error(), "--", ""))
		}
		return fmt.Errorf("%s: %s cannot launch: %w", k.Place, k.Name, err)
	}
	if l.dims() == 3 && k.FromShader {
		return fmt.Errorf("%s: %s cannot launch: a shader's launch has one or two dimensions, and %v has three", k.Place, k.Name, l.global)
	}
	if k.LaunchDims() == 3 && domain.D > 1 && l.global[2] == 0 {
		b.warnings.add(fmt.Sprintf("%s: %s works on %d slices, and its launch of %v has no depth, so only z = 0 ran; give global or groups a third side",
			k.Place, k.Name, domain.D, l.global))
	}
	if k.ReturnBeforeBarrierLine > 0 {
		b.warnings.add(fmt.Sprintf("%s: %s may return at line %d, before a barrier; if only some of a group do, a GPU can hang, so skip the work and not the barrier",
			k.Place, k.Name, k.ReturnBeforeBarrierLine))
	}

	// Choose a work-group if neither the user nor the kernel has.
	tunable := b.device.GPU && !l.local.given() && !k.UsesLocalMemory && !k.DependsOnWorkGroup
	if !l.local.given() && k.UsesLocalMemory {
		l.local = l.cooperativeGroup()
		b.warnings.add(fmt.Sprintf("%s: %s uses local memory or barriers, and runs in work-groups of %v; if it expects others, give --local", k.Place, k.Name, l.local))
	}
	if !l.local.given() && k.HasLargePrivateArrays && !b.device.GPU {
		l.local = l.shrinkToFit(l.inDims(smallCPUGroup))
	}
	if fast := l.inDims(gpuGroup); !l.local.given() && b.device.GPU && fast.Items() <= k.MaxGroup && (l.roundsUp() || l.dividedBy(fast)) {
		l.local = fast
	}

	if tunable {
		s.Tuning = Tuning{Items: l.global.full(), RoundsUp: l.roundsUp()}
	}
	s.Dims = l.dims()
	s.Transposed = l.Transposed()
	s.Global = l.global.full()
	if l.local.given() {
		s.setGroup(l.local.full())
	}
	return nil
}

// RequiredGroup returns the work-group size that a kernel requires, or zero.
func RequiredGroup(k signature.Kernel) Extent {
	if k.RequiredGroup[0] == 0 {
		return Extent{}
	}
	return Extent{k.RequiredGroup[0], k.RequiredGroup[1], k.RequiredDepth}.full()
}

// tilesOver returns how many tiles cover a domain, across and down.
func tilesOver(domain, tile pixel.Size) pixel.Size {
	return pixel.Size{W: (domain.W + tile.W - 1) / tile.W, H: (domain.H + tile.H - 1) / tile.H, D: domain.D}
}

// refuseShape returns an error if the user has chosen the launch of a fragment shader.
func refuseShape(node *resolvedNode, pass binding.Pass) error {
	if !node.Shape.Chosen() {
		return nil
	}
	chosen := "--local, --global and --groups"
	if node.Shape.Place != "" {
		node.Place = node.Shape.Place
		chosen = "local, global and groups"
	}
	return fmt.Errorf("%s: GL draws %s as a fragment shader, once for each pixel, so %s do not apply", pass.Kernel.Place, node.Name, chosen)
}

// setGroup sets the work-group size, and rounds the global size up to a multiple of it.
func (s *Step) setGroup(group Extent) {
	s.Local = group
	for i, n := range group {
		if n > 1 {
			s.Global[i] = (max(s.Global[i], 1) + n - 1) / n * n
		}
	}
	if s.Global[2] > 1 {
		s.Dims = 3
	}
}

// InGroups returns the step with another work-group size, for tuning, and reports whether its result stays the same.
func (s Step) InGroups(group Extent) (Step, bool) {
	s.Global = s.Tuning.Items
	s.setGroup(group)
	return s, s.Tuning.RoundsUp || s.Global == s.Tuning.Items
}

func (l *launchSizer) dims() int {
	if l.global[2] > 1 {
		return 3
	}
	return 1 + min(l.global[1], 1)
}

// inDims returns a work-group with as many dimensions as the launch.
func (l *launchSizer) inDims(group Extent) Extent {
	if l.dims() == 1 {
		return Extent{group.Items()}
	}
	return group
}

func (l *launchSizer) roundsUp() bool { return l.ChecksBounds && !l.Global.given() }

func (l *launchSizer) dividedBy(group Extent) bool {
	return l.undividedSide(group) < 0
}

// undividedSide returns the first dimension in which a work-group does not divide the launch, or -1.
func (l *launchSizer) undividedSide(group Extent) int {
	for i, side := range group.Sides() {
		if l.global.Sides()[i]%side != 0 {
			return i
		}
	}
	return -1
}

// resolve applies what the user and the kernel ask for, and checks the result against every limit.
func (l *launchSizer) resolve(domain pixel.Size) error {
	k := l.Kernel
	l.local = l.Local
	l.localOrigin = "--local"
	if l.Global.given() && l.Groups.given() && !l.local.given() {
		l.global = l.Global
		if !l.dividedBy(l.Groups) {
			return fmt.Errorf("--groups %v does not divide --global %v", l.Groups, l.Global)
		}
		l.local = Extent{l.Global[0] / l.Groups[0], l.Global[1] / l.Groups.Sides()[1], l.Global[2] / l.Groups.Sides()[2]}
		l.localOrigin = "--global over --groups"
	}

	if required := RequiredGroup(k); required.given() {
		says := "its reqd_work_group_size"
		if k.Language == source.GLSL {
			says = "its local_size"
		}
		switch {
		case l.local.given() && l.local.full() != required:
			return fmt.Errorf("%s is %v, and %s is %v", l.localOrigin, l.local, says, required)
		case required.Items() == required[0]:
			required[1] = 0
		}
		l.local = required
		l.localOrigin = says
	}

	if err := l.resolveGlobal(domain); err != nil || !l.local.given() {
		return err
	}
	return l.checkLocal()
}

// resolveGlobal sets the global size: from --groups, from --global, or else to one work-item for each element.
func (l *launchSizer) resolveGlobal(domain pixel.Size) error {
	switch {
	case l.Groups.given() && !l.local.given():
		return errors.New("--groups counts work-groups, whose size is not known; add --local")
	case l.Groups.given():
		l.global = Extent{l.Groups[0] * l.local[0]}
		if l.Groups[1] > 0 || l.local[1] > 1 {
			l.global[1] = l.Groups.full()[1] * l.local.full()[1]
		}
		if depth := l.Groups.Sides()[2] * l.local.Sides()[2]; depth > 1 {
			l.global = Extent{l.global[0], l.global.Sides()[1], depth}
		}
		if l.Global.given() && l.Global.full() != l.global.full() {
			return fmt.Errorf("%v groups of %v are %v work-items, and --global is %v", l.Groups, l.local, l.global, l.Global)
		}
	case l.Global.given():
		l.global = l.Global
	case l.Kernel.LaunchDims() == 3:
		l.global = Extent{domain.W, domain.H, domain.D}
	case l.Transposed():
		l.global = Extent{domain.H, domain.W}
	case l.Kernel.LaunchDims() == 2:
		l.global = Extent{domain.W, domain.H}
	case l.local.Items() > l.local[0]:
		return fmt.Errorf("it asks only about dimension 0, so its launch is a row of %d, and --local %v has more dimensions; write --local %d, or add --global",
			domain.Pixels(), l.local, l.local.Items())
	default:
		l.global = Extent{domain.Pixels()}
	}
	if slices.Max(l.global[:]) > math.MaxInt32 || l.global[0]*l.global.Sides()[1] > maxWorkItems/l.global.Sides()[2] {
		return fmt.Errorf("%v work-items are past the limit of %d along a side and 2^36 in all", l.global, math.MaxInt32)
	}
	return nil
}

// checkLocal refuses a work-group that is too large or that does not divide the launch.
func (l *launchSizer) checkLocal() error {
	local := l.local.full()
	global := l.global.full()
	for i, side := range []string{"x", "y", "z"} {
		if most := l.device.MaxItems[i]; local[i] > most {
			return fmt.Errorf("%s is %v, and %s allows %d along %s (CL_DEVICE_MAX_WORK_ITEM_SIZES)", l.localOrigin, l.local, l.device.Name, most, side)
		}
	}
	if local.Items() > l.Kernel.MaxGroup {
		return fmt.Errorf("%s is %v = %d work-items, and %s allows this kernel %d (CL_KERNEL_WORK_GROUP_SIZE); make it smaller",
			l.localOrigin, local, local.Items(), l.device.Name, l.Kernel.MaxGroup)
	}
	if l.roundsUp() || l.dividedBy(local) {
		return nil
	}

	// Name the dimension that does not divide, and suggest a global size that would.
	rounded := Step{Global: global}
	rounded.setGroup(local)
	if l.dims() == 1 && local[1] == 1 {
		rounded.Global[1] = 0
	}
	i := l.undividedSide(local)
	global = global.Sides()
	return fmt.Errorf("%s is %v, which does not divide the launch of %v (%d = %d x %d + %d); choose a size that does, "+
		"or if the kernel checks bounds give --global %v or write \"// @checks_bounds\" above it",
		l.localOrigin, l.local, l.global, global[i], global[i]/local[i], local[i], global[i]%local[i], rounded.Global)
}

// cooperativeGroup picks the work-group of a kernel that uses local memory or barriers. It is the same on every
// device: 16x16 where that fits. A kernel that reads its local ID in only one dimension gets a row or a column,
// because the work-items of a second row would share slots of local memory with the first.
func (l *launchSizer) cooperativeGroup() Extent {
	side := 16
	for side > 1 && side*side > l.Kernel.MaxGroup {
		side /= 2
	}
	group := l.inDims(Extent{side, side})
	across := l.Kernel.LocalIDDims
	switch {
	case l.dims() == 1 || across[0] == across[1]:
	case across[0]:
		group = Extent{side * side, 1}
	default:
		group = Extent{1, side * side}
	}
	return l.shrinkToFit(group)
}

// shrinkToFit shrinks a work-group until the device allows it and it divides the launch.
func (l *launchSizer) shrinkToFit(group Extent) Extent {
	for i := range min(l.dims(), 2) {
		limit := l.Kernel.MaxGroup
		if i == 1 {
			limit /= group[0]
		}
		group[i] = min(group[i], l.device.MaxItems[i], max(limit, 1))
		for !l.roundsUp() && l.global[i]%group[i] != 0 {
			group[i]--
		}
	}
	return group
}

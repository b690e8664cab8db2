package plan

import (
	"fmt"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/pixel"
)

// gpuGroup is up to twice as fast on float images as the size that NVIDIA's driver picks.
var gpuGroup = [2]int{32, 8}

// shape sets the launch size. The global size is rounded up only for a kernel that declares that it checks bounds.
func (s *Step) shape(pass binding.Pass, domain pixel.Size, device Device) error {
	k := pass.Kernel
	s.Dims, s.Global = 2, [2]int{domain.W, domain.H}
	group := gpuGroup
	if k.Dims == 1 && k.RequiredGroup[1] <= 1 {
		s.Dims, s.Global, group = 1, [2]int{domain.Pixels(), 1}, [2]int{gpuGroup[0] * gpuGroup[1], 1}
	}
	required := k.RequiredGroup[0] > 0
	if required {
		group = k.RequiredGroup
	}
	fits := pass.ChecksBounds || s.Global[0]%group[0] == 0 && s.Global[1]%group[1] == 0
	switch {
	case required && group[0]*group[1] > k.MaxGroup:
		return fmt.Errorf("%s: %s requires work-groups of %dx%d = %d items, and %s allows it %d; make reqd_work_group_size smaller",
			k.Place, k.Name, group[0], group[1], group[0]*group[1], device.Name, k.MaxGroup)
	case required && !fits:
		return fmt.Errorf("%s: %s requires work-groups of %dx%d, which do not divide its launch of %dx%d; "+
			"choose a size that they divide, or check bounds and write \"// @checks_bounds\" above the kernel",
			k.Place, k.Name, group[0], group[1], s.Global[0], s.Global[1])
	case required, fits && device.GPU && group[0]*group[1] <= k.MaxGroup:
		s.fit(group)
	}
	return nil
}

func (s *Step) fit(group [2]int) {
	s.Local = group
	for i, n := range group {
		s.Global[i] = (s.Global[i] + n - 1) / n * n
	}
}

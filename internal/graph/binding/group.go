package binding

import (
	"errors"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// readGroup reads @group, the work-group size that the kernel runs in. If the device does not allow that size, the
// longer side is halved until it fits, so that powers of two stay powers of two.
func (p *Pass) readGroup(text string) error {
	if p.Kernel.RequiredGroup != [2]int{} {
		return errors.New("the kernel's own work-group size holds")
	}
	group, err := parseGrid(text)
	if err != nil {
		return err
	}

	for !fitsDevice(p.Kernel, group.Pixels()) {
		if group.H >= group.W {
			group.H /= 2
		} else {
			group.W /= 2
		}
	}
	p.Kernel.RequiredGroup = [2]int{group.W, group.H}
	return nil
}

// readGroupTile reads @group_tile, the pixels that one work-group makes.
func (p *Pass) readGroupTile(text string) error {
	if p.Kernel.RequiredGroup == [2]int{} {
		return errors.New("the kernel needs a reqd_work_group_size, or a @group before this")
	}
	tile, err := pixel.ParseFlatSize(text)
	if err != nil {
		return err
	}
	p.GroupTile = tile
	p.ChecksBounds = true
	return nil
}

// fitsDevice reports whether the kernel can run in work-groups of that many items. It is true for a kernel that no
// driver has built.
func fitsDevice(k signature.Kernel, items int) bool { return k.MaxGroup == 0 || items <= k.MaxGroup }

// canLaunch reports whether the device allows the kernel's reqd_work_group_size, if it has one.
func canLaunch(k signature.Kernel) bool { return fitsDevice(k, k.RequiredGroup[0]*k.RequiredGroup[1]) }

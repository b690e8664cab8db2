package binding

import (
	"errors"

	"example.com/kernelscope/internal/lang/signature"
)

// readGroup takes @group: the work-group that the kernel runs in, or a smaller one where the device allows no more.
// The longer side is halved until it fits, so powers of two stay so.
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

// fitsDevice reports whether the kernel can run in work-groups of that many items. One that no driver has built can.
func fitsDevice(k signature.Kernel, items int) bool { return k.MaxGroup == 0 || items <= k.MaxGroup }

// canLaunch reports whether the device allows the kernel's reqd_work_group_size, if it has one.
func canLaunch(k signature.Kernel) bool { return fitsDevice(k, k.RequiredGroup[0]*k.RequiredGroup[1]) }

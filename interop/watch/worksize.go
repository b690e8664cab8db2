package watch

import (
	"fmt"
	"slices"
	"strings"
)

func (p *process) onBadWorkSize(r *record) {
	if k := p.kernels[r.number(0)]; k != nil {
		why := explainWorkSize(r.list(0), r.list(1), r.list(2), r.list(3), r.number(1), r.number(2))
		k.refused = append(k.refused, p.addFinding("work-size", r.call, "kernel "+k.name, failedWith(r.code)+why))
	}
}

// explainWorkSize says which limit the work size of a refused launch breaks. It returns "" if it finds none.
func explainWorkSize(global, local, required, axisLimits []uint64, kernelLimit, deviceLimit uint64) string {
	if nth(required, 0) != 0 && (len(local) == 0 || !slices.Equal(required, slices.Concat(local, []uint64{1, 1})[:3])) {
		return fmt.Sprintf(": the kernel's reqd_work_group_size is %s, and the local size is not", sizeText(required))
	}

	items := uint64(1)
	for axis, n := range local {
		if limit := nth(axisLimits, axis); limit != 0 && n > limit {
			return fmt.Sprintf(": the local size is %s, and the device takes at most %d along axis %d",
				sizeText(local), limit, axis)
		}
		items *= n
	}
	switch {
	case items == 0:
		return fmt.Sprintf(": the local size, %s, has a zero", sizeText(local))
	case items > deviceLimit:
		return fmt.Sprintf(": the local size %s is %d work-items, and the device takes at most %d",
			sizeText(local), items, deviceLimit)
	case items > kernelLimit:
		return fmt.Sprintf(": the local size %s is %d work-items, and this kernel takes at most %d",
			sizeText(local), items, kernelLimit)
	}

	for axis, n := range local {
		if all := nth(global, axis); all%n != 0 {
			return fmt.Sprintf(": the global size %s is no multiple of the local size %s: "+
				"%d = %d*%d + %d, and the next multiple is %d",
				sizeText(global), sizeText(local), all, all/n, n, all%n, (all/n+1)*n)
		}
	}
	return ""
}

func sizeText(sides []uint64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(sides), "[]"), " ", "x")
}

package perpixel

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// FusedFunction is one function of a fused kernel.
type FusedFunction struct {
	Source *source.Source
	Kernel signature.Kernel
	From   map[int]int // maps a parameter of Kernel to the earlier link whose result it gets
}

// Fuse returns a program with one kernel that does the work of all the links, and writes the last link's result.
// The kernel takes the output and its size, and then for each link the function's own parameters that are not in From.
// If strides is true, each work-item loops along its row, so a launch of any width covers the picture.
func Fuse(name string, links []FusedFunction, strides bool) *source.Source {
	fused := source.FromText(source.BuiltInPrefix+name, "")
	var text, body strings.Builder
	var parts []string
	params := []string{"write_only image2d_t kernelscope_out", "int2 kernelscope_sides"}
	for i, link := range links {
		f := link.Kernel.Function
		part := slices.Index(parts, f.Program)
		if part < 0 {
			part = len(parts)
			parts = append(parts, f.Program)
			isolated := strings.ReplaceAll(f.Program, source.FunctionPrefix, privateName("", part))
			text.WriteString(fused.Append(link.Source, isolated) + "\n")
		}

		var names []string
		computed := map[int]bool{}
		for at, param := range link.Kernel.Params[:link.Kernel.Function.OwnParams()] {
			if from, linked := link.From[at]; linked {
				names = append(names, resultName(from))
				computed[at] = true
				continue
			}
			names = append(names, fmt.Sprintf("kernelscope_%d_%s", i, param.Name))
			params = append(params, declare(param.Type, names[at]))
		}
		body.WriteString(callText(resultName(i), privateName(f.Name, part), f, names, computed))
	}

	walk := singlePixel
	if strides {
		walk = stridedRow
	}
	fused.Text = text.String() + source.AtLine(1) + kernelText(name, params, "kernelscope_sides", "kernelscope_out", body.String(), resultName(len(links)-1), walk)
	return fused
}

// resultName returns the name of the variable that holds a link's result.
func resultName(link int) string { return fmt.Sprintf("kernelscope_c%d", link) }

// privateName returns what a top-level name becomes in one of the programs that are fused.
func privateName(name string, part int) string {
	return fmt.Sprintf("%s%d_%s", source.FunctionPrefix, part, name)
}

func declare(t signature.Type, name string) string {
	if t.Const {
		return fmt.Sprintf("const %v %s", t, name)
	}
	return fmt.Sprintf("%s %v %s", t.Access, t, name)
}

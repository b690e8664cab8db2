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
// Unless batch is zero, each work-item loops along its row and reads that many pixels at a time, so a launch of any
// width covers the picture.
func Fuse(name string, links []FusedFunction, batch int) *source.Source {
	program := newJoinedProgram(name)
	params := []string{"write_only image2d_t kernelscope_out", "int2 kernelscope_sides"}
	var body, reads strings.Builder
	for i, link := range links {
		f := link.Kernel.Function
		var names []string
		computed := map[int]bool{}
		for at, param := range link.Kernel.Params[:f.OwnParams()] {
			if from, linked := link.From[at]; linked {
				names = append(names, resultName(from))
				computed[at] = true
				continue
			}
			names = append(names, paramName(i, param))
			params = append(params, declare(param.Type, names[at]))
			if batch > 0 && !f.Passes(at) {
				pixels := fmt.Sprintf("kernelscope_pixels%d_%d", i, at)
				fmt.Fprintf(&reads, "float4 %s[%d]; %s%[1]s[kernelscope_k] = read_imagef(%[4]s, kernelscope_edge, %s); ", pixels, batch, eachOfBatch(batch), names[at], pixelOfBatch)
				names[at] = pixels + "[kernelscope_k]"
				computed[at] = true
			}
		}
		body.WriteString(callText(resultName(i), program.addFunction(link), f, names, computed))
	}

	result := resultName(len(links) - 1)
	work := onePixel(body.String(), "kernelscope_out", result)
	if batch > 0 {
		work = fmt.Sprintf("for (int2 kernelscope_first = kernelscope_p; kernelscope_first.x < kernelscope_size.x; kernelscope_first.x += %d * get_global_size(0)) "+
			"{ %s%s{ kernelscope_p = %s; %sif (kernelscope_p.x < kernelscope_size.x) write_imagef(kernelscope_out, kernelscope_p, %s); } }",
			batch, &reads, eachOfBatch(batch), pixelOfBatch, &body, result)
	}
	program.source.Text += source.AtLine(1) + kernelText(name, params, "kernelscope_sides", work)
	return program.source
}

// pixelOfBatch is the position of pixel kernelscope_k of a batch. The pixels lie a whole launch width apart.
const pixelOfBatch = "kernelscope_first + (int2)(kernelscope_k * (int)get_global_size(0), 0)"

// eachOfBatch returns the head of a loop over the pixels of a batch.
func eachOfBatch(batch int) string {
	return fmt.Sprintf(`_Pragma("unroll") for (int kernelscope_k = 0; kernelscope_k < %d; kernelscope_k++) `, batch)
}

// joinedProgram is a source that holds the programs of several functions, each once and under private names.
type joinedProgram struct {
	source *source.Source
	parts  []string
}

func newJoinedProgram(name string) *joinedProgram {
	return &joinedProgram{source: source.FromText(source.BuiltInPrefix+name, "").Edited("")}
}

// addFunction adds a function's program unless it is there already, and returns the function's private name.
func (j *joinedProgram) addFunction(link FusedFunction) string {
	f := link.Kernel.Function
	part := slices.Index(j.parts, f.Program)
	if part < 0 {
		part = len(j.parts)
		j.parts = append(j.parts, f.Program)
		isolated := strings.ReplaceAll(f.Program, source.FunctionPrefix, privateName("", part))
		text := j.source.Append(link.Source, isolated)
		j.source.Text += text + "\n"
	}
	return privateName(f.Name, part)
}

// paramName returns the name of the kernel's parameter that stands for a parameter of a link.
func paramName(link int, param signature.Param) string {
	return fmt.Sprintf("kernelscope_%d_%s", link, param.Name)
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

package doctor

import (
	"errors"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/interop/doctor/diagnosis"
)

// surveyClang looks for the clang that the viewer would use. A full run also checks that it can read a kernel.
func (s *session) surveyClang() diagnosis.Result {
	path, err := clc.FindClang()
	if errors.Is(err, clc.ErrNoClang) {
		return diagnosis.Result{Outcome: diagnosis.Absent, Detail: "it is not installed"}
	}
	if err != nil {
		return diagnosis.Result{Outcome: diagnosis.Fail, Detail: err.Error()}
	}
	if !s.Full {
		return diagnosis.Result{Outcome: diagnosis.Pass, Detail: path}
	}

	tree, err := clc.Parse(source.FromText("a test kernel", "kernel void k(global float4 *p) { p[get_global_id(0)] = 0; }"), clc.Device{})
	switch {
	case err != nil:
		return diagnosis.Result{Outcome: diagnosis.Fail, Detail: err.Error()}
	case tree.Failed || len(tree.Functions()) != 1:
		return diagnosis.Result{Outcome: diagnosis.Fail, Detail: path + " cannot read a plain kernel"}
	}
	return diagnosis.Result{Outcome: diagnosis.Pass, Detail: path}
}

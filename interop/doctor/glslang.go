package doctor

import (
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/interop/doctor/diagnosis"
)

// surveyGlslang looks for the glslang that the viewer would use.
func surveyGlslang() diagnosis.Result {
	path, err := shader.FindGlslang()
	if err != nil {
		return diagnosis.Result{Outcome: diagnosis.Absent, Detail: "it is not installed, and only shaders in GLSL need it"}
	}
	return diagnosis.Result{Outcome: diagnosis.Pass, Detail: path}
}

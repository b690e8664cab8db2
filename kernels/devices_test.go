package kernels

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/testkit"
)

// Each kind of device takes other branches of subgroup.h, which clang must understand without that device's driver.
func TestClangReadsTheBranchesOfOtherDevices(t *testing.T) {
	testkit.Slow(t, "it runs clang for each device")
	const subgroups = "#define KERNELSCOPE_SUBGROUPS 1\n"
	for name, device := range map[string]clc.Device{
		"NVIDIA":  {Triple: "nvptx64-nvidia-nvcl", Extensions: strings.Fields("cl_nv_pragma_unroll cl_khr_fp64 cl_khr_int64_base_atomics")},
		"AMD":     {Triple: "amdgcn-amd-amdhsa", Extensions: strings.Fields("cl_khr_subgroups cl_khr_fp16 cl_amd_media_ops"), Macros: subgroups},
		"Intel":   {Extensions: strings.Fields("cl_intel_subgroups"), Macros: subgroups},
		"Khronos": {Extensions: strings.Fields("cl_khr_subgroups cl_khr_subgroup_ballot cl_khr_subgroup_shuffle"), Macros: subgroups},
		"ARM64":   {Triple: "aarch64-unknown-unknown", Macros: "#define KERNELSCOPE_CPU 1\n"},
		"32 bits": {Triple: "spir"},
	} {
		for _, builtIn := range []string{"statistics", "histogram", "gaussian"} {
			src, err := Load(builtIn)
			testkit.Must(t, err)
			tree, err := clc.Parse(src, device)
			testkit.Must(t, err)
			if tree.Failed {
				t.Errorf("%s on %s: %.600s", builtIn, name, src.Explain(tree.Log))
			}
		}
	}
}

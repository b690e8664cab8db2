package doctor

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestILModuleIsValid(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "run.spv", string(ilModule()))
	testkit.Run(t, dir, "spirv-val", "--target-env", "opencl1.2", "run.spv")
	text := testkit.Run(t, dir, "spirv-dis", "run.spv").String()
	if !strings.Contains(text, `OpEntryPoint Kernel %6 "run"`) || !strings.Contains(text, "12648430") {
		t.Errorf("the module is:\n%s", text)
	}
}

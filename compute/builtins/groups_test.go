package builtins_test

import (
	"os"
	"os/exec"
	"testing"
)

// PoCL reads its limit on the work-group size only once, so this test runs the tests of the built-ins that depend on
// work-groups again in another process.
func TestBuiltInsRunInSmallWorkGroups(t *testing.T) {
	if !device(t).Device.IsPoCL() {
		t.Skip("only PoCL can be told to allow smaller work-groups")
	}

	const tests = "^(TestHistogram|TestEqualize|TestStatistics|TestGaussianSpreadsNaNOverItsRadiusAlone)$"
	cmd := exec.Command("/proc/self/exe", "-test.run="+tests)
	cmd.Env = append(os.Environ(), "POCL_MAX_WORK_GROUP_SIZE=8")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

package cl

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// mockDevices runs the calling test again in a process whose only driver is testdata/driver.c. In that process it
// returns the mock's devices. In the original process it returns nil.
func mockDevices(t *testing.T) []Device {
	t.Helper()
	const marker = "KERNELSCOPE_TEST_DRIVER"
	if os.Getenv(marker) != "" {
		platforms, err := Platforms()
		testkit.Must(t, err)
		if len(platforms) != 1 || len(platforms[0].Devices()) != 3 {
			t.Fatalf("the loader has %d platforms, and not the mock alone", len(platforms))
		}
		return platforms[0].Devices()
	}

	dir := t.TempDir()
	library := filepath.Join(dir, "libmock.so")
	testkit.Run(t, "testdata", "clang", "-shared", "-fPIC", "-o", library, "driver.c")
	testkit.Write(t, dir, "mock.icd", library+"\n")
	cmd := exec.Command("/proc/self/exe", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "OCL_ICD_VENDORS="+dir, "OCL_ICD_FILENAMES=", marker+"=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return nil
}

func TestNullGLContextInfoEntryIsNotCalled(t *testing.T) {
	for _, d := range mockDevices(t) {
		_, err := d.RunsGL(GLContext{Context: 1, EGLDisplay: 1})
		testkit.WantError(t, err, "no clGetGLContextInfoKHR")
	}
}

func TestADeviceIsAskedWhetherItAssumesLinearTiling(t *testing.T) {
	for _, d := range mockDevices(t) {
		x, err := d.External()
		testkit.Must(t, err)
		if x.AssumesLinear() != (d.Name == "linear") {
			t.Errorf("for the device %q, AssumesLinear is %v", d.Name, x.AssumesLinear())
		}
	}
}

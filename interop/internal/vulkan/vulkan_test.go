package vulkan

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// No software driver exports semaphores, so this test runs on the mock in testdata/loader.c. It starts itself again in
// a process that finds the mock before the real loader.
func TestOnlyWhatTheDriverOffersIsAskedFor(t *testing.T) {
	const marker = "KERNELSCOPE_TEST_VULKAN"
	if os.Getenv(marker) == "" {
		dir := t.TempDir()
		testkit.Run(t, "testdata", "clang", "-shared", "-fPIC", "-o", filepath.Join(dir, "libvulkan.so.1"), "loader.c")
		t.Setenv("LD_LIBRARY_PATH", dir)
		t.Setenv(marker, "1")
		if out, err := exec.Command("/proc/self/exe", "-test.run=^"+t.Name()+"$").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	all, err := List()
	testkit.Must(t, err)
	if len(all) != 3 || all[0].Exports || all[1].Exports || !all[2].Exports {
		t.Errorf("only the last of these exports: %+v", all)
	}
	gpu := [16]byte{7}
	testkit.WantError(t, errorOf(Open([16]byte{8}, [16]byte{3})), "none of its devices")
	testkit.WantError(t, errorOf(Open(gpu, [16]byte{4})), "not the one that GL uses")
	testkit.WantError(t, errorOf(Open(gpu, [16]byte{2})), "cannot export")
	d, err := Open(gpu, [16]byte{3})
	testkit.Must(t, err)
	defer d.Close()

	image, err := d.NewImage(pixel.Size{W: 64, H: 2}, pixel.RGBA8)
	testkit.Must(t, err)
	if !image.Dedicated() || image.Bytes() != 512 || image.RowPitch() != 0 {
		t.Errorf("the image has %d bytes, and dedicated is %v", image.Bytes(), image.Dedicated())
	}
	image.Close()
	testkit.WantError(t, errorOf(d.NewImage(pixel.Size{W: 65, H: 2}, pixel.RGBA8)), "larger than the device allows", "64x64")
	testkit.WantError(t, errorOf(d.NewImage(pixel.Size{W: 2, H: 2}, pixel.RGBA32F)), "cannot export such an image")
	testkit.WantError(t, errorOf(d.NewBuffer(1<<17)), "the GPU is out of memory")
	testkit.WantError(t, errorOf(d.NewBuffer(1<<21)), "no memory of its own that can hold")

	d.Tiling = Linear
	image, err = d.NewImage(pixel.Size{W: 37, H: 3}, pixel.RGBA8)
	testkit.Must(t, err)
	defer image.Close()
	if image.RowPitch() != 256 || image.Bytes() != 768 {
		t.Errorf("the linear image has %d bytes in rows of %d", image.Bytes(), image.RowPitch())
	}
}

func errorOf[T any](_ T, err error) error { return err }

package render

import (
	"runtime"
	"testing"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/testkit"
)

// Mesa 22 never reuses a name, so names grow large in a long run.
func TestLiveObjectsSeesObjectsAfterManyHaveBeenDeleted(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	c, err := NewHeadless()
	testkit.Must(t, err)
	defer c.Close()
	before := LiveObjects()
	var name uint32
	for range 200_000 {
		gl.CreateBuffers(1, &name)
		gl.DeleteBuffers(1, &name)
	}
	gl.CreateBuffers(1, &name)
	if more := LiveObjects() - before; more != 1 {
		t.Errorf("with buffer %d there are %d more objects", name, more)
	}
	gl.DeleteBuffers(1, &name)
	if more := LiveObjects() - before; more != 0 {
		t.Errorf("%d objects are left", more)
	}
	testkit.Must(t, check("count"))
}

package compute

import (
	"bytes"
	"os"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// A copy that skipped any bytes would overstate the device's limit.
func TestEachTimedCopyCopiesItsBytesAndNoMore(t *testing.T) {
	c := newTestContext(t, os.Getenv("KERNELSCOPE_TEST_DEVICE"), true)
	defer c.Close()

	const words = 9001
	const copied = words * copyWordBytes
	const allocated = copied + 1024
	timer, err := c.NewCopyTimer(allocated)
	testkit.Must(t, err)
	defer timer.Close()
	want := make([]byte, allocated)
	testkit.Must(t, c.Queue.ReadBuffer(timer.from, want))
	if bytes.Count(want, []byte{0}) > allocated/100 {
		t.Error("the source has not been filled")
	}
	clear(want[copied:])

	for _, method := range timer.methods {
		got := make([]byte, allocated)
		testkit.Must(t, c.Queue.WriteBuffer(timer.to, got))
		_, err := timer.run(method, words)
		testkit.Must(t, err)
		testkit.Must(t, c.Queue.ReadBuffer(timer.to, got))
		if !bytes.Equal(got, want) {
			t.Errorf("%s has not copied exactly its words", method.name)
		}
	}
}

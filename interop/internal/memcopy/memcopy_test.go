package memcopy

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestCopiesEveryByteAndNoMore(t *testing.T) {
	for _, n := range []int{0, 5, 2*bytesPerThread + 1, 9*bytesPerThread + 7} {
		from := make([]byte, n)
		to := make([]byte, n+1)
		_, _ = rand.NewChaCha8([32]byte{}).Read(from)
		Copy(to, from)
		if !bytes.Equal(to, append(from, 0)) {
			t.Errorf("%d bytes came out wrong", n)
		}
	}
}

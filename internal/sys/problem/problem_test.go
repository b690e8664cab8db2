package problem

import (
	"errors"
	"fmt"
	"testing"
)

func TestOf(t *testing.T) {
	build := WithLog("k.cl does not build:", "k.cl:1: first\nk.cl:2: second")
	const text = "k.cl does not build:\nk.cl:1: first\nk.cl:2: second"
	for _, c := range []struct {
		err  error
		want Error
	}{
		{errors.New("one line"), Error{"one line", "one line"}},
		{errors.New("two\nlines"), Error{"two\nlines", "two"}},
		{build, Error{text, "k.cl:1: first"}},
		{fmt.Errorf("p.toml:3: %w", build), Error{"p.toml:3: " + text, "k.cl:1: first"}},
	} {
		if got := Of(c.err); got != c.want {
			t.Errorf("got %#v, want %#v", got, c.want)
		}
	}
}

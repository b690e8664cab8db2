package kernels

import "testing"

func TestEveryBuiltInHasASummary(t *testing.T) {
	for _, name := range Names() {
		if Summary(name) == "" {
			t.Errorf("%s has no summary", name)
		}
	}
	if got := Summary("copy"); got != "Passes the picture on as it is. An output of another size takes the nearest pixels." {
		t.Errorf("the summary of copy is %q", got)
	}
}

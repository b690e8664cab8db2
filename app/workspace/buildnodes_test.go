package workspace

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestNodesBuildSideBySideAndTheFirstNodesErrorCounts(t *testing.T) {
	w, err := Load(LoadRequest{Pipeline: Pipeline{Kernels: []string{"invert", "gaussian", "median", "gaussian"}}})
	testkit.Must(t, err)

	synctest.Test(t, func(t *testing.T) {
		var lock sync.Mutex
		var started []*source.Source
		mayEnd := map[*source.Source]chan struct{}{}
		for _, n := range w.Nodes {
			mayEnd[n.Source] = make(chan struct{})
		}
		var fail Compiler = func(src *source.Source) ([]signature.Kernel, error) {
			lock.Lock()
			started = append(started, src)
			lock.Unlock()
			<-mayEnd[src]
			return nil, errors.New("a mistake in " + src.Name())
		}

		outcome := make(chan error)
		go func() { outcome <- w.BindKernels(fail, RefuseInvalid) }()
		synctest.Wait()
		if len(started) != 3 {
			t.Errorf("%d builds are under way, want one for each of the 3 different sources", len(started))
		}

		for _, n := range slices.Backward(w.Nodes) {
			select {
			case <-mayEnd[n.Source]:
			default:
				close(mayEnd[n.Source])
			}
			synctest.Wait()
		}
		testkit.WantError(t, <-outcome, "a mistake in "+w.Nodes[0].Source.Name())
	})
}

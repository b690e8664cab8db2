package isolation

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) {
	ServeChild()
	testkit.Main(m)
}

func TestOnlyTheSourceThatKillsTheCompilerIsBlamed(t *testing.T) {
	testkit.Slow(t, "it starts three workers")
	devices, err := compute.Devices("cpu")
	testkit.Must(t, err)
	if !devices[0].IsPoCL() {
		t.Skip("the processor's driver is not PoCL")
	}
	workers := NewWorkerSupervisor(compute.Number(devices[0]), ShaderBuildOptions{})
	defer workers.FreeDead()
	defer workers.Stop()

	const guilty = 1
	errs := make([]error, 3)
	var builds sync.WaitGroup
	for i := range errs {
		src := source.FromText("k.cl", fmt.Sprintf("kernel void k(global int *out) { out[0] = %d; }", i))
		if i == guilty {
			src = source.ForDriver("the crash", "#pragma clang __debug crash\n")
		}
		builds.Go(func() { _, errs[i] = workers.Build(src) })
	}
	builds.Wait()

	for i, err := range errs {
		if i == guilty && !errors.Is(err, worker.ErrCompilerDied) || i != guilty && err != nil {
			t.Errorf("build %d: %v", i, err)
		}
	}
}

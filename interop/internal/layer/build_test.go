package layer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// checkLoads fails the test unless the dynamic linker loads the library. The linker only warns about a library that it
// cannot preload, so the exit status would not show it.
func checkLoads(t *testing.T, path string) {
	t.Helper()
	maps := testkit.Run(t, "", "env", "LD_PRELOAD="+path, "cat", "/proc/self/maps").String()
	if !strings.Contains(maps, fileName("emulation")) {
		t.Fatalf("%s was not loaded", path)
	}
}

func TestADamagedCacheIsRepairedConcurrently(t *testing.T) {
	testkit.Slow(t, "it compiles a layer several times")
	testkit.NeedEmulation(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	path, err := findOrBuild("emulation")
	testkit.Must(t, err)
	good := []byte(testkit.Read(t, path))
	flipped := slices.Clone(good)
	flipped[len(good)/2] ^= 1
	damages := map[string][]byte{"empty": {}, "zeroed": make([]byte, len(good)), "flipped": flipped, "cut": good[:len(good)/2]}
	for name, damaged := range damages {
		testkit.Must(t, os.WriteFile(path, damaged, 0o644))
		if _, intact := readChecked(path); intact {
			t.Errorf("a library that is %s passes for whole", name)
		}
	}

	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			again, err := findOrBuild("emulation")
			if _, intact := readChecked(again); err != nil || again != path || !intact {
				t.Errorf("got %q, whole: %v, %v", again, intact, err)
			}
		})
	}
	all.Wait()
	checkLoads(t, path)
}

func TestWithoutACacheOneCopyLivesInMemory(t *testing.T) {
	testkit.Slow(t, "it compiles a layer")
	testkit.NeedEmulation(t)
	// Not even root can make a folder under a file.
	t.Setenv("XDG_CACHE_HOME", filepath.Join(testkit.Write(t, t.TempDir(), "file", ""), "cache"))
	path, err := findOrBuild("emulation")
	testkit.Must(t, err)
	checkLoads(t, path)
	t.Setenv(Variable, "other.so:"+path)
	if childs, err := findOrBuild("emulation"); childs != path {
		t.Errorf("a child would load %q beside its parent's %q: %v", childs, path, err)
	}
}

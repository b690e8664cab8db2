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

// loads fails unless the dynamic linker takes the library. It only complains of one that it cannot preload.
func loads(t *testing.T, path string) {
	t.Helper()
	maps := testkit.Run(t, "", "env", "LD_PRELOAD="+path, "cat", "/proc/self/maps").String()
	if !strings.Contains(maps, fileName("emulation")) {
		t.Fatalf("%s was not loaded", path)
	}
}

func TestADamagedCacheIsMendedByEightAtOnce(t *testing.T) {
	testkit.NeedEmulation(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	path, err := find("emulation")
	testkit.Must(t, err)
	good := []byte(testkit.Read(t, path))
	flipped := slices.Clone(good)
	flipped[len(good)/2] ^= 1
	for name, damaged := range map[string][]byte{"empty": {}, "zeroed": make([]byte, len(good)), "flipped": flipped, "cut": good[:len(good)/2]} {
		testkit.Must(t, os.WriteFile(path, damaged, 0o644))
		if _, whole := readSealed(path); whole {
			t.Errorf("a library that is %s passes for whole", name)
		}
	}
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			again, err := find("emulation")
			if _, whole := readSealed(again); err != nil || again != path || !whole {
				t.Errorf("got %q, whole: %v, %v", again, whole, err)
			}
		})
	}
	all.Wait()
	loads(t, path)
}

func TestWithoutACacheOneCopyLivesInMemory(t *testing.T) {
	testkit.NeedEmulation(t)
	// Not even root can make a folder under a file.
	t.Setenv("XDG_CACHE_HOME", filepath.Join(testkit.Write(t, t.TempDir(), "file", ""), "cache"))
	path, err := find("emulation")
	testkit.Must(t, err)
	loads(t, path)
	t.Setenv(Variable, "other.so:"+path)
	if childs, err := find("emulation"); childs != path {
		t.Errorf("a child would load %q beside its parent's %q: %v", childs, path, err)
	}
}

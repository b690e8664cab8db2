package diskcache

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestDamagedEntryIsAMiss(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	key := Key("a", "bc")
	Put("test", key, 1234)
	if got, ok := Get[int]("test", key); !ok || got != 1234 || key == Key("ab", "c") {
		t.Fatal(got, ok)
	}
	dir, _ := Dir("test")
	data, err := os.ReadFile(filepath.Join(dir, key))
	testkit.Must(t, err)
	testkit.Write(t, dir, key, string(data[:len(data)-1]))
	if got, ok := Get[int]("test", key); ok {
		t.Errorf("a cut entry read as %d", got)
	}
}

func TestSizeIsBounded(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for i := range maxEntries + 10 {
		Put("test", strconv.Itoa(i), i)
	}
	dir, _ := Dir("test")
	if entries, _ := os.ReadDir(dir); len(entries) == 0 || len(entries) > maxEntries {
		t.Errorf("%d entries", len(entries))
	}
}

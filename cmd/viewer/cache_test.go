package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

const cachedRender = "render -i in.png -k my.cl -k invert --set gain=1 --device cpu -o "

func TestReadOnlyCacheCostsOnlyTime(t *testing.T) {
	testkit.Slow(t, "it compiles without a cache")
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "cache/pocl", "a file in place of the folder, which even root cannot write into")
	for i, cache := range []string{"/proc/none", dir + "/cache"} {
		out := fmt.Sprintf("%s/%d.png", dir, i)
		env := "XDG_CACHE_HOME=" + cache + " POCL_CACHE_DIR= TMPDIR=" + dir
		launch(t, dir, env+" render -i in.png -k invert --device cpu -o", out).exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, out), 1e-5, testkit.Inverted(picture)))
	}
}

func TestDamageToPoCLsCacheIsNamed(t *testing.T) {
	testkit.Slow(t, "it compiles into an empty cache")
	dir, picture := sampleFolder(t)
	cache := "XDG_CACHE_HOME=" + dir + "/cache POCL_CACHE_DIR= "
	launch(t, dir, cache+"render -i in.png -k invert --device cpu -o first.png").exits(t, 0)
	programs, _ := filepath.Glob(dir + "/cache/pocl/kcache/*/*/program.bc")
	if len(programs) == 0 {
		t.Skip("the CPU's driver keeps no cache like PoCL's")
	}

	testkit.Must(t, os.RemoveAll(dir+"/cache/kernelscope"))
	for _, path := range programs {
		testkit.Must(t, os.Truncate(path, 500))
	}
	advice := "delete its cache, " + dir + "/cache/pocl"
	launch(t, dir, cache+"inspect invert --device cpu").exits(t, 1).said(t, advice)
	launch(t, dir, cache+"render -i in.png -k invert --device cpu -o out.png").exits(t, 1).said(t, advice)

	testkit.Must(t, os.RemoveAll(dir+"/cache/pocl"))
	launch(t, dir, cache+"render -i in.png -k invert --device cpu -o out.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-5, testkit.Inverted(picture)))
}

func TestSharedAndDamagedCacheChangeNoResult(t *testing.T) {
	testkit.Slow(t, "it compiles into an empty cache")
	dir, picture := sampleFolder(t)
	cache := "XDG_CACHE_HOME=" + t.TempDir()
	check := func(p *process, out string) {
		t.Helper()
		p.exits(t, 0)
		testkit.Must(t, testkit.Compare(readImage(t, filepath.Join(dir, out)), 1e-5, testkit.Inverted(picture)))
	}

	// Eight processes start at once on an empty cache, and each two of them also write the same output file.
	var processes []*process
	for i := range 8 {
		processes = append(processes, launch(t, dir, fmt.Sprintf("%s %s%d.png", cache, cachedRender, i/2)))
	}
	for i, p := range processes {
		check(p, fmt.Sprintf("%d.png", i/2))
	}

	entries, _ := filepath.Glob(cache[len("XDG_CACHE_HOME="):] + "/kernelscope/*/*")
	if len(entries) < 4 {
		t.Fatalf("the cache has only %v", entries)
	}
	var intact []string
	for _, path := range entries {
		intact = append(intact, testkit.Read(t, path))
	}
	write := func(path, text string) error { return os.WriteFile(path, []byte(text), 0o600) }
	for _, damage := range []struct {
		name string
		do   func(i int, path string) error
	}{
		{"cut", func(i int, path string) error { return write(path, intact[i][:len(intact[i])/2]) }},
		{"swapped", func(i int, path string) error { return write(path, intact[(i+1)%len(intact)]) }},
		{"reversed", func(i int, path string) error {
			data := []byte(intact[i])
			slices.Reverse(data[len(data)/2 : len(data)*3/4])
			return write(path, string(data))
		}},
		{"folders", func(_ int, path string) error { return os.Mkdir(path, 0o700) }},
	} {
		for i, path := range entries {
			testkit.Must(t, os.Remove(path))
			testkit.Must(t, damage.do(i, path))
		}
		check(launch(t, dir, cache+" "+cachedRender+damage.name+".png"), damage.name+".png")
	}
}

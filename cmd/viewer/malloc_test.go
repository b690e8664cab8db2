package main

import (
	"os"
	"testing"

	"example.com/kernelscope/internal/testkit/arenas"
)

func TestAllThreadsShareOneArena(t *testing.T) {
	if os.Getenv("MALLOC_ARENA_MAX") != "" {
		t.Skip("MALLOC_ARENA_MAX is set, and overrides the viewer's limit")
	}
	if n := arenas.Count(); n != 1 {
		t.Errorf("malloc has %d arenas", n)
	}
}

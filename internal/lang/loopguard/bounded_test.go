package loopguard

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/testkit"
)

func analyze(t *testing.T, statements string) LoopAnalysis {
	t.Helper()
	dir := t.TempDir()
	testkit.Write(t, dir, "loop.comp", `#version 450
		layout(local_size_x = 1) in;
		layout(binding = 0) buffer Data { int n; float x; };
		const int TEN = 10;
		int global;
		void reset(inout int i) { i = 0; }
		void resetGlobal() { global = 0; }
		void sum(int start) { for (int i = 0; i < 2000; i++) x += float(start + i); }
		void count(int i) { float h[256]; h[n] = x; x += h[i]; }
		void main() { `+statements+" }")
	testkit.Run(t, dir, "glslangValidator", "-G", "-g", "loop.comp", "-o", "loop.spv")
	m, err := spirv.Parse([]byte(testkit.Read(t, filepath.Join(dir, "loop.spv"))))
	testkit.Must(t, err)
	return LoopAnalysis{Module: m, Function: m.Entries[0].Function}
}

func TestShortCountedLoopsNeedNoGuard(t *testing.T) {
	for _, statements := range []string{
		"x = 1.0;",
		"for (int i = 0; i < TEN; i++) sum(i);",
		"for (int i = -2; i <= 2; ++i) for (int j = 9; j >= 0; j -= 3) x += float(i * j);",
		"for (float f = 1.0; f > 0.0; f -= 0.01) { if (x > f) continue; if (x < 0.0) break; x += f; }",
		"for (uint i = 0u; i < 64u; i += 2u) x++; for (int i = 0; i < 500; i++) x++;",
	} {
		if analyze(t, statements).NeedsGuard() {
			t.Errorf("a guard is asked for %s", statements)
		}
	}
}

func TestLoopsThatMayRunLongNeedAGuard(t *testing.T) {
	for _, statements := range []string{
		"while (x > 0.0) x -= 1.0;",
		"do x -= 1.0; while (x > 0.0);",
		"for (;;) x++;",
		"for (int i = 0; i < n; i++) x++;",
		"for (int i = n; i < 9; i++) x++;",
		"for (int i = 0; i < 9; i += n) x++;",
		"for (int i = 0; i < 9; i--) x++;",
		"for (int i = 0; i < 9; i += 0) x++;",
		"for (int i = 1; i < 9; i *= 1) x++;",
		"for (int i = 0; i != 9; i += 2) x++;",
		"for (int i = 0; i < 9; i++) i--;",
		"for (int i = 0; i < 9; i++) reset(i);",
		"for (global = 0; global < 9; global++) resetGlobal();",
		"for (int i = 0; i < 9; i++) for (int j = 0; j < 9; i++) x++;",
		"for (uint i = 9u; i >= 0u; i--) x++;",
		"for (int i = 2147483640; i <= 2147483647; i++) x++;",
		"for (float f = 1000.0; f < 1000.1; f += 0.00001) x++;",
		"for (int i = 0; i < 2000; i++) sum(i);",
	} {
		if !analyze(t, statements).NeedsGuard() {
			t.Errorf("no guard is asked for %s", statements)
		}
	}
}

func TestWholeCountersGiveTheExactNumberOfTests(t *testing.T) {
	for statements, want := range map[string]float64{
		"x = 1.0;":                                 0,
		"for (int i = 0; i < 9; i += 2) x++;":      6,
		"for (int i = 0; i < 8; i += 2) x++;":      5,
		"for (int i = 8; i >= 0; i -= 2) x++;":     6,
		"for (float f = 0.0; f < 2.0; f++) x++;":   3,
		"for (int i = -1; i <= 1; i++) sum(i);":    4 + 3*2001,
		"for (int i = 0; i < 3; i++) x++; sum(0);": 4 + 2001,
	} {
		if got := analyze(t, statements).MaxIterations(); got != want {
			t.Errorf("%s has %v tests, want %v", statements, got, want)
		}
	}
}

func TestTheCountOfAFloatLoopAllowsForRounding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		stride := float32(math.Pow(10, -3*random.Float64()))
		start := stride * float32(random.IntN(800_000))
		end := start + stride*float32(random.IntN(20_000))
		steps := 0.0
		for f := start; f <= end; f += stride {
			steps++
		}
		if got := countSteps(float64(start), float64(end), float64(stride), true); got < steps || got > 1.25*steps+2 {
			t.Errorf("from %v to %v by %v there are %v steps, and the count is %v", start, end, stride, steps, got)
		}
	}
}

func TestTheLoopsThatZeroArraysAreCounted(t *testing.T) {
	loops := analyze(t, "for (int i = 0; i < 400; i++) count(i);")
	if got := loops.MaxIterations(); got != 401 {
		t.Errorf("without zeroing there are %v tests, want 401", got)
	}
	loops.ZeroesArrays = true
	if got := loops.MaxIterations(); got != 401+400*257 {
		t.Errorf("with zeroing there are %v tests, want 257 more for each call", got)
	}
}

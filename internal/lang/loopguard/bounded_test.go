package loopguard

import (
	"path/filepath"
	"testing"

	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/testkit"
)

func isNeeded(t *testing.T, statements string) bool {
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
		void main() { `+statements+" }")
	testkit.Run(t, dir, "glslangValidator", "-G", "-g", "loop.comp", "-o", "loop.spv")
	m, err := spirv.Parse([]byte(testkit.Read(t, filepath.Join(dir, "loop.spv"))))
	testkit.Must(t, err)
	return Needed(m, m.Entries[0].Function)
}

func TestShortCountedLoopsNeedNoGuard(t *testing.T) {
	for _, statements := range []string{
		"x = 1.0;",
		"for (int i = 0; i < TEN; i++) sum(i);",
		"for (int i = -2; i <= 2; ++i) for (int j = 9; j >= 0; j -= 3) x += float(i * j);",
		"for (float f = 1.0; f > 0.0; f -= 0.01) { if (x > f) continue; if (x < 0.0) break; x += f; }",
		"for (uint i = 0u; i < 64u; i += 2u) x++; for (int i = 0; i < 500; i++) x++;",
	} {
		if isNeeded(t, statements) {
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
		if !isNeeded(t, statements) {
			t.Errorf("no guard is asked for %s", statements)
		}
	}
}

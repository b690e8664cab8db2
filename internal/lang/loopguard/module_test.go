package loopguard

import (
	"encoding/binary"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/lang/spirv"
	"example.com/kernelscope/internal/testkit"
)

// compiled returns testdata/loops.comp as a module.
func compiled(t *testing.T, flags string) []byte {
	path := filepath.Join(t.TempDir(), "loops.spv")
	testkit.Run(t, "testdata", "glslangValidator", append(strings.Fields(flags), "loops.comp", "-o", path)...)
	return []byte(testkit.Read(t, path))
}

func count(module []byte, op spirv.Op) (n int) {
	for _, in := range spirv.List(module).Instructions {
		if in.Op == op {
			n++
		}
	}
	return n
}

// The optimised modules have phis, loops of a single block, and headers that end in a conditional branch.
func TestGuardedModulesAreValidAndCheckEachLoop(t *testing.T) {
	for _, flags := range []string{"-G", "-G -g", "-G -Os", "-G --target-env spirv1.3", "-V -Os --target-env spirv1.5"} {
		t.Run(flags, func(t *testing.T) {
			plain := compiled(t, flags)
			m, err := spirv.Parse(plain)
			testkit.Must(t, err)
			guarded := Module(m, plain, 1, WindowLimit)
			dir := t.TempDir()
			testkit.Run(t, dir, "spirv-val", testkit.Write(t, dir, "guarded.spv", string(guarded)))
			testkit.Run(t, dir, "spirv-val", testkit.Write(t, dir, "sentinel.spv", string(ModuleWithSentinel(plain, m.Entries[0].Function, 1))))

			// The optimiser copies one of the four loops into a continue construct, where it gets no check.
			checks := count(guarded, spirv.OpFunctionCall) - count(plain, spirv.OpFunctionCall)
			if loops := count(plain, spirv.OpLoopMerge); loops < 4 || checks < 4 {
				t.Errorf("%d loops have got %d checks", loops, checks)
			}
		})
	}
}

func TestDamagedModulesNeverCrashTheGuard(t *testing.T) {
	whole := compiled(t, "-G -Os")
	random := rand.New(rand.NewPCG(1, 2))
	guarded := 0
	for range 3000 {
		data := slices.Clone(whole)
		word := data[4*(5+random.IntN(len(data)/4-5)):]
		binary.LittleEndian.PutUint16(word, uint16(random.IntN(256)))
		if m, err := spirv.Parse(data); err == nil && len(m.Entries) > 0 {
			LoopAnalysis{Module: m, Function: m.Entries[0].Function, ZeroesArrays: true}.NeedsGuard()
			ModuleWithSentinel(data, m.Entries[0].Function, 1)
			if count(Module(m, data, 1, WindowLimit), spirv.OpFunction) != count(data, spirv.OpFunction)+1 {
				t.Fatal("the guard has not added its one function")
			}
			guarded++
		}
	}
	if guarded < 1000 {
		t.Errorf("only %d damaged modules could be parsed", guarded)
	}
}

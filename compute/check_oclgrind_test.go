package compute

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// notFoundByUs lists the cases of Oclgrind that are about how a host has made a buffer. The viewer makes every buffer readable,
// writable and filled, so its check has no such findings.
var notFoundByUs = []string{"read_write_only_memory", "write_read_only_memory", "uninitialized_global_buffer"}

// oclgrindKinds maps the words of Oclgrind's errors to the kinds that agree with them.
var oclgrindKinds = map[string][]kernelcheck.Kind{
	"Invalid read of": {instrument.ReadOutside, instrument.WriteOutside}, "Invalid write of": {instrument.WriteOutside},
	"exceeds static array": {instrument.ReadOutside, instrument.WriteOutside}, "data race": {instrument.Race},
	"Uninitialized": {instrument.Uninitialized}, "divergence": {instrument.Barrier}, "not aligned": {instrument.Misaligned},
}

func TestVerdictsAgreeWithOclgrinds(t *testing.T) {
	folder := os.Getenv("KERNELSCOPE_OCLGRIND_CASES")
	if folder == "" {
		t.Skip("KERNELSCOPE_OCLGRIND_CASES does not name Oclgrind's tests/kernels; scripts/oclgrind-cases fetches them")
	}
	testkit.Slow(t, "the driver compiles 52 kernels")
	c := openTestDevice(t)
	cases := 0
	for _, group := range []string{"memcheck", "data-race", "uninitialized", "barrier", "atomics", "alignment"} {
		paths, _ := filepath.Glob(filepath.Join(folder, group, "*.sim"))
		for _, path := range paths {
			cases++
			name := strings.TrimSuffix(filepath.Base(path), ".sim")
			t.Run(name, func(t *testing.T) {
				findings := runSimulation(t, c, path)
				verdict := testkit.Read(t, strings.TrimSuffix(path, ".sim")+".ref")
				if slices.Contains(notFoundByUs, name) {
					verdict = ""
				}
				compareVerdict(t, findings, verdict)
			})
		}
	}
	if cases != 52 {
		t.Errorf("there are %d cases", cases)
	}
}

func compareVerdict(t *testing.T, findings []kernelcheck.Finding, verdict string) {
	var allowed []kernelcheck.Kind
	for words, kinds := range oclgrindKinds {
		if strings.Contains(verdict, words) {
			allowed = append(allowed, kinds...)
		}
	}
	mistakes := slices.DeleteFunc(findings, func(f kernelcheck.Finding) bool { return f.Severity != kernelcheck.Mistake })
	if len(mistakes) == 0 && allowed != nil {
		t.Errorf("nothing is found, and Oclgrind finds %q", allowed)
	}
	if len(mistakes) > 0 && !slices.ContainsFunc(mistakes, func(f kernelcheck.Finding) bool { return slices.Contains(allowed, f.Kind) }) {
		t.Errorf("Oclgrind finds %q, and we find %v", allowed, mistakes)
	}
}

// runSimulation runs a .sim file: a source, a kernel, the global and local size, and then each argument in angle brackets.
func runSimulation(t *testing.T, c *Context, path string) []kernelcheck.Finding {
	var text string
	for line := range strings.Lines(testkit.Read(t, path)) {
		code, _, _ := strings.Cut(line, "#")
		text += code + " "
	}
	parts := strings.Split(text, "<")
	head := strings.Fields(parts[0])
	global, _ := strconv.Atoi(head[2])
	local, _ := strconv.Atoi(head[5])

	b := newBench(t, c, source.FromText(head[0], testkit.Read(t, filepath.Join(filepath.Dir(path), head[0]))))
	k := b.program.Kernels[0]
	b.addStep(k, global, local, func(param int) []byte { return simulatedArgument(parts[1+param], k.Params[param].Type) })
	findings, err := b.run(0, true)
	testkit.Must(t, err)
	for _, f := range findings {
		if f.Severity == kernelcheck.NotChecked && strings.HasPrefix(f.Message, "anything") {
			t.Error(f)
		}
	}
	return findings
}

// simulatedArgument returns the bytes of an argument such as "size=16 range=0:1:3>" or "size=8> 4 5".
func simulatedArgument(text string, t signature.Type) (data []byte) {
	header, body, _ := strings.Cut(text, ">")
	values := strings.Fields(body)
	size := 1 // The viewer passes no null pointer, so that stands in for one: it is too small for any element.
	scalar := max(t.ScalarBytes(), 1)
	for word := range strings.FieldsSeq(header) {
		key, value, _ := strings.Cut(word, "=")
		switch key {
		case "size":
			size, _ = strconv.Atoi(value)
		case "fill":
			values = slices.Repeat([]string{value}, size/scalar)
		case "range":
			var from, step, to int
			_, _ = fmt.Sscanf(value, "%d:%d:%d", &from, &step, &to)
			for n := from; n <= to; n += step {
				values = append(values, strconv.Itoa(n))
			}
		}
	}

	for _, value := range values {
		n, _ := strconv.ParseInt(value, 0, 64)
		if t.Base == "float" {
			n = int64(math.Float32bits(float32(n)))
		}
		data = append(data, binary.LittleEndian.AppendUint64(nil, uint64(n))[:scalar]...)
	}
	return append(data, make([]byte, size-len(data))...)
}

package builtins_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/testkit"
)

var (
	firstSeed = flag.Uint64("random.first", 1, "the seed of the first random program")
	seedCount = flag.Uint64("random.count", 1, "the number of random programs in each test")
)

const (
	kernelsPerProgram   = 3
	statementsPerKernel = 12
	maxDepth            = 4
	// barrierSpacing keeps barriers few, because PoCL copies the rest of a kernel after each barrier that may be skipped.
	barrierSpacing = 6
)

// programWriter writes one random program from the grammar.
type programWriter struct {
	random *rand.Rand
	text   strings.Builder
	labels int
	// keepsRegions leaves out the pointers that come from memory or from an integer. The guards only know that such a pointer
	// must point into some object, and the element past the end of one object may be the first of the next.
	keepsRegions bool
}

var symbolPattern = regexp.MustCompile(`\$[a-z]+`)

// expand returns a random text for a symbol. space is the address space of the text around it.
func (w *programWriter) expand(symbol, space string, depth int) string {
	isPointer := symbol == "words" || symbol == "reals"
	if !isPointer {
		space = []string{"global", "local", "private"}[w.random.IntN(3)]
	}

	choices := grammar[symbol]
	if end := slices.Index(choices, ""); end >= 0 && depth >= maxDepth {
		choices = choices[:end]
	}
	text := choices[w.random.IntN(len(choices))]
	if text == "" || strings.Contains(text, "SHARED") && (space == "private" || isPointer && w.keepsRegions) {
		return w.expand(symbol, space, depth)
	}

	w.labels++
	text = strings.NewReplacer("SPACE", space, "SHARED", space, "LABEL", fmt.Sprint("label", w.labels)).Replace(text)
	return symbolPattern.ReplaceAllStringFunc(text, func(inner string) string { return w.expand(inner[1:], space, depth+1) })
}

// plant writes a statement that is out of bounds, and returns its place.
func (w *programWriter) plant(symbol string) string {
	place := fmt.Sprint("test.cl:", strings.Count(w.text.String(), "\n")+1)
	w.keepsRegions = true
	fmt.Fprintf(&w.text, "    %s\n", w.expand(symbol, "", 1))
	w.keepsRegions = false
	return place
}

// randomProgram returns a chain of random kernels. If mistakes is not nil, it has a symbol to plant in each kernel, and
// randomProgram also returns their places.
func randomProgram(seed uint64, mistakes []string) (text string, places []string) {
	w := programWriter{random: rand.New(rand.NewPCG(seed, uint64(len(mistakes))))}
	w.text.WriteString(randomHeader)
	buffers := ""
	for n := range kernelsPerProgram {
		buffers += fmt.Sprintf(randomFooterParams, n)
		next := fmt.Sprint("kernel", n+1)
		if n == kernelsPerProgram-1 {
			next = "finish"
		}
		fmt.Fprintf(&w.text, randomKernelStart, n, next)
		plantAt := w.random.IntN(statementsPerKernel)
		for i := range statementsPerKernel {
			if mistakes != nil && i == plantAt {
				places = append(places, w.plant(mistakes[n]))
			}
			symbol := "statement"
			if i%barrierSpacing == barrierSpacing-1 {
				symbol = "together"
			}
			fmt.Fprintf(&w.text, "    %s\n", w.expand(symbol, "", 0))
		}
		w.text.WriteString(randomKernelEnd)
	}
	return w.text.String() + fmt.Sprintf(randomFooter, buffers), places
}

// forEachSeed runs a test on random programs, and prints those on which it fails.
func forEachSeed(t *testing.T, mistakes []string, test func(t *testing.T, j job, places []string)) {
	testkit.Slow(t, "it builds large programs")
	for i := range *seedCount {
		t.Run(fmt.Sprint("seed ", *firstSeed+i), func(t *testing.T) {
			text, places := randomProgram(*firstSeed+i, mistakes)
			text = `_Pragma("clang diagnostic ignored \"-Weverything\"")` + text
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("test.cl is:\n%s", text)
				}
			})
			test(t, job{kernel: "fill", text: text, uncached: true, size: pixel.Size{W: 4, H: 4}}, places)
		})
	}
}

func TestRandomKernelsAreTheSameInAllModes(t *testing.T) {
	forEachSeed(t, nil, func(t *testing.T, j job, _ []string) {
		j.text = withoutGPUFusion(t, j.text)
		want := start(t, j).tour(nil)
		for _, j.mode = range []mode{guarded, checked} {
			expectSameBits(t, j.mode.String(), start(t, j).tour(nil), want)
		}
	})
}

func TestMistakesInRandomKernelsAreFoundAtTheirLines(t *testing.T) {
	forEachSeed(t, []string{"bad read", "bad read", "bad write"}, func(t *testing.T, j job, places []string) {
		var found []string
		j.onFinding = func(f kernelcheck.Finding) { found = append(found, fmt.Sprint(f.Kind, " at ", f.Place)) }
		want := []string{
			fmt.Sprint(instrument.ReadOutside, " at ", places[0]),
			fmt.Sprint(instrument.ReadOutside, " at ", places[1]),
			fmt.Sprint(instrument.WriteOutside, " at ", places[2]),
		}

		j.mode = guarded
		s := start(t, j)
		testkit.WantError(t, s.stages[0].RunToEnd(s.memory, &s.values), places[2]+":")
		if !slices.Equal(found, want[:2]) {
			t.Errorf("the guards warn of %q, want %q", found, want[:2])
		}

		// The same session is checked, because NVIDIA's compiler may never finish a plain build with these mistakes.
		found = nil
		s.stages[0].Check = true
		testkit.Must(t, s.stages[0].RunToEnd(s.memory, &s.values))
		if !slices.Equal(found, want) {
			t.Errorf("the check finds %q, want %q", found, want)
		}
	})
}

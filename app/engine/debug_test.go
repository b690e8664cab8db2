package engine

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/fixtures"
	"example.com/kernelscope/interop"
)

var debugSource = source.FromText("debug.cl", fixtures.Text("debug.cl"))

// lineOf returns the number of the line of debug.cl that has a tag.
func lineOf(tag string) int {
	before, _, _ := strings.Cut(debugSource.Files[0].Text, "// <"+tag+">")
	return strings.Count(before, "\n") + 1
}

func expressionAt(tag, text string) kerneldebug.Expression {
	return kerneldebug.Expression{Text: text, Path: "debug.cl", Line: lineOf(tag)}
}

func probeAt(tag, text string, round int) kerneldebug.ValuesRequest {
	return kerneldebug.ValuesRequest{Expression: expressionAt(tag, text), Round: round}
}

// debugInput has a red that differs in each pixel, and that floats add without rounding.
func debugInput(size pixel.Size) *pixel.Image {
	picture := pixel.NewImage(size, pixel.RGBA32F)
	for y := range size.H {
		for x := range size.W {
			picture.Set(x, y, [4]float32{float32(x+64*y) / 4096, 0, 0, 1})
		}
	}
	return picture
}

// debugChain plans a kernel of debug.cl, which is the last of a chain, and returns its last launch.
func debugChain(e *Engine, chain string, size pixel.Size) (*chainTest, Launch) {
	t := startChainWith(e, map[string]*source.Source{"debug": debugSource}, chain, debugInput(size))
	t.w.Inputs[0].IsData = true
	var launches []Launch
	t.withOutput(size, pixel.RGBA32F).do(func() (err error) {
		launches, err = e.Launches(len(e.Chain) - 1)
		return err
	})
	if t.err != nil {
		return t, Launch{}
	}
	return t, launches[len(launches)-1]
}

// openOnThisThread opens an engine on the best route, for a test without subtests.
func openOnThisThread(t *testing.T) *Engine {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	e, err := OpenHeadless(t.Context(), interop.Options{Route: interop.Auto})
	testkit.Must(t, err)
	t.Cleanup(e.Close)
	e.Mode = RenderMode
	return e
}

// snapshotOf captures a kernel of debug.cl in frame 0, without running it.
func snapshotOf(t *testing.T, kernel string) Snapshot {
	e := openOnThisThread(t)
	chain, launch := debugChain(e, "debug:"+kernel, oddSize)
	testkit.Must(t, chain.err)
	testkit.Must(t, e.CaptureOnly(chain.w, NextFrame, launch))
	return e.Snapshot(launch)
}

func tracePixel(t *testing.T, s Snapshot, x, y int, watches ...kerneldebug.Expression) *replay.Trace {
	t.Helper()
	trace, err := s.Trace(kerneldebug.TraceRequest{Item: kerneldebug.AtPixel(x, y), Watches: watches})
	testkit.Must(t, err)
	return trace
}

// valuesSet lists, as JSON, each value that the steps give to a name.
func valuesSet(trace *replay.Trace, name string) (values []string) {
	for _, step := range trace.Steps {
		for _, v := range step.Set {
			if text, _ := json.Marshal(v); v.Name == name {
				values = append(values, string(text))
			}
		}
	}
	return values
}

func firstStepAt(trace *replay.Trace, tag string) int {
	return slices.IndexFunc(trace.Steps, func(step replay.Step) bool { return step.Line == lineOf(tag) })
}

// shown returns how a frame shows some expressions.
func shown(frame replay.StackFrame, expressions ...string) (texts []string) {
	for _, expression := range expressions {
		v, _ := frame.Lookup(expression)
		texts = append(texts, v.String())
	}
	return texts
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// roundsReference computes what the kernel rounds has at the end of each round.
func roundsReference(x, y int) (sums []float32, states []uint32, totals []int64) {
	input := debugInput(oddSize)
	state := uint32(y*100 + x)
	var sum float32
	var total int64
	for i := range x % 5 {
		sum += input.At(min(x+i, oddSize.W-1), max(y-1, 0))[0]
		for range 2 {
			state = state*1664525 + 1013904223
			states = append(states, state)
			total += int64(state>>8) << 32
		}
		sums = append(sums, sum)
		totals = append(totals, total)
	}
	return sums, states, totals
}

func TestRecordedValuesMatchAReference(t *testing.T) {
	s := snapshotOf(t, "rounds")
	for _, p := range []image.Point{{4, 0}, {18, 7}, {36, 18}, {5, 3}} {
		trace := tracePixel(t, s, p.X, p.Y)
		sums, states, totals := roundsReference(p.X, p.Y)
		wantSums := []string{"0"}
		for _, sum := range sums {
			wantSums = append(wantSums, fmt.Sprint(float64(sum)))
		}
		wantStates := strings.Fields(strings.Trim(fmt.Sprint(append([]uint32{uint32(p.Y*100 + p.X)}, states...)), "[]"))
		wantEqual(t, "sum", valuesSet(trace, "sum"), wantSums)
		wantEqual(t, "state", slices.DeleteFunc(valuesSet(trace, "state"), func(v string) bool { return v == "null" }), wantStates)
		wantEqual(t, "a member", valuesSet(trace, "ray.hits[1]"), []string{fmt.Sprint(3 * p.Y)})
		wantEqual(t, "the pixel", valuesSet(trace, "dst"), []string{"[0," + wantSums[len(sums)] + ",0,1]"})

		end := trace.Stack(len(trace.Steps) - 1)[0]
		ray := fmt.Sprintf("{origin: (%d, %d), hits: {?, %d, ?}}", p.X, p.Y, 3*p.Y)
		wantEqual(t, "the last values", shown(end, "total", "ray", "i"), []string{fmt.Sprint(append([]int64{0}, totals...)[len(totals)]), ray, "?"})
		wantEqual(t, "the runs of two lines", [2]int{trace.Lines[replay.Place{Path: "debug.cl", Line: lineOf("sum")}],
			trace.Lines[replay.Place{Path: "debug.cl", Line: lineOf("never")}]}, [2]int{p.X % 5, 0})
	}
}

func TestSteppingThroughCallsAndLoops(t *testing.T) {
	trace := tracePixel(t, snapshotOf(t, "rounds"), 3, 2)
	macro := firstStepAt(trace, "macro")
	inside := trace.Moved(trace.Moved(macro, replay.StepIn), replay.StepIn)
	stack := trace.Stack(inside)
	wantEqual(t, "the stack", fmt.Sprint(stack[0].Function, stack[0].Line, stack[1].Function, stack[1].Line),
		fmt.Sprint("mix_bits", lineOf("advance"), "rounds", lineOf("macro")))
	wantEqual(t, "a pointer to the caller's variable", shown(stack[0], "state", "state[0]"), []string{"&state", "203"})
	wantEqual(t, "the step after the call", trace.Steps[trace.Moved(inside, replay.StepOut)].Function, "rounds")
	wantEqual(t, "the step back out", trace.Moved(inside, replay.BackOut), macro)
	wantEqual(t, "the step over a call", trace.Steps[trace.Moved(firstStepAt(trace, "hits"), replay.StepOver)].Line, lineOf("hits")+1)

	table, found := trace.Loop(firstStepAt(trace, "sum"))
	wantEqual(t, "the columns", table.Columns, []string{"i", "red", "sum", "state", "total"})
	sums, _, _ := roundsReference(3, 2)
	if !found || len(table.Rows) != len(sums) {
		t.Fatalf("the loop has %d rows", len(table.Rows))
	}
	for round, row := range table.Rows {
		wantEqual(t, "a row", [][]float64{row.Values[0].Numbers(), row.Values[2].Numbers()}, [][]float64{{float64(round)}, {float64(sums[round])}})
	}

	var reads []image.Point
	for _, read := range trace.Reads {
		reads = append(reads, image.Pt(read.X, read.Y))
	}
	wantEqual(t, "the pixels read", reads, []image.Point{{3, 1}, {4, 1}, {5, 1}})
}

func TestWatchesAreEvaluatedOrRefusedOneByOne(t *testing.T) {
	trace := tracePixel(t, snapshotOf(t, "rounds"), 3, 2,
		expressionAt("sum", "nothing"), expressionAt("sum", "triple(i) + GAIN"), expressionAt("sum", "mix_bits(&state)"))
	var values []string
	for i, step := range trace.Steps {
		if v, err := trace.Watch(i, 1); err == nil && step.Line == lineOf("sum") {
			values = append(values, v.String())
		}
	}
	wantEqual(t, "the watch", values, []string{"3", "6", "9"})
	wantEqual(t, "the calls that the record holds", len(valuesSet(trace, "n")), 1)

	_, err := trace.Watch(0, 0)
	testkit.WantError(t, err, "undeclared identifier 'nothing'")
	_, err = trace.Watch(firstStepAt(trace, "write"), 1)
	testkit.WantError(t, err, "not in scope")
	_, err = trace.Watch(0, 2)
	testkit.WantError(t, err, "side effects")
}

func TestRecordOfUnusualCode(t *testing.T) {
	trace := tracePixel(t, snapshotOf(t, "unusual"), 2, 0)
	wantEqual(t, "count", valuesSet(trace, "count"), []string{"0", "5", "6", "8", "10"})
	wantEqual(t, "floats that JSON lacks", valuesSet(trace, "odd"), []string{`[-0.0,"inf","nan"]`})
	wantEqual(t, "the notes", trace.Notes, []string{fmt.Sprintf("debug.cl:%d: the work-item reads half_set.y, which has not been set", lineOf("unset"))})
	mistake, _ := trace.FirstMistake(replay.Place{Path: "debug.cl", Line: lineOf("unset")})
	wantEqual(t, "the step of the mistake", mistake, firstStepAt(trace, "unset"))
	end := trace.Stack(firstStepAt(trace, "end"))[0]
	pointer, _ := end.Lookup("second")
	record, _ := end.Lookup("context")
	wantEqual(t, "a pointer and a struct as conditions", [2]bool{pointer.IsTrue(), record.CanBeCondition()}, [2]bool{true, false})
	wantEqual(t, "the last values", shown(end, "cosine", "second", "second[0]", "lanes", "unset"), []string{"1", "&odd[1]", "inf", "(0, 0, 9, 0)", "?"})
}

func TestRecordOfWhatBuiltInFunctionsStore(t *testing.T) {
	trace := tracePixel(t, snapshotOf(t, "stores"), 2, 0)
	wantEqual(t, "the atomic functions", valuesSet(trace, "bins[3]"), []string{"7", "-2", "-2", "-1"})
	wantEqual(t, "a half", valuesSet(trace, "halves[1]"), []string{"0.2998046875"})
	wantEqual(t, "three halves", valuesSet(trace, "halves[4]"), []string{"[1,2,3]"})
	wantEqual(t, "whether a declaration of an event is a step", firstStepAt(trace, "copy") >= 0, true)

	leaves := trace.Steps[firstStepAt(trace, "pairs")].Set[0].Leaves()
	wantEqual(t, "the fields of a large array", fmt.Sprint(len(leaves) <= 256, leaves[1].Name, leaves[1]), fmt.Sprint(true, "pairs[0].second", 2))
}

func TestRecordOfCastsUnionsAndPureFunctions(t *testing.T) {
	trace := tracePixel(t, snapshotOf(t, "reinterpreting"), 2, 0)
	wantEqual(t, "a float that is set by its bits", valuesSet(trace, "one"), []string{"0", "1"})
	wantEqual(t, "two bytes that are set at once", valuesSet(trace, "bytes"), []string{"[0,0,0,0]", "[1,1,0,0]"})
	wantEqual(t, "a field within a union", valuesSet(trace, "both.parts.high"), []string{"5"})
	wantEqual(t, "a call that the compiler may drop", valuesSet(trace, "plain"), []string{"4"})
}

func TestRecordAcrossBarriers(t *testing.T) {
	s := snapshotOf(t, "tile_sums")
	const groupX, groupY, groups = 2, 3, 5
	sum := 0
	for y := 4 * groupY; y < 4*groupY+4; y++ {
		for x := 8 * groupX; x < 8*groupX+8; x++ {
			sum += x + 10*y + groupX + groups
		}
	}
	trace := tracePixel(t, s, 8*groupX+7, 4*groupY+3)
	wantEqual(t, "sum", valuesSet(trace, "sum"), []string{fmt.Sprint(sum)})
	wantEqual(t, "what another work-item has left in local memory", shown(trace.Stack(firstStepAt(trace, "total"))[0], "tile[0]"), []string{fmt.Sprint(sum)})

	values, err := s.Values(probeAt("total", "sum", kerneldebug.LastRound))
	testkit.Must(t, err)
	wantEqual(t, "the probe", values.Number(4*groupY*oddSize.W+8*groupX, 0), float64(sum))
	_, err = s.Values(kerneldebug.ValuesRequest{Kind: kerneldebug.StatementCounts})
	testkit.Must(t, err)
}

func TestLongLoopsKeepTheirFirstAndLastRounds(t *testing.T) {
	testkit.Slow(t, "it waits until loops seem endless")
	s := snapshotOf(t, "endless")
	long := tracePixel(t, s, 1, 0)
	counts := valuesSet(long, "n")
	gap := slices.IndexFunc(long.Steps, func(step replay.Step) bool { return step.LeftOut > 0 })
	if gap < 0 || long.Unfinished || len(long.Steps) > 20001 {
		t.Fatalf("a loop of 100000 rounds has %d steps, and the notes %q", len(long.Steps), long.Notes)
	}
	wantEqual(t, "the first and the last count", []string{counts[1], counts[len(counts)-1]}, []string{"1", "100000"})
	const statements = 3 + 100001 + 100000 + 1
	wantEqual(t, "the statements", len(long.Steps)-2+long.Steps[gap].LeftOut, statements)
	wantEqual(t, "the variables after the gap", shown(long.Stack(gap)[0], "n", "fixed"), []string{"?", "7"})
	table, _ := long.Loop(gap + 2)
	wantEqual(t, "the rounds", [2]int{table.Rows[0].Round, table.Rows[len(table.Rows)-1].Round}, [2]int{0, 99999})

	watched := tracePixel(t, s, 1, 0, expressionAt("count", "n == 50000"))
	hit, found := watched.Search(0, replay.Forward, func(step int) bool {
		value, _ := watched.Watch(step, 0)
		return value.IsTrue()
	})
	if !found {
		t.Fatal("the record lacks the round in which a condition holds")
	}
	wantEqual(t, "the variables in the middle", shown(watched.Stack(hit)[0], "n", "fixed"), []string{"50000", "7"})
	all := len(watched.Steps) - 2
	for _, step := range watched.Steps {
		all += step.LeftOut
	}
	wantEqual(t, "the statements with a middle part", all, statements)

	endless := tracePixel(t, s, 2, 0)
	if !endless.Unfinished || firstStepAt(endless, "after") >= 0 || !strings.Contains(strings.Join(endless.Notes, "\n"), "leaves out") {
		t.Errorf("the notes of an endless loop are %q", endless.Notes)
	}
	values, err := s.Values(probeAt("after", "n", kerneldebug.LastRound))
	testkit.Must(t, err)
	wantEqual(t, "whether an endless pixel gets past its loop", values.Reached[2], 0)
}

func TestEndlessLoopWithBarriersEnds(t *testing.T) {
	testkit.Slow(t, "it waits until a loop seems endless")
	trace := tracePixel(t, snapshotOf(t, "endless_barriers"), 3, 1)
	wantEqual(t, "whether it was stopped", trace.Unfinished, true)
	wantEqual(t, "the first rounds", valuesSet(trace, "n")[:4], []string{"0", "1", "2", "3"})
}

func TestProbesMatchAReference(t *testing.T) {
	s := snapshotOf(t, "rounds")
	last, err := s.Values(probeAt("macro", "total + GAIN", kerneldebug.LastRound))
	testkit.Must(t, err)
	second, err := s.Values(probeAt("sum", "(float3)(sum, i, p.y)", 1))
	testkit.Must(t, err)
	helper, err := s.Values(probeAt("bits", "*state", 0))
	testkit.Must(t, err)
	early, err := s.Values(probeAt("early", "p.x == 0", kerneldebug.LastRound))
	testkit.Must(t, err)
	wantEqual(t, "the types and rounds", fmt.Sprintln(last.Scalar, last.Rounds, second.Components, helper.Scalar, helper.Rounds), "long 4 3 uint 8\n")

	for index := range oddSize.Pixels() {
		x := index % oddSize.W
		y := index / oddSize.W
		sums, states, totals := roundsReference(x, y)
		wantEqual(t, "reached", []bool{last.Reached[index] == 1, second.Reached[index] == 1, early.Reached[index] == 1}, []bool{x%5 > 0, x%5 > 1, true})
		wantEqual(t, "before an early return", early.Number(index, 0) == 1, x == 0)
		if x%5 > 0 {
			wantEqual(t, "the last round", int64(binary.NativeEndian.Uint64(last.Data[8*index:])), totals[len(totals)-1]+3)
			wantEqual(t, "the helper", helper.Number(index, 0), float64(states[0]))
		}
		if x%5 > 1 {
			wantEqual(t, "the second round", []float64{second.Number(index, 0), second.Number(index, 1), second.Number(index, 2)}, []float64{float64(sums[1]), 1, float64(y)})
		}
		if t.Failed() {
			t.Fatalf("at (%d, %d)", x, y)
		}
	}
}

func TestBadQuestionsGetMessagesAndDebuggingGoesOn(t *testing.T) {
	s := snapshotOf(t, "rounds")
	for _, bad := range []struct{ tag, text, message string }{
		{"sum", "sum +", "does not compile"},
		{"write", "i", "undeclared identifier 'i'"},
		{"sum", "sum++", "side effects"},
		{"sum", "mix_bits(&state)", "calls mix_bits"},
		{"sum", "sum); return; (0", "brackets"},
		{"hits", "ray", "a struct"},
		{"hits", "dst", "dst is an image"},
		{"comment", "sum", "no statement"},
		{"count", "n", "in endless, which the kernel rounds does not call"},
	} {
		_, err := s.Values(probeAt(bad.tag, bad.text, 0))
		testkit.WantError(t, err, fmt.Sprintf("debug.cl:%d: ", lineOf(bad.tag)), bad.message)
	}
	_, err := s.Values(kerneldebug.ValuesRequest{Expression: kerneldebug.Expression{Text: "p", Path: "debug.cl", Line: 9999}})
	testkit.WantError(t, err, "no such line")
	_, err = s.Trace(kerneldebug.TraceRequest{Item: kerneldebug.AtPixel(oddSize.W, 0)})
	testkit.WantError(t, err, "(37, 0)", "37x19")

	matches, err := s.Find(expressionAt("sum", "i == 3 && p.y >= 17"))
	testkit.Must(t, err)
	wantEqual(t, "the pixels of a condition", fmt.Sprint(matches.Count, matches.First), "14 (4,17)")
}

func TestCountsMatchAReference(t *testing.T) {
	e := openOnThisThread(t)
	chain, launch := debugChain(e, "debug:rounds local:5x1", pixel.Size{W: 10, H: 3})
	testkit.Must(t, chain.err)
	testkit.Must(t, e.CaptureOnly(chain.w, NextFrame, launch))
	values, err := e.Snapshot(launch).Values(kerneldebug.ValuesRequest{Kind: kerneldebug.StatementCounts})
	testkit.Must(t, err)

	// A round has the loop's step, two lines, the four statements of the macro, and two calls of two statements each.
	const perRound, others = 1 + 2 + 4 + 4, 13
	wantEqual(t, "the statements of three pixels", []float64{values.Number(0, 0), values.Number(5, 0), values.Number(9, 0)}, []float64{3, others, others + 4*perRound})
	at := slices.IndexFunc(values.Lines, func(line kerneldebug.LineCount) bool { return line.Line == lineOf("sum") })
	wantEqual(t, "the line in the loop", values.Lines[at], kerneldebug.LineCount{Path: "debug.cl", Line: lineOf("sum"), Count: 60, Idle: 0.5})
}

func TestAPixelLeadsToTheWorkItemThatWritesIt(t *testing.T) {
	e := openOnThisThread(t)
	chain, launch := debugChain(e, "invert debug:mirrored", oddSize)
	testkit.Must(t, chain.err)
	testkit.Must(t, e.CaptureOnly(chain.w, NextFrame, launch))
	wantEqual(t, "the node that the input comes from", launch.Arguments[0].From.Node, 0)

	trace := tracePixel(t, e.Snapshot(launch), 1, 2)
	wantEqual(t, "the work-item", trace.Item, [2]int{35, 2})
	wantEqual(t, "the pixel read", trace.Reads, []replay.PixelAccess{{X: 36, Y: 2, Step: 3}})
	values, err := e.Snapshot(launch).Values(probeAt("mirror", "x", kerneldebug.LastRound))
	testkit.Must(t, err)
	wantEqual(t, "the probe", values.Number(2*oddSize.W+1, 0), 35)

	notes := strings.Join(tracePixel(t, e.Snapshot(launch), 0, oddSize.H-1).Notes, "\n")
	if !strings.Contains(notes, "reads in[703], past the end") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestDebuggingAdvancesNoSimulation(t *testing.T) {
	e := openOnThisThread(t)
	chain, launch := debugChain(e, "debug:drifting", oddSize)
	e.Captured = []Launch{launch}
	testkit.Must(t, chain.run(0).run(1).err)
	drifted := func() []string {
		trace, err := e.Snapshot(launch).Trace(kerneldebug.TraceRequest{Item: kerneldebug.WithIndex(70)})
		testkit.Must(t, err)
		return valuesSet(trace, "positions[70].x")
	}
	wantEqual(t, "frame 1, twice", slices.Concat(drifted(), drifted()), []string{"2", "2"})

	testkit.Must(t, e.CaptureOnly(chain.w, SameFrame, launch))
	wantEqual(t, "a launch from the state after frame 1", drifted(), []string{"3"})
	testkit.Must(t, chain.run(2).err)
	values, err := e.Snapshot(launch).Values(kerneldebug.ValuesRequest{Kind: kerneldebug.ArgumentContents})
	testkit.Must(t, err)
	wantEqual(t, "the state after frame 2", values.Number(70, 0), 3)
}

// debuggedFrame checks that a frame with a snapshot gives the same picture, and that the device draws values as the host does.
func debuggedFrame(e *Engine) error {
	chain, launch := debugChain(e, "debug:rounds", oddSize)
	var plain []byte
	chain.run(0).checkResult(func(got *pixel.Image) error {
		plain = got.Pix
		return nil
	})
	e.Captured = []Launch{launch}
	request := probeAt("sum", "(short3)(-p.x, p.y, i)", 1)

	return chain.run(0).do(func() error {
		pending, err := e.Snapshot(launch).Evaluate(request)
		if err != nil {
			return err
		}
		texture, err := e.DrawValues(pending)
		if err != nil {
			return err
		}
		values, err := e.Snapshot(launch).Values(request)
		drawn := pixel.NewImage(oddSize, pixel.RGBA32F)
		if err == nil {
			err = texture.Read(drawn)
		}
		if err == nil && (!bytes.Equal(drawn.Pix, values.Picture().Pix) || pending.Values.Rounds != 4) {
			err = fmt.Errorf("the device draws the values otherwise than the host, with %d rounds", pending.Values.Rounds)
		}
		return err
	}).checkResult(func(got *pixel.Image) error {
		if !bytes.Equal(got.Pix, plain) {
			return fmt.Errorf("debugging has changed the picture")
		}
		return nil
	}).err
}

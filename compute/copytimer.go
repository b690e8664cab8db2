package compute

import (
	"cmp"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/lang/source"
)

//go:embed copytimer.cl
var copyKernels string

const (
	copyWordBytes = 16
	// Each way of copying runs minCopyRuns times, and then until it has had copyBudget of device time or maxCopyRuns runs.
	minCopyRuns = 3
	maxCopyRuns = 25
	copyBudget  = 20 * time.Millisecond
)

// CopyTime is the time of the fastest way to copy one buffer to another.
type CopyTime struct {
	Bytes  int // the size of each buffer, so twice as many bytes move
	Method string
	Time   time.Duration // the median of that method's runs, on the device's clock
}

// CopyTimer measures how fast a device can move memory. It needs a context with profiling.
type CopyTimer struct {
	context  *Context
	program  *Program
	from, to cl.Mem
	methods  []copyMethod
}

// copyMethod is one way to copy. The driver's own copy has no kernel.
type copyMethod struct {
	name         string
	kernel       string
	wordsPerItem int
	group        int
}

// copyMethods lists the ways to copy on this device. wordsPerItem is what copy_many must be built for.
func (c *Context) copyMethods() (methods []copyMethod, wordsPerItem int) {
	inGroups := func(kernel string, words, group int) copyMethod {
		name := fmt.Sprintf("a kernel with %d bytes a work-item, in groups of %d", words*copyWordBytes, group)
		return copyMethod{name: name, kernel: kernel, wordsPerItem: words, group: group}
	}
	methods = []copyMethod{{name: "clEnqueueCopyBuffer"}}

	if slices.Contains(c.ownMacros(), "KERNELSCOPE_CPU") {
		streaming := copyMethod{name: "a kernel with streaming stores", kernel: "copy_many", wordsPerItem: 4096, group: 1}
		return append(methods, inGroups("copy_one", 1, 256), streaming), streaming.wordsPerItem
	}
	wordsPerItem = 2
	for _, group := range []int{128, 256, 512} {
		methods = append(methods, inGroups("copy_one", 1, group), inGroups("copy_many", wordsPerItem, group))
	}
	return methods, wordsPerItem
}

// NewCopyTimer allocates two buffers, for copies of up to maxBytes.
func (c *Context) NewCopyTimer(maxBytes int) (*CopyTimer, error) {
	methods, wordsPerItem := c.copyMethods()
	text := fmt.Sprintf("#define WORDS_PER_ITEM %d\n%s", wordsPerItem, copyKernels)
	program, err := c.Build(source.ForDriver("the copy", text))
	if err != nil {
		return nil, err
	}

	t := &CopyTimer{context: c, program: program, methods: methods}
	if err := t.allocate(copyWords(maxBytes)); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func copyWords(bytes int) int { return max((bytes+copyWordBytes-1)/copyWordBytes, 1) }

// allocate makes both buffers and writes all of their words, so that no timed run waits for a page.
func (t *CopyTimer) allocate(words int) (err error) {
	for _, buffer := range []*cl.Mem{&t.from, &t.to} {
		*buffer, err = t.context.CL.NewBuffer(words*copyWordBytes, cl.ReadWrite)
		if err != nil {
			return err
		}
	}
	_, err = t.run(copyMethod{kernel: "fill", wordsPerItem: 1, group: 256}, words)
	return err
}

// Fastest times each way of copying that many bytes, which it rounds up to whole words.
func (t *CopyTimer) Fastest(bytes int) (CopyTime, error) {
	words := copyWords(bytes)
	var times []CopyTime
	for _, method := range t.methods {
		took, err := t.medianTime(method, words)
		if err != nil {
			return CopyTime{}, err
		}
		if took > 0 {
			times = append(times, CopyTime{Bytes: words * copyWordBytes, Method: method.name, Time: took})
		}
	}
	if times == nil {
		return CopyTime{}, errors.New("the driver reports no time for it")
	}
	return slices.MinFunc(times, func(a, b CopyTime) int { return cmp.Compare(a.Time, b.Time) }), nil
}

func (t *CopyTimer) medianTime(method copyMethod, words int) (time.Duration, error) {
	var times []time.Duration
	var spent time.Duration
	for len(times) < minCopyRuns || len(times) < maxCopyRuns && spent < copyBudget {
		took, err := t.run(method, words)
		if err != nil {
			return 0, err
		}
		times = append(times, took)
		spent += took
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

// run copies once, and waits for the copy as a frame waits for its kernels.
func (t *CopyTimer) run(method copyMethod, words int) (time.Duration, error) {
	var done cl.Event
	defer done.Close()
	if err := cmp.Or(t.enqueue(method, words, &done), t.context.Queue.Finish()); err != nil {
		return 0, err
	}
	took, _ := done.Duration()
	return took, nil
}

func (t *CopyTimer) enqueue(method copyMethod, words int, done *cl.Event) error {
	queue := t.context.Queue
	if method.kernel == "" {
		return queue.CopyBuffer(t.from, t.to, words*copyWordBytes, done)
	}

	kernel, err := t.program.newKernel(method.kernel)
	if err != nil {
		return err
	}
	defer kernel.Close()
	count := binary.NativeEndian.AppendUint64(nil, uint64(words))
	if err := cmp.Or(kernel.SetMem(0, t.from), kernel.SetMem(1, t.to), kernel.SetBytes(2, count)); err != nil {
		return err
	}

	group := min(method.group, t.program.signatureOf(method.kernel).MaxGroup, t.context.Device.MaxItems[0])
	wordsPerGroup := group * method.wordsPerItem
	groups := (words + wordsPerGroup - 1) / wordsPerGroup
	return queue.Launch(kernel, 1, [2]int{groups * group, 1}, [2]int{group, 1}, done)
}

// Close frees the buffers and the kernels.
func (t *CopyTimer) Close() {
	t.from.Close()
	t.to.Close()
	t.program.Close()
}

package compute

import (
	"context"
	"runtime"
	"strconv"
	"sync"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/internal/sys/diskcache"
)

// This file keeps the driver's binaries in the disk cache, under the text from which they were built.
//
// To make a binary, PoCL generates code for every kernel of the program, which takes longer than the build itself. That code
// serves only later runs. PoCL also compiles only one thing at a time in a process, so children can make the binaries.

const binaryCache = "binaries"

// The limits of the children that make binaries.
const (
	maxBinaryCacheProcesses = 8
	binaryTimeout           = time.Minute
)

func (c *Context) binaryKey(text string) string {
	return diskcache.Key(c.Device.Name, c.Device.Driver, c.buildOptions(), text)
}

// cachedBinary returns the binary of a text, or nil.
func (c *Context) cachedBinary(text string) []byte {
	binary, _ := diskcache.Get[[]byte](binaryCache, c.binaryKey(text))
	return binary
}

// buildFromCache makes a program from the binary of a text. It reports false if there is none, or if the driver refuses it.
func (c *Context) buildFromCache(text string) (cl.Program, bool) {
	binary := c.cachedBinary(text)
	if binary == nil {
		return cl.Program{}, false
	}
	built, err := c.CL.BuildBinary(c.Device, binary, c.buildOptions())
	return built, err == nil
}

// cacheBinary stores the binary of a program that has been built from the text, and has that many kernels.
func (c *Context) cacheBinary(built cl.Program, text string, kernels int) {
	switch {
	case binaryIsSlow(c.Device, kernels):
	case c.binaryCacheProcesses != nil:
		c.binaryCacheProcesses.start(binaryRequest{Device: Number(c.Device), Text: []byte(text)})
	default:
		c.storeBinary(built, text)
	}
}

func (c *Context) storeBinary(built cl.Program, text string) {
	if binary := built.Binary(); binary != nil {
		diskcache.Put(binaryCache, c.binaryKey(text), binary)
	}
}

// CacheBinariesInChildren lets other processes make the binaries for the disk cache, on a device where that saves time. A build
// then returns before its binary is stored, and Close waits for the rest unless ctx has ended. The program's main must call
// ServeBinaryJob.
func (c *Context) CacheBinariesInChildren(ctx context.Context) {
	cores := runtime.GOMAXPROCS(0)
	if c.Device.IsPoCL() && cores > 1 {
		c.binaryCacheProcesses = newBinaryCacheProcesses(ctx, min(cores-1, maxBinaryCacheProcesses))
	}
}

// binaryCacheProcesses runs a child for each binary, and a limited number of children at a time.
type binaryCacheProcesses struct {
	makeBinary func(binaryRequest)
	freeCores  chan struct{}
	running    sync.WaitGroup
}

func newBinaryCacheProcesses(ctx context.Context, cores int) *binaryCacheProcesses {
	b := &binaryCacheProcesses{freeCores: make(chan struct{}, cores+1)}
	b.makeBinary = func(request binaryRequest) {
		if ctx.Err() == nil {
			// After a failure the binary is still missing, so the next run asks for it again.
			_ = binaryJob.Stream(ctx, request, nil, binaryTimeout, func(struct{}) {})
		}
	}
	for range cores {
		b.freeCores <- struct{}{}
	}
	return b
}

func (b *binaryCacheProcesses) start(request binaryRequest) {
	b.running.Go(func() {
		<-b.freeCores
		b.makeBinary(request)
		b.freeCores <- struct{}{}
	})
}

// finish gives the children the caller's core too, and waits for all of them. It must be called only once.
func (b *binaryCacheProcesses) finish() {
	b.freeCores <- struct{}{}
	b.running.Wait()
}

type binaryRequest struct {
	Device int
	Text   []byte // JSON would change a string that is not UTF-8.
}

var binaryJob = child.Job[binaryRequest, struct{}]{Name: "binary", Do: makeBinaryHere}

// ServeBinaryJob stores a binary and exits, if this process was started for that. Otherwise it returns.
func ServeBinaryJob() { binaryJob.Serve() }

// makeBinaryHere builds the text again, which is quick because the parent's build is in PoCL's own cache.
func makeBinaryHere(request binaryRequest, _ func(struct{})) {
	devices, err := Devices(strconv.Itoa(request.Device))
	if err != nil {
		return
	}
	c, err := NewContext(devices[0], cl.GLContext{}, false)
	if err != nil {
		return
	}

	text := string(request.Text)
	if built, _, err := c.buildQuietly(text); err == nil {
		c.storeBinary(built, text)
	}
}

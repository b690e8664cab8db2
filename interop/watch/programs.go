package watch

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// program is an OpenCL program that was built from source.
type program struct {
	buildInputs
	builtAt  time.Time
	analysis *programAnalysis // nil until a rule needs it
}

// programAnalysis is what clang's tree shows about a program's kernels. Its other fields may be read once done is closed.
type programAnalysis struct {
	done    chan struct{}
	kernels map[string][]parameter
	failure string // why the program could not be read, if it could not

	headers []string // the paths of the files that the program includes
	builtAt time.Time
}

func (a *programAnalysis) isDone() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

// changedHeader returns the path of a header that has been written since the program was built, or "".
func (a *programAnalysis) changedHeader() string {
	for _, path := range a.headers {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(a.builtAt) {
			return path
		}
	}
	return ""
}

// programAnalyser runs clang in the background, once for each distinct program and for one program at a time.
type programAnalyser struct {
	analyses map[[sha256.Size]byte]*programAnalysis // by the digest of the build
	running  sync.Mutex
}

// analyse returns a program's analysis at once, and starts it if it is new.
func (r *programAnalyser) analyse(p *program) *programAnalysis {
	if p.analysis != nil {
		return p.analysis
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", p.buildInputs))
	a := r.analyses[digest]
	if a == nil || a.isDone() && a.changedHeader() != "" {
		a = &programAnalysis{done: make(chan struct{}), builtAt: p.builtAt}
		if r.analyses == nil {
			r.analyses = map[[sha256.Size]byte]*programAnalysis{}
		}
		r.analyses[digest] = a
		go func() {
			r.running.Lock()
			defer r.running.Unlock()
			defer close(a.done)
			a.read(p.buildInputs)
		}()
	}
	p.analysis = a
	return a
}

var firstError = regexp.MustCompile(`(?m)^.*\berror: .*`)

func (a *programAnalysis) read(b buildInputs) {
	const byteOrderMark = "\uFEFF"
	src := source.FromText("the program", strings.TrimPrefix(b.text, byteOrderMark))
	tree, err := clc.Parse(src, b.device())
	if err != nil {
		a.failure = err.Error()
		return
	}

	a.headers = slices.DeleteFunc(tree.Paths(), func(path string) bool { return path == src.Name() })
	for i, path := range a.headers {
		if !filepath.IsAbs(path) {
			a.headers[i] = filepath.Join(b.folder, path)
		}
	}
	if path := a.changedHeader(); path != "" {
		a.failure = path + " has changed since the program was built"
		return
	}
	if tree.Failed {
		a.failure = "clang cannot read their source: " + src.RestoreNames(firstError.FindString(tree.Log))
		return
	}

	a.kernels = map[string][]parameter{}
	for _, function := range tree.Functions() {
		if function.Kernel {
			a.kernels[function.Name] = describeParameters(function)
		}
	}
}

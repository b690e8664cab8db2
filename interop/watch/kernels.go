package watch

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

type kernel struct {
	*signature
	arguments []argument
	refused   tentativeFindings // launches that were refused for their work size
}

// signature is what a kernel has in common with its clones.
type signature struct {
	name       string
	count      int         // the number of parameters
	fromDriver []parameter // empty unless the driver has kept the parameters' names and types
	program    *program    // nil if there is no source
}

// parameter returns what the driver and the source say about parameter i. Where they differ, the driver is right.
func (s *signature) parameter(i int, a *programAnalysis) parameter {
	param := parameter{incomplete: true}
	if fromSource := a.kernels[s.name]; len(fromSource) == s.count {
		param = fromSource[i]
	}
	if i < len(s.fromDriver) && (s.fromDriver[i].name != param.name || s.fromDriver[i].image != param.image) {
		return s.fromDriver[i]
	}
	return param
}

// parameter holds what is known for certain about a kernel's parameter. Any of it may be missing.
type parameter struct {
	name           string
	image, pointer bool
	accesses       []imageAccess
	incomplete     bool // the source does not show everything that the kernel does with the image
}

type argument struct {
	memory     *memory
	normalised bool // the argument is a sampler with normalised coordinates
}

func (p *process) onProgram(r *record) {
	delete(p.programs, r.number(0))
	b := buildInputs{text: r.text(0), options: r.text(1), folder: r.text(2), extensions: r.text(3), version: r.text(4)}
	if b.text != "" {
		p.programs[r.number(0)] = &program{buildInputs: b, builtAt: time.Now()}
	}
}

var decimalComma = regexp.MustCompile(`-D\s*\w+=-?\d+,\d+\S*`)

func (p *process) onBuild(r *record) {
	if option := decimalComma.FindString(r.text(0)); option != "" && r.code != 0 {
		p.addFinding("decimal-comma", r.call, "option "+option,
			failedWith(r.code)+", and this option looks like a number that was printed with a decimal comma")
	}
}

var imageType = regexp.MustCompile(`^image[123]d\w*_t$`)

func (p *process) onKernel(r *record) {
	const limit = 4096
	s := &signature{name: r.text(0), count: int(min(r.number(2), limit)), program: p.programs[r.number(1)]}
	for line := range strings.SplitSeq(r.text(1), "\n") {
		if name, kind, ok := strings.Cut(line, " "); ok {
			param := parameter{name: name, image: imageType.MatchString(kind), pointer: strings.HasSuffix(kind, "*"), incomplete: true}
			s.fromDriver = append(s.fromDriver, param)
		}
	}
	p.kernels[r.number(0)] = &kernel{signature: s, arguments: make([]argument, s.count)}
}

func (p *process) onClone(r *record) {
	delete(p.kernels, r.number(0))
	if k := p.kernels[r.number(1)]; k != nil {
		p.kernels[r.number(0)] = &kernel{signature: k.signature, arguments: slices.Clone(k.arguments)}
	}
}

func (p *process) onSampler(r *record) { p.samplers[r.number(0)] = r.number(1) != 0 }

func (p *process) onArgument(r *record) {
	k := p.kernels[r.number(0)]
	i := int(r.number(1))
	h := r.number(2)
	if k == nil || i >= len(k.arguments) {
		return
	}
	m := p.memories[h]
	k.arguments[i] = argument{m, m == nil && p.samplers[h]}
	if m != nil {
		p.checkArgument(k.newCheck(rightKind, r.call, i))
	}
}

func (p *process) onBeforeLaunch(r *record) {
	k := p.kernels[r.number(0)]
	if k == nil {
		return
	}
	for i, a := range k.arguments {
		if !p.mayUse(a.memory) {
			p.checkArgument(k.newCheck(notAcquired, r.call, i))
		}
		if a.memory != nil && a.memory.image {
			p.checkArgument(k.newCheck(imageCalls, r.call, i))
		}
	}
}

func (p *process) onLaunch(r *record) {
	k := p.kernels[r.number(2)]
	if k == nil {
		p.enqueue(r, "")
		return
	}
	p.enqueue(r, k.name)
	if r.code == 0 {
		p.lastKernel = k.name
		k.refused.withdraw()
	}
}

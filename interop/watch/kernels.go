package watch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type kernel struct {
	name       string
	parameters []parameter
	arguments  []argument
	refused    tentativeFindings // launches that were refused for their work size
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
	p.programs[r.number(0)] = &program{text: r.text(0), options: r.text(1), kernels: map[string][]parameter{}}
}

var decimalComma = regexp.MustCompile(`-D\s*\w+=-?\d+,\d+\S*`)

func (p *process) onBuild(r *record) {
	if option := decimalComma.FindString(r.text(0)); option != "" && r.code != 0 {
		p.addFinding("decimal-comma", r.call, "option "+option,
			failedWith(r.code)+", and this option looks like a number that was printed with a decimal comma")
	}
}

func (p *process) onKernel(r *record) {
	const limit = 4096
	count := int(min(r.number(2), limit))
	name := r.text(0)
	parameters := p.programs[r.number(1)].parameters(name, count)
	k := &kernel{name: name, parameters: parameters, arguments: make([]argument, count)}

	// The driver's list of parameters overrides what the source shows, because the driver has run the preprocessor.
	for i, line := range strings.Split(r.text(1), "\n") {
		if name, kind, ok := strings.Cut(line, " "); ok && i < count {
			image := imageType.MatchString(kind)
			if k.parameters[i].name != name || k.parameters[i].image != image {
				k.parameters[i] = parameter{name: name, incomplete: true}
			}
			k.parameters[i].image = image
			k.parameters[i].pointer = strings.HasSuffix(kind, "*")
		}
	}
	p.kernels[r.number(0)] = k
}

func (p *process) onClone(r *record) {
	delete(p.kernels, r.number(0))
	if k := p.kernels[r.number(1)]; k != nil {
		p.kernels[r.number(0)] = &kernel{name: k.name, parameters: k.parameters, arguments: slices.Clone(k.arguments)}
	}
}

// argumentLabel names argument i for a finding.
func (k *kernel) argumentLabel(i int) string {
	if name := k.parameters[i].name; name != "" {
		return fmt.Sprintf("argument %d (%s) of kernel %s", i, name, k.name)
	}
	return fmt.Sprintf("argument %d of kernel %s", i, k.name)
}

// objectLabel is like argumentLabel, and also names the GL object if the argument is shared.
func (k *kernel) objectLabel(i int) string {
	if m := k.arguments[i].memory; m != nil && m.shared != nil {
		return m.shared.label + " as " + k.argumentLabel(i)
	}
	return k.argumentLabel(i)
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
	switch {
	case m == nil:
	case k.parameters[i].image && !m.image:
		p.addFinding("wrong-argument", r.call, k.objectLabel(i), "the kernel takes an image, and this is a buffer")
	case k.parameters[i].pointer && m.image:
		p.addFinding("wrong-argument", r.call, k.objectLabel(i), "the kernel takes a pointer, and this is an image")
	}
}

func (p *process) onBeforeLaunch(r *record) {
	k := p.kernels[r.number(0)]
	if k == nil {
		return
	}
	for i, a := range k.arguments {
		p.checkUse(a.memory, r.call, func() string { return " as " + k.argumentLabel(i) })
		if a.memory != nil && a.memory.image && !k.parameters[i].pointer {
			p.checkImage(k, i, r.call)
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

// channelKind returns the suffix of the image functions that fit a cl_channel_type, and a description of its values.
// Both are empty for a type that an extension adds.
func channelKind(channel uint64) (suffix, values string) {
	const (
		first         = 0x10D0
		firstSigned   = 0x10D7
		firstUnsigned = 0x10DA
		half          = 0x10DD
		float         = 0x10DE
		last          = 0x10E0
	)
	switch {
	case channel < first || channel > last:
		return "", ""
	case channel >= firstSigned && channel < firstUnsigned:
		return "i", "signed integers"
	case channel >= firstUnsigned && channel < half:
		return "ui", "unsigned integers"
	case channel == half || channel == float:
		return "f", "floats"
	}
	return "f", "normalised values"
}

// checkImage checks how a kernel reads and writes the image in argument i.
func (p *process) checkImage(k *kernel, i int, call string) {
	param := k.parameters[i]
	m := k.arguments[i].memory
	if param.incomplete {
		p.addGap("how some kernels read and write their images",
			"they were built from binaries, or their source hides it behind macros or headers")
	}

	// If any call fits the image's type, the kernel is assumed to choose between its calls correctly.
	suffix, values := channelKind(m.channel)
	anyFits := slices.ContainsFunc(param.accesses, func(a imageAccess) bool { return a.suffix == suffix })
	certain := slices.IndexFunc(param.accesses, func(a imageAccess) bool { return a.certain })
	if certain >= 0 && suffix != "" && !param.incomplete && !anyFits {
		a := param.accesses[certain]
		p.addFinding("wrong-image-access", call, k.objectLabel(i),
			fmt.Sprintf("the kernel calls %s on an image of %s, which needs %s_image%s",
				a.function, values, a.verb, suffix))
	}

	writes := slices.ContainsFunc(param.accesses, func(a imageAccess) bool { return a.certain && a.verb == "write" })
	if writes && m.srgb && m.shared != nil && !m.shared.context.srgbWrites {
		p.addFinding("srgb-write", call, k.objectLabel(i),
			"the kernel writes an sRGB image, and "+m.shared.context.device+" lacks cl_khr_srgb_image_writes")
	}

	for _, a := range param.accesses {
		normalised := a.sampler == normalisedSampler || a.sampler >= 0 && k.arguments[a.sampler].normalised
		if a.certain && a.integerCoords && normalised {
			p.addFinding("normalised-sampler", call, k.objectLabel(i),
				a.function+" is given integer coordinates and a sampler for normalised ones")
			return
		}
	}
}

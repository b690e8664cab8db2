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
	refused    probes
}

// parameter is what is known for sure of one; all of it may be missing.
type parameter struct {
	name           string
	image, pointer bool
	accesses       []access
	unread         bool // the source does not show all that is done with it
}

type argument struct {
	memory     *memory
	normalised bool // it is such a sampler
}

func (p *process) onProgram(r *record) {
	p.programs[r.number(0)] = &program{text: r.text(0), options: r.text(1), kernels: map[string][]parameter{}}
}

var decimalComma = regexp.MustCompile(`-D\s*\w+=-?\d+,\d+\S*`)

func (p *process) onBuild(r *record) {
	if option := decimalComma.FindString(r.text(0)); option != "" && r.code != 0 {
		p.find("decimal-comma", r.call, "option "+option, failure(r.code)+", and this option looks like a number that was printed with a decimal comma")
	}
}

func (p *process) onKernel(r *record) {
	const most = 4096
	count := int(min(r.number(2), most))
	k := &kernel{name: r.text(0), arguments: make([]argument, count), parameters: p.programs[r.number(1)].parameters(r.text(0), count)}
	for i, line := range strings.Split(r.text(1), "\n") { // the driver has run the preprocessor, so it is right
		if name, kind, ok := strings.Cut(line, " "); ok && i < count {
			image := imageType.MatchString(kind)
			if k.parameters[i].name != name || k.parameters[i].image != image {
				k.parameters[i] = parameter{name: name, unread: true}
			}
			k.parameters[i].image, k.parameters[i].pointer = image, strings.HasSuffix(kind, "*")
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

func (k *kernel) place(i int) string {
	if name := k.parameters[i].name; name != "" {
		return fmt.Sprintf("argument %d (%s) of kernel %s", i, name, k.name)
	}
	return fmt.Sprintf("argument %d of kernel %s", i, k.name)
}

// holding names an argument and, if it is shared, its GL object.
func (k *kernel) holding(i int) string {
	if m := k.arguments[i].memory; m != nil && m.shared != nil {
		return m.shared.label + " as " + k.place(i)
	}
	return k.place(i)
}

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
		p.find("wrong-argument", r.call, k.holding(i), "the kernel takes an image, and this is a buffer")
	case k.parameters[i].pointer && m.image:
		p.find("wrong-argument", r.call, k.holding(i), "the kernel takes a pointer, and this is an image")
	}
}

func (p *process) onLaunching(r *record) {
	k := p.kernels[r.number(0)]
	if k == nil {
		return
	}
	for i, a := range k.arguments {
		p.use(a.memory, r.call, func() string { return " as " + k.place(i) })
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

// channelKind returns the suffix of the functions that fit a cl_channel_type, and what its values are.
// Both are empty for the type of an extension.
func channelKind(channel uint64) (suffix, values string) {
	const first, firstSigned, firstUnsigned, half, float, last = 0x10D0, 0x10D7, 0x10DA, 0x10DD, 0x10DE, 0x10E0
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

// checkImage takes a kernel that has any call that fits to be choosing between them.
func (p *process) checkImage(k *kernel, i int, call string) {
	param := k.parameters[i]
	channel := k.arguments[i].memory.channel
	if param.unread {
		p.skip("how some kernels read and write their images", "they were built from binaries, or their source hides it behind macros or headers")
	}
	suffix, values := channelKind(channel)
	fits := func(a access) bool { return a.suffix == suffix }
	if at := slices.IndexFunc(param.accesses, func(a access) bool { return a.certain }); at >= 0 && suffix != "" && !param.unread && !slices.ContainsFunc(param.accesses, fits) {
		a := param.accesses[at]
		p.find("wrong-image-access", call, k.holding(i), fmt.Sprintf("the kernel calls %s on an image of %s, which needs %s_image%s", a.function, values, a.verb, suffix))
	}
	writes := slices.ContainsFunc(param.accesses, func(a access) bool { return a.certain && a.verb == "write" })
	if m := k.arguments[i].memory; writes && m.srgb && m.shared != nil && !m.shared.context.srgbWrites {
		p.find("srgb-write", call, k.holding(i), "the kernel writes an sRGB image, and "+m.shared.context.device+" lacks cl_khr_srgb_image_writes")
	}
	for _, a := range param.accesses {
		if a.certain && a.integers && (a.sampler == normalisedSampler || a.sampler >= 0 && k.arguments[a.sampler].normalised) {
			p.find("normalised-sampler", call, k.holding(i), a.function+" is given integer coordinates and a sampler for normalised ones")
			return
		}
	}
}

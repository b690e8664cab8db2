package compute

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/diskcache"
)

// This file describes a device to clang, so that clang preprocesses a program as the driver would.

const (
	macroCache   = "macros"
	nvidiaTriple = "nvptx64-nvidia-nvcl"
)

// ownMacros lists the macros that every build on this device defines.
func (c *Context) ownMacros() (names []string) {
	// KERNELSCOPE_CPU lets a work-item take a large tile. That fails on llvmpipe, which runs a kernel like a shader, and so
	// ends its loops after 65535 iterations in all.
	if c.Device.CPU && !c.Device.GPU && !strings.HasPrefix(c.Device.Name, "llvmpipe") {
		names = append(names, "KERNELSCOPE_CPU")
	}
	// The compiler's own macros for subgroups cannot be trusted: Oclgrind defines them, but cannot run subgroups.
	if c.Device.HasExtension("cl_khr_subgroups") || c.Device.HasExtension("cl_intel_subgroups") {
		names = append(names, "KERNELSCOPE_SUBGROUPS")
	}
	return names
}

// triple returns the target for which clang accepts the device's inline assembly.
func (c *Context) triple() string {
	d := c.Device
	wide := d.AddressBits() == 64
	switch {
	case d.GPU && strings.Contains(d.Vendor, "NVIDIA") && wide:
		return nvidiaTriple
	case d.GPU && strings.Contains(d.Vendor, "NVIDIA"):
		return "nvptx-nvidia-nvcl"
	case d.GPU && strings.Contains(d.Vendor, "Advanced Micro Devices") && wide:
		return "amdgcn-amd-amdhsa"
	case d.WorksInPlace() && runtime.GOARCH == "amd64":
		return "x86_64-unknown-unknown"
	case d.WorksInPlace() && runtime.GOARCH == "arm64":
		return "aarch64-unknown-unknown"
	case wide:
		return "spir64"
	}
	return "spir"
}

// clangDevice describes the device without the macros that only its driver knows.
func (c *Context) clangDevice() clc.Device {
	device := clc.Device{Triple: c.triple(), Extensions: c.Device.Extensions()}
	for _, name := range c.ownMacros() {
		device.Macros += "#define " + name + " 1\n"
	}
	return device
}

// KeepClangReady makes the builds that follow quicker, for a process that builds a program after each edit.
func (c *Context) KeepClangReady() { clc.KeepClangReady(c.clangDevice()) }

// parse has clang read a program as the driver will see it in the given build.
func (c *Context) parse(src *source.Source, build buildKind) (*clc.Tree, error) {
	macros, err := c.driverMacros(reservedNames(src))
	if err != nil {
		return nil, fmt.Errorf("%s: cannot ask %s for its macros: %w", src.Name(), c.Device.Name, err)
	}
	device := c.clangDevice()
	device.Macros += macros
	if build == loweredBuild {
		device.Macros += "#define " + loweredMacro + " 1\n"
	}
	return clc.Parse(src, device)
}

var (
	// testedName matches the names that a driver may define, when an #if tests them.
	testedName = regexp.MustCompile(`^(_[_A-Z]\w+|FP_FAST_FMA\w*|CL_VERSION_\w+|CLK_\w+|(POCL|LLVM|CLANG)_\w+|cl_(clang|amd|intel|nv|arm)_\w+)$`)
	// usedName matches those names in other code, where keywords and the user's own names may start with underscores too.
	usedName = regexp.MustCompile(`^(__[A-Z]\w+|__opencl_c_\w+|FP_FAST_FMA\w*|CL_VERSION_\w+)$`)
	// preprocessorName matches the names that are no macros of a driver's.
	preprocessorName = regexp.MustCompile(`^(__(FILE|FILE_NAME|LINE|DATE|TIME|COUNTER|FUNCTION|PRETTY_FUNCTION|VA_ARGS|VA_OPT)__|__(has|is|builtin)_\w+|_Pragma)$`)
)

// reservedNames lists the names in the user's files that look like a driver's macros, and that the files do not define.
// Most programs have none.
func reservedNames(src *source.Source) (names []string) {
	defined := map[string]bool{}
	for _, file := range src.Files {
		if file.IsBuiltIn() {
			continue
		}
		inCondition := false
		before := ""
		for at, word := range source.Tokens(file.Text) {
			switch {
			case word == "\n":
				inCondition = inCondition && file.Text[at-1] == '\\'
			case before == "#":
				inCondition = strings.HasPrefix(word, "if") || strings.HasPrefix(word, "elif")
			case before == "define" && !strings.HasPrefix(word, "__OPENCL_"): // A program may give those a default.
				defined[word] = true
			case inCondition && testedName.MatchString(word), usedName.MatchString(word):
				names = append(names, word)
			}
			if word[0] > ' ' {
				before = word
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return defined[name] || preprocessorName.MatchString(name) })
}

// driverMacros returns the directives that give each name the meaning that it has for the driver. The driver is asked
// only about the names that are not in the disk cache.
func (c *Context) driverMacros(names []string) (string, error) {
	key := func(name string) string { return diskcache.Key(c.Device.Name, c.Device.Driver, c.buildOptions(), name) }
	var text strings.Builder
	var missing []string
	for _, name := range names {
		directives, known := diskcache.Get[string](macroCache, key(name))
		text.WriteString(directives)
		if !known {
			missing = append(missing, name)
		}
	}
	if missing == nil {
		return text.String(), nil
	}

	answers, err := c.askMacros(missing)
	for i, directives := range answers {
		diskcache.Put(macroCache, key(missing[i]), directives)
		text.WriteString(directives)
	}
	return text.String(), err
}

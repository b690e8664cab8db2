package binding

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/signature"
)

var initWords = []string{"init", "initialize", "initialise", "setup", "seed", "reset"}

func looksLikeGeometry(k signature.Kernel) bool { return makesGeometry(k, make([]Arg, len(k.Params))) }

// guessInit returns the name of k's init kernel, or "". If k makes geometry, that is the file's only other geometry
// kernel with a name such as init or reset.
func guessInit(kernels []signature.Kernel, k signature.Kernel) string {
	inits := slices.DeleteFunc(slices.Clone(kernels), func(other signature.Kernel) bool {
		return !hasWord(other.Name, initWords...) || !looksLikeGeometry(other)
	})
	if len(inits) != 1 || inits[0].Name == k.Name || !looksLikeGeometry(k) {
		return ""
	}
	return inits[0].Name
}

// Entries returns the kernels of a file that can start a node. It leaves out each kernel that serves another as a
// later pass, an init kernel, a @prefer or a @shortcut.
func Entries(kernels []signature.Kernel) (names []string) {
	isHelper := map[string]bool{}
	for _, k := range kernels {
		then, _ := k.Notes.Tag("then")
		init, ok := k.Notes.Tag("init")
		if !ok {
			init.Text = guessInit(kernels, k)
		}
		for _, helper := range append(shortcutKernels(k), then.Text, init.Text) {
			isHelper[helper] = true
		}
		for _, prefer := range k.Notes.All("prefer") {
			isHelper[prefer.Text] = true
		}
	}
	for _, k := range kernels {
		if !isHelper[k.Name] {
			names = append(names, k.Name)
		}
	}
	return names
}

// Entry returns the named kernel of a file. The name may be empty if the file has only one entry. init is the init
// kernel that the user has named, if any, which does not count as an entry.
func Entry(file string, kernels []signature.Kernel, name, init string) (signature.Kernel, error) {
	entries := slices.DeleteFunc(Entries(kernels), func(entry string) bool { return entry == init })
	switch {
	case len(kernels) == 0:
		return signature.Kernel{}, fmt.Errorf("%s has no kernel; start a function with \"kernel void\", or write one that returns a pixel's float4", file)
	case name == "" && len(entries) == 0:
		name = kernels[0].Name // The @then annotations form a cycle, which Bind reports.
	case name == "" && len(entries) > 1:
		return signature.Kernel{}, fmt.Errorf("%s has several kernels (%s); name one, as in -k %s:%s", file, strings.Join(entries, ", "), file, entries[0])
	case name == "" || name == "main" && kernels[0].FromShader:
		name = entries[0]
	}
	return findKernel(file, kernels, name)
}

func findKernel(file string, kernels []signature.Kernel, name string) (signature.Kernel, error) {
	var names []string
	for _, k := range kernels {
		if k.Name == name {
			return k, nil
		}
		names = append(names, k.Name)
	}
	return signature.Kernel{}, fmt.Errorf("%s has no kernel %q; it has %s", file, name, strings.Join(names, ", "))
}

package watch

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/kernelscope/internal/lang/clc"
)

// buildInputs is a call of clBuildProgram: everything that decides what the driver's compiler sees, apart from the headers.
type buildInputs struct {
	text, options string
	folder        string // the process's working directory; empty if it is unknown
	// The device's CL_DEVICE_EXTENSIONS and CL_DEVICE_VERSION.
	extensions, version string
}

// device returns the settings with which clang sees the program as the driver does.
func (b buildInputs) device() clc.Device {
	d := clc.Device{Extensions: strings.Fields(b.extensions)}
	if strings.Contains(b.extensions, "cl_nv_") {
		d.Triple = "nvptx64-nvidia-nvcl"
	}
	if b.folder != "" {
		d.PreprocessorFlags = []string{"-working-directory", b.folder}
	}
	if version := versionNumber(b.version, "OpenCL "); version != 0 {
		d.Macros = redefine("__OPENCL_VERSION__", fmt.Sprint(version))
	}

	words := splitOptions(b.options)
	for len(words) > 0 {
		option := words[0]
		words = words[1:]
		if slices.Contains([]string{"-D", "-U", "-I"}, option) && len(words) > 0 {
			option += words[0]
			words = words[1:]
		}
		applyOption(&d, option)
	}
	d.PreprocessorFlags = append(d.PreprocessorFlags, "-I.")
	return d
}

// applyOption changes the settings for one build option. Most options have no effect on the tree.
func applyOption(d *clc.Device, option string) {
	const withGenericPointers = 200
	value := option[min(2, len(option)):]
	language := versionNumber(strings.ToUpper(option), "-CL-STD=CL")
	switch {
	case value == "":
	case strings.HasPrefix(option, "-D"):
		name, body, hasBody := strings.Cut(value, "=")
		if !hasBody {
			body = "1"
		}
		d.Macros += redefine(name, body)
	case strings.HasPrefix(option, "-U"):
		d.Macros += "#undef " + value + "\n"
	case strings.HasPrefix(option, "-I"):
		d.PreprocessorFlags = append(d.PreprocessorFlags, option)
	case option == "-cl-fast-relaxed-math":
		d.Macros += redefine("__FAST_RELAXED_MATH__", "1")
	case language != 0:
		d.Macros += redefine("__OPENCL_C_VERSION__", fmt.Sprint(language))
		if language >= withGenericPointers {
			d.Extensions = append(d.Extensions, "__opencl_c_generic_address_space", "__opencl_c_program_scope_global_variables")
		}
	}
}

// redefine returns the directives that give a macro a new body. The name may have a list of parameters.
func redefine(name, body string) string {
	bare, _, _ := strings.Cut(name, "(")
	return fmt.Sprintf("#undef %s\n#define %s %s\n", bare, name, strings.ReplaceAll(body, "\n", " "))
}

// versionNumber returns 120 for the prefix followed by 1.2, as OpenCL's macros do. It returns zero for any other text.
func versionNumber(text, prefix string) int {
	var major, minor int
	if _, err := fmt.Sscanf(text, prefix+"%d.%d", &major, &minor); err != nil {
		return 0
	}
	return 100*major + 10*minor
}

// splitOptions splits build options into words. Quotes and backslashes keep spaces within a word, and are removed.
func splitOptions(options string) (words []string) {
	var word strings.Builder
	var quote rune
	escaped := false
	endWord := func() {
		if word.Len() > 0 {
			words = append(words, word.String())
			word.Reset()
		}
	}
	for _, c := range options {
		switch {
		case escaped:
			word.WriteRune(c)
			escaped = false
		case c == '\\':
			escaped = true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && unicode.IsSpace(c):
			endWord()
		default:
			word.WriteRune(c)
		}
	}
	endWord()
	return words
}

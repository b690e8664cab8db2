package translate

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"example.com/kernelscope/internal/lang/spirv"
)

//go:embed helpers.cl
var helpersFile string

var helperCall = regexp.MustCompile(`\b(glsl_\w+)(\$S)?\(`)

// helperTemplates returns each paragraph of helpers.cl, by the name of the function that it defines.
var helperTemplates = sync.OnceValue(func() map[string]string {
	templates := map[string]string{}
	for paragraph := range strings.SplitSeq(helpersFile, "\n\n") {
		if match := helperCall.FindStringSubmatch(paragraph); match != nil {
			templates[match[1]] = strings.TrimSpace(paragraph)
		}
	}
	return templates
})

// helper adds a function of helpers.cl to the file, and returns its name there. The type matters only to one that is made for a type.
func (s *stage) helper(name string, t *spirv.Type) string {
	template := helperTemplates()[name]
	if strings.Contains(template, name+"$S") {
		s.require(t.IsScalar() || t.Kind == spirv.Vector)
		name += s.typeSuffix(t)
	}
	return s.define(name, func() string {
		for _, match := range helperCall.FindAllStringSubmatch(template, -1) {
			s.helper(match[1], t)
		}
		if !strings.Contains(template, "$") {
			return template
		}
		unsigned := t
		if t.Scalar().Kind == spirv.Int {
			unsigned = withSign(t, false)
		}
		return strings.NewReplacer("$T", s.typeName(t), "$E", s.typeName(t.Scalar()), "$U", s.typeName(unsigned), "$S", s.typeSuffix(t)).Replace(template)
	})
}

// typeSuffix returns nothing for a float, a short ending for a vector of floats, and otherwise the type's name.
func (s *stage) typeSuffix(t *spirv.Type) string {
	switch name := s.typeName(t); {
	case name == "float":
		return ""
	case strings.HasPrefix(name, "float"):
		return fmt.Sprint("_f", t.Len)
	default:
		return "_" + name
	}
}

package translate

import (
	"fmt"
	"iter"
	"regexp"
	"strconv"

	"example.com/kernelscope/internal/lang/spirv"
)

// variableStorage says where a variable lives.
type variableStorage uint8

const (
	// temporary holds a value of the translation's own, and is set once before it is read.
	temporary variableStorage = iota
	localVariable
	valueParameter
	referenceParameter
	// declaredInText is a variable of a kernel that one of the kernel's own statements declares.
	declaredInText
	// privateGlobal is a global variable of one invocation. The entry function declares it, and passes it on.
	privateGlobal
	// supplied is anything else that is global. The kernel declares it, and passes it on.
	supplied
)

// variable is a variable of the translation. Its name is chosen only when a function is printed, so until then a placeholder
// stands for it.
type variable struct {
	number int
	name   string // the name that it should have; empty for one that the shader does not name
	t      *spirv.Type
	scope  variableStorage
	space  string // local or global; empty for private memory
	// cType, if it is set, is the variable's type in C, for an image, a sampler or a buffer.
	cType    string
	readOnly bool // the shader cannot change it
	// supply returns the value of a supplied variable in a kernel. For an array, a struct or a matrix that is an initialiser.
	// It is nil for a variable that the kernel only declares.
	supply func(k *kernel) string
}

// A placeholder is one of the two marks, a variable's number, and endMark. Names and literals hold none of these.
const (
	valueMark   = "\x01"
	addressMark = "\x02"
	endMark     = "\x03"
)

var placeholder = regexp.MustCompile("([" + valueMark + addressMark + `])(\d+)` + endMark + `([.\[]?)`)

func (t *translator) newVariable(v variable) *variable {
	v.number = len(t.variables)
	v.name = plainName(v.name)
	t.variables = append(t.variables, &v)
	return &v
}

// value returns the variable as an expression.
func (v *variable) value() expression {
	return expression{text: fmt.Sprint(valueMark, v.number, endMark), precedence: postfix, t: v.t, cheap: true}
}

// address returns a pointer to the variable. An array is its own address.
func (v *variable) address() expression {
	if v.t.Kind == spirv.Array || v.cType != "" {
		return v.value()
	}
	return code(fmt.Sprint(addressMark, v.number, endMark))
}

func (v *variable) isGlobal() bool { return v.scope == privateGlobal || v.scope == supplied }

// mayHaveAlias reports whether another variable may be the same memory, or whether a call may change the variable.
func (v *variable) mayHaveAlias() bool {
	return !v.readOnly && (v.isGlobal() || v.scope == referenceParameter)
}

// mayOverlap reports whether a change to one of two variables may change the other.
func (v *variable) mayOverlap(other *variable) bool {
	return v == other || v.mayHaveAlias() && other.mayHaveAlias()
}

// mentioned yields each variable in a text.
func (t *translator) mentioned(text string) iter.Seq[*variable] {
	return func(yield func(*variable) bool) {
		for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
			number, _ := strconv.Atoi(match[2])
			if !yield(t.variables[number]) {
				return
			}
		}
	}
}

// mentions reports whether a text has a variable that matches.
func (t *translator) mentions(text string, matches func(*variable) bool) bool {
	for v := range t.mentioned(text) {
		if matches(v) {
			return true
		}
	}
	return false
}

package clc

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// jsonNode is a node as clang's -ast-dump=json writes it. Clang does not promise to keep this format, so the tests run
// with every version of clang that is installed.
type jsonNode struct {
	ID    string   `json:"id"`
	Kind  Kind     `json:"kind"`
	Loc   *jsonLoc `json:"loc"`
	Range struct {
		Begin jsonLoc `json:"begin"`
		End   jsonLoc `json:"end"`
	} `json:"range"`
	Inner []*jsonNode `json:"inner"`
	// Filled takes the place of Inner in an initialiser that leaves elements out.
	Filled []*jsonNode `json:"array_filler"`

	Name       string         `json:"name"`
	Type       jsonType       `json:"type"`
	ArgType    jsonType       `json:"argType"`
	Value      jsontext.Value `json:"value"`
	Opcode     string         `json:"opcode"`
	CastKind   string         `json:"castKind"`
	TagUsed    string         `json:"tagUsed"`
	Previous   string         `json:"previousDecl"`
	Referenced *jsonReference `json:"referencedDecl"`
	IsImplicit bool           `json:"isImplicit"`
	IsPostfix  bool           `json:"isPostfix"`
	IsArrow    bool           `json:"isArrow"`
	IsComplete bool           `json:"completeDefinition"`
}

type jsonReference struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type jsonType struct {
	Written   string `json:"qualType"`
	Desugared string `json:"desugaredQualType"`
}

// jsonLoc is the place of a token. A token from a macro has Expansion, the place of the macro's name, in place of its own.
type jsonLoc struct {
	Offset       int       `json:"offset"`
	Length       int       `json:"tokLen"`
	IncludedFrom *struct{} `json:"includedFrom"`
	Expansion    *jsonLoc  `json:"expansionLoc"`
}

// inText returns the place of the token, or of the macro that it came from.
func (l *jsonLoc) inText() *jsonLoc {
	if l.Expansion != nil {
		return l.Expansion
	}
	return l
}

func (j *jsonNode) isAttribute() bool { return strings.HasSuffix(string(j.Kind), "Attr") }

// attribute returns the node's attribute of the given kind, or nil.
func (j *jsonNode) attribute(kind Kind) *jsonNode {
	for _, child := range j.Inner {
		if child.Kind == kind {
			return child
		}
	}
	return nil
}

// isOneMacro reports whether the whole node comes from one use of a macro.
func (j *jsonNode) isOneMacro() bool {
	begin := j.Range.Begin.Expansion
	end := j.Range.End.Expansion
	return begin != nil && end != nil && begin.Offset == end.Offset
}

func (j *jsonNode) number() string { return strings.Trim(string(j.Value), `"`) }

package metadata

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"strings"
)

// xmlElement is an XML element that keeps its namespace prefixes as they were written, which encoding/xml cannot do by
// itself. In XMP an element has either text or children.
type xmlElement struct {
	name       xml.Name
	attributes []xml.Attr
	children   []*xmlElement
	text       []byte
	namespaces map[string]string // the URI of each prefix in scope; shared with the parent unless the element adds a prefix
}

var errTooComplex = errors.New("the XML is too complex")

// parseXML returns a nameless root whose children are the document's top-level elements. Comments and processing
// instructions are dropped.
func parseXML(data []byte) (*xmlElement, error) {
	const deepest, mostPrefixes = 64, 256
	open := []*xmlElement{{namespaces: map[string]string{}}}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(open) == 1 {
			return open[0], nil
		}
		if err != nil {
			return nil, err
		}

		parent := open[len(open)-1]
		switch t := token.(type) {
		case xml.StartElement:
			child := &xmlElement{name: t.Name, attributes: t.Attr, namespaces: namespacesInScope(parent.namespaces, t.Attr)}
			if len(open) > deepest || len(child.namespaces) > mostPrefixes {
				return nil, errTooComplex
			}
			parent.children = append(parent.children, child)
			open = append(open, child)
		case xml.EndElement:
			if len(open) == 1 || t.Name != parent.name {
				return nil, errors.New("an end tag has no start tag")
			}
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text = append(parent.text, t...)
		}
	}
}

func isNamespaceDeclaration(a xml.Attr) bool { return a.Name.Space == "xmlns" }

// namespacesInScope returns the outer namespaces with those that the attributes declare. It copies the map only if it must.
func namespacesInScope(outer map[string]string, attributes []xml.Attr) map[string]string {
	var inner map[string]string
	for _, a := range attributes {
		if !isNamespaceDeclaration(a) {
			continue
		}
		if inner == nil {
			inner = maps.Clone(outer)
		}
		inner[a.Name.Local] = a.Value
	}
	if inner == nil {
		return outer
	}
	return inner
}

// find returns the first element with the given local name, at any depth, or nil.
func (e *xmlElement) find(local string) *xmlElement {
	if e.name.Local == local {
		return e
	}
	for _, child := range e.children {
		if found := child.find(local); found != nil {
			return found
		}
	}
	return nil
}

func qualifiedName(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

func (e *xmlElement) write(out *bytes.Buffer) {
	out.WriteString("<" + qualifiedName(e.name))
	for _, a := range e.attributes {
		out.WriteString(" " + qualifiedName(a.Name) + `="`)
		_ = xml.EscapeText(out, []byte(a.Value)) // A Buffer never fails.
		out.WriteString(`"`)
	}
	out.WriteString(">")
	if len(e.children) == 0 {
		_ = xml.EscapeText(out, e.text)
	}
	for _, child := range e.children {
		out.WriteString("\n")
		child.write(out)
	}
	out.WriteString("</" + qualifiedName(e.name) + ">")
}

package metadata

import (
	"bytes"
	"crypto/md5"
	"encoding/xml"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	metaNamespace    = "adobe:ns:meta/"
	rdfNamespace     = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	noteNamespace    = "http://ns.adobe.com/xmp/note/"
	textNamespace    = "urn:kernelscope:text/"
	gainMapNamespace = "http://ns.adobe.com/hdr-gain-map/"
)

// outerNamespaces are the prefixes that serializeXMP declares around the descriptions.
var outerNamespaces = map[string]string{"x": metaNamespace, "rdf": rdfNamespace}

// attachedPictures matches the namespaces that hold further pictures, or that point to pictures after the end of a JPEG.
var attachedPictures = regexp.MustCompile(`^http://ns\.google\.com/photos/(1\.0/(depthmap|image|container|audio)|dd)/|` +
	`^http://ns\.adobe\.com/(xap/1\.0/g/img|hdr-gain-map)/`)

// AddXMP adds an XMP packet, unless the set has it already.
func (s *Set) AddXMP(packet []byte) {
	const mostPackets = 16
	packet = bytes.Trim(packet, "\x00 \r\n")
	switch {
	case len(packet) == 0 || slices.ContainsFunc(s.XMP, func(p []byte) bool { return bytes.Equal(p, packet) }):
	case len(s.XMP) >= mostPackets:
		s.damaged |= KindXMP
	default:
		s.XMP = append(s.XMP, bytes.Clone(packet))
	}
}

// parseDescriptions returns a packet's rdf:Description elements. It makes each of them declare all its own prefixes, so that
// descriptions from several packets can be merged.
func parseDescriptions(packet []byte) ([]*xmlElement, error) {
	root, err := parseXML(packet)
	if err != nil {
		return nil, err
	}
	rdf := root.find("RDF")
	if rdf == nil {
		return nil, nil
	}

	room := 1<<20 + 4*len(packet) // This limits the bytes of the declarations, which are repeated in each description.
	for _, d := range rdf.children {
		d.attributes = slices.DeleteFunc(d.attributes, isNamespaceDeclaration)
		for _, prefix := range slices.Sorted(maps.Keys(d.namespaces)) {
			if address := d.namespaces[prefix]; address != outerNamespaces[prefix] {
				d.attributes = append(d.attributes, xml.Attr{Name: xml.Name{Space: "xmlns", Local: prefix}, Value: address})
				room -= len(prefix) + len(address)
			}
		}
		if room < 0 {
			return nil, errTooComplex
		}
	}
	return rdf.children, nil
}

func serializeXMP(descriptions []*xmlElement) []byte {
	var out bytes.Buffer
	out.WriteString(`<x:xmpmeta xmlns:x="` + metaNamespace + `"><rdf:RDF xmlns:rdf="` + rdfNamespace + `">` + "\n")
	for _, d := range descriptions {
		d.write(&out)
		out.WriteString("\n")
	}
	out.WriteString("</rdf:RDF></x:xmpmeta>")
	return out.Bytes()
}

func wrapPacket(document []byte) []byte {
	return slices.Concat([]byte("<?xpacket begin=\"\ufeff\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n"), document, []byte("\n<?xpacket end=\"w\"?>"))
}

// isProperty reports whether an attribute is an XMP property, and not part of the syntax of XML or RDF.
func (e *xmlElement) isProperty(a xml.Attr) bool {
	return !isNamespaceDeclaration(a) && a.Name.Space != "" && a.Name.Space != "xml" && e.namespaces[a.Name.Space] != rdfNamespace
}

func (e *xmlElement) hasProperties() bool {
	return len(e.children) > 0 || slices.ContainsFunc(e.attributes, e.isProperty)
}

// filterXMP merges the packets into one packet, which has only the properties that the output gets.
func (c *outputFilter) filterXMP(packets [][]byte) [][]byte {
	var kept []*xmlElement
	for _, packet := range packets {
		found, err := parseDescriptions(packet)
		if err != nil {
			c.damaged |= KindXMP
		}
		for _, d := range found {
			c.filterProperties(d)
			if d.hasProperties() {
				kept = append(kept, d)
			}
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return [][]byte{wrapPacket(serializeXMP(kept))}
}

func (c *outputFilter) filterProperties(e *xmlElement) {
	var attributes []xml.Attr
	for _, a := range e.attributes {
		if !e.isProperty(a) {
			attributes = append(attributes, a)
		} else if c.keepsProperty(e.namespaces[a.Name.Space], a.Name.Local, a.Value) {
			a.Value = c.updatedValue(e.namespaces[a.Name.Space], a.Name.Local, a.Value)
			attributes = append(attributes, a)
		}
	}
	e.attributes = attributes

	var children []*xmlElement
	for _, child := range e.children {
		namespace := child.namespaces[child.name.Space]
		if !c.keepsProperty(namespace, child.name.Local, string(child.text)) {
			continue
		}
		child.text = []byte(c.updatedValue(namespace, child.name.Local, string(child.text)))
		c.filterProperties(child)
		children = append(children, child)
	}
	if len(e.children) > 0 {
		e.text = nil
	}
	e.children = children
}

func (c *outputFilter) keepsProperty(namespace, name, value string) bool {
	if strings.HasPrefix(namespace, gainMapNamespace) {
		c.gainMap = true
	}
	if attachedPictures.MatchString(namespace) || namespace == noteNamespace || name == "NativeDigest" || name == "LegacyIPTCDigest" {
		return false
	}
	if strings.HasPrefix(name, "MotionPhoto") || strings.HasPrefix(name, "MicroVideo") {
		return false
	}
	return c.keeps(name, value)
}

// updatedValue returns a property's value, corrected for the output's orientation, size and resolution.
func (c *outputFilter) updatedValue(namespace, name, value string) string {
	if namespace != "http://ns.adobe.com/tiff/1.0/" && namespace != "http://ns.adobe.com/exif/1.0/" {
		return value
	}
	fraction := func(v float64) string { return fmt.Sprintf("%.0f/10000", math.Round(10000*v)) }
	known := c.resolution != (Resolution{})
	switch {
	case name == "Orientation":
		return "1"
	case name == "ImageWidth" || name == "PixelXDimension":
		return strconv.Itoa(c.Width)
	case name == "ImageLength" || name == "PixelYDimension":
		return strconv.Itoa(c.Height)
	case name == "XResolution" && known:
		return fraction(c.resolution.X)
	case name == "YResolution" && known:
		return fraction(c.resolution.Y)
	case name == "ResolutionUnit" && known:
		return strconv.Itoa(int(c.resolution.Unit) + 1)
	}
	return value
}

// invalidNameCharacter matches the characters that an XML name may not have.
var invalidNameCharacter = regexp.MustCompile(`[^A-Za-z0-9_.-]`)

// addToXMP adds an XMP property for each text, to a set that Carry is building. The property is named after the keyword,
// so that a later conversion can filter it by its name too.
func (s *Set) addToXMP(texts []TextEntry) {
	d := newDescription("text", textNamespace)
	repeats := map[string]int{}
	for _, t := range texts {
		name := invalidNameCharacter.ReplaceAllString(t.Keyword, ".")
		if name == "" || name[0] < 'A' { // A name starts with a letter or an underscore.
			name = "_" + name
		}
		repeats[name]++
		if repeats[name] > 1 {
			name = fmt.Sprint(name, "_", repeats[name])
		}
		d.children = append(d.children, &xmlElement{name: xml.Name{Space: "text", Local: name}, text: []byte(t.Value)})
	}

	all, _ := parseDescriptions(slices.Concat(s.XMP...)) // This package serialised the packet, so it parses.
	s.XMP = [][]byte{wrapPacket(serializeXMP(append(all, d)))}
}

// newDescription returns an empty rdf:Description that declares a prefix.
func newDescription(prefix, namespace string) *xmlElement {
	return &xmlElement{name: xml.Name{Space: "rdf", Local: "Description"}, attributes: []xml.Attr{
		{Name: xml.Name{Space: "rdf", Local: "about"}},
		{Name: xml.Name{Space: "xmlns", Local: prefix}, Value: namespace},
	}}
}

// SplitXMP splits the XMP of a set from Carry in the way that JPEG requires. It returns a packet of at most limit bytes,
// and an extension with the largest properties if they do not fit. The packet refers to the extension by its digest.
func (s *Set) SplitXMP(limit int) (packet, extension []byte, digest string) {
	if len(s.XMP) == 0 {
		return nil, nil, ""
	}
	packet = s.XMP[0]
	if len(packet) <= limit {
		return packet, nil, ""
	}

	all, _ := parseDescriptions(packet) // This package serialised the packet, so it parses.
	for largest := limit; len(packet) > limit; largest /= 2 {
		small, large := splitProperties(all, largest)
		extension = serializeXMP(large)
		digest = fmt.Sprintf("%X", md5.Sum(extension))
		link := newDescription("xmpNote", noteNamespace)
		link.attributes = append(link.attributes, xml.Attr{Name: xml.Name{Space: "xmpNote", Local: "HasExtendedXMP"}, Value: digest})
		packet = wrapPacket(serializeXMP(append(small, link)))
		if largest == 0 {
			break
		}
	}
	return packet, extension, digest
}

// splitProperties divides the properties into those smaller than largest bytes, and the rest.
func splitProperties(descriptions []*xmlElement, largest int) (small, large []*xmlElement) {
	for _, d := range descriptions {
		under := &xmlElement{name: d.name, namespaces: d.namespaces}
		over := &xmlElement{name: d.name, namespaces: d.namespaces}
		for _, a := range d.attributes {
			if !d.isProperty(a) || len(a.Value) < largest {
				under.attributes = append(under.attributes, a)
			}
			if !d.isProperty(a) || len(a.Value) >= largest {
				over.attributes = append(over.attributes, a)
			}
		}
		for _, child := range d.children {
			var text bytes.Buffer
			child.write(&text)
			if text.Len() < largest {
				under.children = append(under.children, child)
			} else {
				over.children = append(over.children, child)
			}
		}
		if under.hasProperties() {
			small = append(small, under)
		}
		if over.hasProperties() {
			large = append(large, over)
		}
	}
	return small, large
}

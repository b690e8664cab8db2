package shadertoy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/sys/files"
)

// A slot is a pass's place in the order of a frame. The buffers have the slots before imageSlot.
const (
	noSlot    = -1
	imageSlot = 4
)

var slotTitles = [...]string{"Buffer A", "Buffer B", "Buffer C", "Buffer D", "Image"}

// bufferSlots has the IDs that Shadertoy gives to its buffers, in older and newer exports.
var bufferSlots = map[jsonScalar]int{"257": 0, "258": 1, "259": 2, "260": 3, "4dXGR8": 0, "XsXGR8": 1, "4sXGR8": 2, "XdfGR8": 3}

var (
	bufferTitle   = regexp.MustCompile(`^Buf(?:fer)? ?([A-D])$`)
	bufferPreview = regexp.MustCompile(`/buffer0([0-3])\.png$`)
)

// parser turns one shader's JSON into an Export.
type parser struct {
	Export
	name  string
	slots [len(slotTitles)]*jsonPass
}

// Parse is Read for the contents of the file with that name.
func Parse(name string, data []byte) (*Export, error) {
	shaders, err := decodeShaders(name, data)
	if err != nil {
		return nil, err
	}
	p := parser{name: name}
	if len(shaders) > 1 {
		p.Notes = append(p.Notes, fmt.Sprintf("%s holds %d shaders, and only the first is used", name, len(shaders)))
	}

	for i := range shaders[0].Passes {
		if err := p.placePass(&shaders[0].Passes[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if p.slots[imageSlot] == nil {
		return nil, fmt.Errorf("%s has no Image pass, so it makes no picture", name)
	}

	for slot, pass := range p.slots {
		if pass == nil {
			continue
		}
		channels, err := p.channels(pass)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, slotTitles[slot], err)
		}
		p.Passes = append(p.Passes, Pass{Title: slotTitles[slot], Code: plainText(pass.Code), Channels: channels})
	}
	return &p.Export, nil
}

// plainText gives code the line ends that a source file has once it is read.
func plainText(code string) string {
	text, _ := files.DecodeText([]byte(code))
	return text
}

// placePass gives a pass its slot. The oldest exports have one pass, which has no type.
func (p *parser) placePass(pass *jsonPass) error {
	slot := imageSlot
	switch pass.Type {
	case "image", "":
	case "buffer":
		slot = p.slotOfBuffer(pass)
	case "common":
		p.Common += plainText(pass.Code)
		return nil
	case "sound", "cubemap":
		p.Notes = append(p.Notes, fmt.Sprintf("%s: the %s pass is left out", p.name, pass.Type))
		return nil
	default:
		return fmt.Errorf("the pass %q has the unknown type %q", pass.Name, pass.Type)
	}

	if p.slots[slot] != nil {
		return fmt.Errorf("there are two passes for %s", slotTitles[slot])
	}
	p.slots[slot] = pass
	return nil
}

// slotOfBuffer goes by a buffer's title, or else by its ID. A buffer with neither takes the first free slot.
func (p *parser) slotOfBuffer(pass *jsonPass) int {
	if m := bufferTitle.FindStringSubmatch(pass.Name); m != nil {
		return int(m[1][0] - 'A')
	}
	for _, output := range pass.Outputs {
		if slot, known := bufferSlots[output.ID]; known {
			return slot
		}
	}
	return max(slices.Index(p.slots[:imageSlot], nil), 0)
}

func (p *parser) channels(pass *jsonPass) (channels [Channels]Channel, err error) {
	for _, input := range pass.Inputs {
		number, err := strconv.Atoi(string(input.Channel))
		if err != nil || number < 0 || number >= Channels {
			return channels, fmt.Errorf("an input has the channel %q, and the channels are 0 to %d", input.Channel, Channels-1)
		}
		channels[number] = p.channel(input)
	}
	return channels, nil
}

// channel reads an input. Shadertoy's defaults apply where it has no sampler. A buffer that has no pass is Empty.
func (p *parser) channel(input jsonInput) Channel {
	sampler := input.Sampler
	c := Channel{Kind: ChannelKind(cmp.Or(input.Type, input.CType))}
	c.Nearest = sampler.Filter == "nearest"
	c.Mipmap = sampler.Filter == "mipmap"
	c.Repeat = sampler.Wrap == "repeat" || sampler.Wrap == "" && c.Kind == Texture

	switch c.Kind {
	case Buffer:
		slot := p.slotRead(input)
		if slot == noSlot || p.slots[slot] == nil {
			return Channel{}
		}
		for _, earlier := range p.slots[:slot] {
			if earlier != nil {
				c.Pass++
			}
		}
	case Texture, Video, Webcam:
		c.UpsideDown = sampler.VFlip == "false"
		c.DecodeSRGB = sampler.SRGB == "true"
		if c.Kind != Webcam { // A webcam's path is that of the icon on the site.
			c.File = fileName(cmp.Or(input.FilePath, input.Src))
		}
	}
	return c
}

// slotRead returns the slot of the buffer that an input reads, or noSlot.
func (p *parser) slotRead(input jsonInput) int {
	for slot, pass := range p.slots[:imageSlot] {
		if pass != nil && len(pass.Outputs) > 0 && input.ID != "" && pass.Outputs[0].ID == input.ID {
			return slot
		}
	}
	if slot, known := bufferSlots[input.ID]; known {
		return slot
	}
	if m := bufferPreview.FindStringSubmatch(cmp.Or(input.FilePath, input.Src)); m != nil {
		return int(m[1][0] - '0')
	}
	return noSlot
}

// fileName returns the last part of a path or an address, or "" if that could lead out of a folder.
func fileName(address string) string {
	address, _, _ = strings.Cut(address, "?")
	name := address[strings.LastIndexAny(address, `/\`)+1:]
	if !filepath.IsLocal(name) || name == "." {
		return ""
	}
	return name
}

// Package imagefile reads and writes picture files. Each format has a file of its own.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/files"
	"example.com/kernelscope/internal/pixel"
)

const maxFileBytes = 2 << 30

type codec struct {
	name       string
	magic      string
	extensions []string
	deep       bool // it can hold 16 bits a channel
	decode     func(data []byte) (*pixel.Image, error)
	encode     func(w io.Writer, m *pixel.Image) error
}

var codecs = []codec{
	{"PNG", pngMagic, []string{".png"}, true, decodePNG, encodePNG},
	{"JPEG", "\xff\xd8\xff", []string{".jpg", ".jpeg"}, false, decodeJPEG, encodeJPEG},
}

// Read loads a picture, whose format is found by content.
func Read(path string) (*pixel.Image, error) {
	data, err := files.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	m, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return m, nil
}

// Decode returns an upright RGBA8 or RGBA16 picture.
func Decode(data []byte) (*pixel.Image, error) {
	for _, c := range codecs {
		if bytes.HasPrefix(data, []byte(c.magic)) {
			m, err := c.decode(data)
			if err != nil {
				return nil, fmt.Errorf("bad %s: %w", c.name, err)
			}
			return m, nil
		}
	}
	return nil, errors.New("it is not a PNG or JPEG picture; convert it to one")
}

func codecFor(path string) (codec, error) {
	for _, c := range codecs {
		if slices.Contains(c.extensions, strings.ToLower(filepath.Ext(path))) {
			return c, nil
		}
	}
	return codec{}, fmt.Errorf("cannot tell the format of %s; end its name in .png or .jpg", path)
}

// Depth returns the format in which a file of that name best keeps pixels that are now in format have.
func Depth(path string, have pixel.Format) (pixel.Format, error) {
	c, err := codecFor(path)
	if c.deep && have != pixel.RGBA8 {
		return pixel.RGBA16, nil
	}
	return pixel.RGBA8, err
}

// Write saves a picture, by rename, in the format that the name's ending says. Its pixels are in a format from Depth.
func Write(path string, m *pixel.Image) error {
	c, err := codecFor(path)
	if err != nil {
		return err
	}
	if depth, _ := Depth(path, m.Format); depth != m.Format {
		return fmt.Errorf("cannot write %s: %s does not hold %v pixels", path, c.name, m.Format)
	}
	return files.Write(path, func(w io.Writer) error { return c.encode(w, m) })
}

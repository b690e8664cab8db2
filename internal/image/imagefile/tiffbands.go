package imagefile

// #include "tiffshim.h"
import "C"

import (
	"encoding/xml"
	"slices"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/metadata/ifd"
	"example.com/kernelscope/internal/image/pixel"
)

// gdalMetadata is the XML in which GDAL, and so most programs for pictures of many bands, keep the names of a TIFF's bands.
type gdalMetadata struct {
	XMLName xml.Name   `xml:"GDALMetadata"`
	Items   []gdalItem `xml:"Item"`
}

type gdalItem struct {
	Name   string `xml:"name,attr"`
	Sample int    `xml:"sample,attr"`
	Role   string `xml:"role,attr"`
	Value  string `xml:",chardata"`
}

const gdalBandName = "description"

// bandNames returns a name, which may be empty, for each of a pixel's samples.
func bandNames(tags ifd.Directory, samples int) []string {
	const longestName = 200 // OpenEXR holds 255 bytes.
	names := make([]string, samples)
	var document gdalMetadata
	if !tags.Has(metadata.TagGDAL) || xml.Unmarshal([]byte(tags.Get(metadata.TagGDAL).String()), &document) != nil {
		return names
	}
	for _, item := range document.Items {
		if item.Role == gdalBandName && item.Sample >= 0 && item.Sample < samples && len(item.Value) <= longestName {
			names[item.Sample] = item.Value
		}
	}
	return names
}

func bandNamesField(channels []Channel) ifd.Field {
	var document gdalMetadata
	for i, c := range channels {
		document.Items = append(document.Items, gdalItem{Name: "DESCRIPTION", Sample: i, Role: gdalBandName, Value: c.Name})
	}
	text, _ := xml.Marshal(document) // These types cannot fail.
	return ifd.Text(metadata.TagGDAL, string(text))
}

// converts reports whether the picture's colours are made from the samples, and are not the samples themselves.
func (p *tiffPicture) converts() bool {
	return p.colours == 4 || p.palette[0] != nil || p.f.photometric == C.PHOTOMETRIC_YCBCR
}

// bandColours is how many channels the colours take once they are converted.
func (p *tiffPicture) bandColours() int {
	if p.converts() {
		return 3
	}
	return p.colours
}

// band returns the channel of a sample that follows the colours.
func (p *tiffPicture) band(sample int) int { return sample - p.colours + p.bandColours() }

// contents describes the upright page's channels, which have no samples yet.
func (p *tiffPicture) contents() *fileChannels {
	size := uprightOrder(p.size, int(p.f.orientation)).size
	names := bandNames(p.tags, int(p.f.samples))
	if p.converts() {
		names = slices.Concat(make([]string, 3), names[p.colours:])
	}
	channels := make([]Channel, len(names))
	for i, name := range names {
		channels[i] = Channel{Name: name, Samples: p.samples, Window: bounds(size)}
	}
	alpha := absent
	if p.alpha != absent {
		alpha = p.band(p.alpha)
	}
	c := bandChannels(size, channels, p.bandColours(), alpha)
	c.premultiplied = p.associated && p.colours != 4 // Inks are straightened before they are converted.
	return c
}

// readContents gives the channels their samples. The result tells how any inks were converted.
func (p *tiffPicture) readContents(r Reader, c *fileChannels) (sourceInfo pixel.SourceInfo, err error) {
	stored := make([]Channel, len(c.parts[0].channels))
	if p.f.photometric != C.PHOTOMETRIC_YCBCR || int(p.f.samples) > p.colours {
		all, err := p.readAllSamples()
		if err != nil {
			return sourceInfo, err
		}
		copy(stored, all)
		copy(stored[p.bandColours():], all[p.colours:])
	}
	if p.converts() {
		m, err := p.readPicture(r)
		if err != nil {
			return sourceInfo, err
		}
		sourceInfo = m.SourceInfo
		views := pictureChannels(m)
		for slot, i := range c.primary.rgba {
			if i != absent {
				stored[i] = views[slot]
			}
		}
	}
	for i, channel := range stored {
		channel.Name = c.parts[0].channels[i].Name
		c.parts[0].channels[i] = uprightChannel(channel, int(p.f.orientation))
	}
	return sourceInfo, nil
}

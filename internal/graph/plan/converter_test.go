package plan

import "testing"

func TestEqualLayoutsAreCopiedAndEachConversionIsBuiltOnce(t *testing.T) {
	c := converter{alloc: newAllocator()}
	image := c.alloc.scratch(smallImage)
	other := c.alloc.scratch(smallImage)
	buffer := c.alloc.scratch(Layout{Size: smallImage.Size, Format: smallImage.Format, Storage: Buffer})

	if step := c.convert(image, other); step.Copy == nil {
		t.Errorf("equal layouts gave %+v", step)
	}
	for _, from := range []int{image, other} {
		if step := c.convert(from, buffer); step.Kernel != "image_to_bytes" || step.Node != Converter {
			t.Errorf("an image and a buffer gave %+v", step)
		}
	}
	if len(c.conversions) != 1 {
		t.Errorf("the kernels to build are %v", c.conversions)
	}
}

package workspace

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/imagefile"
)

// readPictureOptions decodes the files of the node's picture options that have not been read yet. Package binding only
// names those files, so that the Go library need not link the picture codecs.
func (n *Node) readPictureOptions() error {
	for i, option := range n.Kernel.Options {
		value := n.optionValues[i]
		if option.Role != binding.PictureFile || value.File() == "" || value.Picture != nil {
			continue
		}

		picture, err := imagefile.Read(value.File())
		if err != nil {
			const message = "%s: cannot read the picture for %s: %w; give another with --set %[2]s=FILE"
			return AtPlace(n.Spec.Place, fmt.Errorf(message, option.Param.Place, option.Param.Name, err))
		}
		n.optionValues = slices.Clone(n.optionValues) // Copies of the node may share the old values.
		n.optionValues[i].Picture = picture
	}
	return nil
}

// optionFiles lists the files that the node's options are read from, including those that only a @default names.
func (n *Node) optionFiles() (paths []string) {
	for _, value := range n.optionValues {
		if value.File() != "" {
			paths = append(paths, value.File())
		}
	}
	return paths
}

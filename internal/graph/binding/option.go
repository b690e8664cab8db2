package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/sys/files"
)

// Option is a value that the user gives as text and not with a slider: a list, a table, a struct, a size of local
// memory, a sampler, or a picture's file.
type Option struct {
	Role    Role
	Param   signature.Param
	Default *OptionValue // nil if the user must give it
}

// OptionValue is an option's value.
type OptionValue struct {
	Bytes    []byte // the contents of a list, table or struct
	Count    int    // a list's elements; for local memory its bytes, where zero means all that the device has
	Side     int    // the entries along each side of a table
	Sampling pixel.Sampling
	Text     string // text that Parse turns into this value from the current folder; for a file, @ and the path
	// Picture holds the pixels of a picture's file. Parse only names that file, and the caller reads it.
	Picture *pixel.Image
	Stamp   files.Stamp // of the file, from before it was read
}

// File returns the path of the file that the value comes from, or "".
func (v OptionValue) File() string {
	if path, isFile := strings.CutPrefix(v.Text, "@"); isFile {
		return path
	}
	return ""
}

// addOption returns the index of a parameter's option. It makes the option unless an earlier pass has it.
func (n *Node) addOption(param signature.Param, role Role) (index int, err error) {
	if i := slices.IndexFunc(n.Options, func(o Option) bool { return o.Param.Name == param.Name }); i >= 0 {
		if n.Options[i].Param.Type.Element() != param.Type.Element() || n.Options[i].Role != role {
			return 0, bindError(param, "an earlier pass has it as %v; give both one type", n.Options[i].Param.Type)
		}
		return i, nil
	}
	if role == Table && param.Type.Pointer && param.Type.Element() != "float4" {
		return 0, bindError(param, "a table is a float4 pointer; for the entries alone use --bind %s=list", param.Name)
	}

	o := Option{Role: role, Param: param}
	if role == Sampler || role == Local || role == PictureFile {
		o.Default = new(OptionValue)
	}
	if tag, ok := param.Notes.Tag("default"); ok {
		value, err := o.Parse(tag.Text, files.Dir(tag.Place))
		if err != nil {
			return 0, tag.Wrap(err)
		}
		o.Default = &value
	}
	n.Options = append(n.Options, o)
	return len(n.Options) - 1, nil
}

// IsPlaceholder reports whether an option is only the blank picture that a pass sees in place of a later pass's input, such as
// an ISF target that has not been drawn yet. The user has no reason to set it.
func (n *Node) IsPlaceholder(o Option) bool {
	if o.Role != PictureFile || o.Param.Notes.Has("default") {
		return false
	}
	for _, pass := range n.Passes {
		for i, param := range pass.Kernel.Params {
			if param.Name == o.Param.Name && pass.Args[i].Role == Input {
				return true
			}
		}
	}
	return false
}

// elementBytes returns the size of the value, or of one element that it points to.
func (o Option) elementBytes() int { return cmp.Or(o.Param.Bytes, o.Param.Type.Bytes(), 1) }

// Parse reads a value for the option. A file's path is relative to the folder.
func (o Option) Parse(text, folder string) (OptionValue, error) {
	text = strings.TrimSpace(text)
	d, err := o.parse(text, folder)
	d.Text = cmp.Or(d.Text, text)
	return d, err
}

func (o Option) parse(text, folder string) (d OptionValue, err error) {
	switch o.Role {
	case Sampler:
		if o.Param.Notes.Has("normalized") {
			text = "linear,normalized," + text
		}
		d.Sampling, err = pixel.ParseSampling(text)
		return d, err
	case Local:
		return o.parseLocal(text)
	}

	path, marked := strings.CutPrefix(text, "@")
	if o.Role == PictureFile {
		if path != "" {
			d.Text = "@" + files.Join(folder, path)
			d.Stamp = files.StampOf(d.File())
		}
		return d, nil
	}
	path = files.Join(folder, path)
	if !marked && o.Role == List && !o.Param.Type.Opaque() {
		d, err = o.parseList(text)
		if err == nil || !namesAFile(path) {
			return d, err
		}
	}
	stamp := files.StampOf(path)
	d, err = o.readFile(path)
	d.Stamp = stamp
	d.Text = "@" + path
	return d, err
}

// parseLocal reads a size of local memory: elements, as in 256 or 18x18, or bytes with a unit, as in 4kb.
func (o Option) parseLocal(text string) (OptionValue, error) {
	const limit = 1 << 30
	number := strings.ToLower(text)
	unit := o.elementBytes()
	for _, u := range []struct {
		suffix string
		bytes  int
	}{{"kib", 1024}, {"kb", 1024}, {"bytes", 1}, {"b", 1}} {
		if rest, ok := strings.CutSuffix(number, u.suffix); ok {
			number = rest
			unit = u.bytes
			break
		}
	}

	for factor := range strings.SplitSeq(strings.ReplaceAll(number, "*", "x"), "x") {
		n, err := strconv.Atoi(strings.TrimSpace(factor))
		if err != nil || n < 1 || n > limit/unit {
			return OptionValue{}, fmt.Errorf("%q is not a size up to 1 GiB; write elements, as in 256 or 18x18, or bytes, as in 4096b", text)
		}
		unit *= n
	}
	return OptionValue{Count: unit}, nil
}

// Missing returns the error for an option that has no value.
func (o Option) Missing() error {
	name := o.Param.Name
	switch {
	case o.Role == Table && o.Param.Type.Image():
		return bindError(o.Param, "it takes a table; give one with -i FILE.cube or --set %[1]s=FILE.cube, or for a volume use --bind %[1]s=input", name)
	case o.Role == Table:
		return bindError(o.Param, "it takes a table; give one with -i FILE.cube or --set %s=FILE.cube", name)
	case o.Param.Type.Opaque():
		return bindError(o.Param, "it takes the raw bytes of a file, %d for each struct; give them with --set %s=@FILE", o.elementBytes(), name)
	}
	return bindError(o.Param, "it takes a list; give one with %s, or if it is a picture use --bind %s=input", ListFlags(o.Param), name)
}

// ListFlags suggests flags that give a pointer a list that is long enough.
func ListFlags(param signature.Param) string {
	const mostToWriteOut = 32
	numbers := param.LeastLength * param.Type.Width
	example := "1,2,1"
	switch {
	case numbers > mostToWriteOut || param.Type.Opaque():
		return fmt.Sprintf("--set %s=@FILE, of at least %d elements", param.Name, max(param.LeastLength, 1))
	case param.Type.Width > 1:
		example = strings.Repeat(",1", max(numbers, param.Type.Width))[1:]
	case numbers > 3 && param.Type.Floating():
		example = strings.Repeat(fmt.Sprint(",1/", numbers), numbers)[1:]
	case numbers > 3:
		example = strings.Repeat(",1", numbers)[1:]
	}
	return fmt.Sprintf("--set %[1]s=%[2]s or --set %[1]s=@FILE", param.Name, example)
}

// CheckLength refuses a list that is shorter than the kernel is certain to read.
func CheckLength(param signature.Param, list OptionValue) error {
	if list.Count >= param.LeastLength {
		return nil
	}
	return bindError(param, "the kernel reads %d elements, and the list has %d; give enough, as in %s", param.LeastLength, list.Count, ListFlags(param))
}

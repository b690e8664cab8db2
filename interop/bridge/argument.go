package bridge

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/x448/float16"

	"example.com/kernelscope/internal/lang/signature"
)

// Local is the kernel argument for a local pointer: the number of bytes of local memory that each work-group gets.
type Local int

// setArgument checks args[i] against its parameter and passes it to the kernel. It takes all of the arguments because
// the check of an image's texel type depends on the other images.
func (p *Program) setArgument(k kernel, i int, args []any) error {
	b := p.bridge
	param := k.Params[i]
	t := param.Type
	switch {
	case t.Access == "read_write":
		return errors.New("not every device has read_write images; take one read_only image and one write_only")
	case t.Base == "sampler_t":
		return errors.New("a sampler cannot be passed; declare it in the source, as a const sampler_t")
	case t.Space == "local":
		bytes, ok := args[i].(Local)
		limit := b.inner.CL.Device.LocalBytes
		if !ok || bytes < 1 || int(bytes) > limit {
			return fmt.Errorf("it takes a bridge.Local of 1 to %d bytes, not the %T %[2]v", limit, args[i])
		}
		return k.cl.SetLocal(i, int(bytes))
	case t.Image() || t.Pointer:
		o, ok := args[i].(*Object)
		if !ok {
			return fmt.Errorf("it takes a *bridge.Object, not %T", args[i])
		}
		if err := b.checkOwned(o); err != nil {
			return err
		}
		ask := func(about queryKind) bool { return p.ask(parameterQuery{k.Name, param.Name, about}) }
		if err := o.checkFits(t, slices.ContainsFunc(args, isIntegerImage), ask); err != nil {
			return fmt.Errorf("%v %w", o, err)
		}
		mem, err := o.memory.Handle()
		if err != nil {
			return fmt.Errorf("%v: %w", o, ErrNotAcquired)
		}
		return k.cl.SetMem(i, mem)
	}

	value, err := encodeValue(param, args[i])
	if err != nil {
		return err
	}
	return k.cl.SetBytes(i, value)
}

func isIntegerImage(arg any) bool {
	o, ok := arg.(*Object)
	return ok && o != nil && o.layout.Format.Integer()
}

// checkFits refuses the mismatches between an object and a parameter that drivers accept and then get wrong.
// The texel type is checked only if no argument is an integer image, because a kernel may choose by an image's channel
// type how to read it. ask answers a question about the parameter.
func (o *Object) checkFits(t signature.Type, anyInteger bool, ask func(queryKind) bool) error {
	reads := t.Access == "read_only" || t.Const
	switch {
	case t.Image() && !o.isImage():
		return errors.New("is a buffer, not an image")
	case !t.Image() && o.isImage():
		return errors.New("is an image, not a buffer")
	case t.Image() && t.Base != "image2d_t":
		return errors.New("is an image2d_t")
	case o.access == WriteOnly && reads:
		return errors.New("is WriteOnly, and the kernel reads it")
	case o.access == ReadOnly && !reads && (t.Image() || ask(isWritten)):
		return errors.New("is ReadOnly, so the parameter must be read_only or const")
	case t.Image() && !anyInteger && ask(isIntegerTexel):
		return fmt.Errorf("is %v, which takes read_imagef and write_imagef, but the kernel uses it as integers",
			o.layout.Format)
	}
	return nil
}

// encodeValue returns the bytes that OpenCL takes for a struct, scalar or vector argument.
func encodeValue(param signature.Param, arg any) (data []byte, err error) {
	t := param.Type
	v := reflect.ValueOf(arg)
	switch {
	case t.Opaque():
		if arg == nil || v.Kind() == reflect.Pointer || binary.Size(arg) != param.Bytes {
			const format = "it takes a value of %d bytes in fields of fixed size, with its padding written out, " +
				"which %T is not"
			return nil, fmt.Errorf(format, param.Bytes, arg)
		}
		return binary.Append(nil, binary.NativeEndian, arg)
	case t.Width == 1:
		return appendNumber(nil, t, v)
	case v.Kind() != reflect.Array && v.Kind() != reflect.Slice || v.Len() != t.Width:
		return nil, fmt.Errorf("it takes an array or slice of %d numbers, not the %T %[2]v", t.Width, arg)
	}

	for i := range t.Width {
		data, err = appendNumber(data, t, v.Index(i))
		if err != nil {
			return nil, err
		}
	}
	// A vector of three elements is padded to the size of four.
	return append(data, make([]byte, t.Bytes()-len(data))...), nil
}

// appendNumber appends v as the scalar type of t. It fails if an integer does not fit in that type.
func appendNumber(data []byte, t signature.Type, v reflect.Value) ([]byte, error) {
	var bits uint64
	size := t.ScalarBytes()
	highest := uint64(math.MaxUint64) >> (64 - 8*size)
	signed := t.Base[0] != 'u'
	if signed {
		highest >>= 1
	}
	fits := func(n int64) bool {
		if n < 0 {
			return signed && uint64(^n) <= highest
		}
		return uint64(n) <= highest
	}

	switch {
	case !v.CanInt() && !v.CanUint() && !v.CanFloat():
		return nil, fmt.Errorf("it takes a number, and this is of the kind %v", v.Kind())
	case t.Floating():
		bits = floatBits(v.Convert(reflect.TypeFor[float64]()).Float(), size)
	case v.CanFloat():
		return nil, fmt.Errorf("it takes an integer, not the %v %v", v.Type(), v)
	case v.CanUint() && v.Uint() <= highest:
		bits = v.Uint()
	case v.CanInt() && fits(v.Int()):
		bits = uint64(v.Int())
	default:
		return nil, fmt.Errorf("%v does not fit in %s", v, t.Base)
	}

	switch size {
	case 1:
		return append(data, byte(bits)), nil
	case 2:
		return binary.NativeEndian.AppendUint16(data, uint16(bits)), nil
	case 4:
		return binary.NativeEndian.AppendUint32(data, uint32(bits)), nil
	}
	return binary.NativeEndian.AppendUint64(data, bits), nil
}

func floatBits(value float64, bytes int) uint64 {
	switch bytes {
	case 2:
		return uint64(float16.Fromfloat32(float32(value)).Bits())
	case 4:
		return uint64(math.Float32bits(float32(value)))
	}
	return math.Float64bits(value)
}

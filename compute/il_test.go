package compute

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

func TestILVersionMustBeOneThatTheDeviceTakes(t *testing.T) {
	testkit.Must(t, checkILVersion("dev", "SPIR-V_1.0 SPIR-V_1.2 ", "1.1"))
	testkit.WantError(t, checkILVersion("dev", "SPIR-V_1.0 SPIR-V_1.2 ", "1.4"), "dev takes only SPIR-V_1.0 SPIR-V_1.2;")
	testkit.WantError(t, checkILVersion("dev", "", "1.0"), "dev takes no SPIR-V")
}

func TestModuleOfAnotherAddressWidthIsRefused(t *testing.T) {
	src, err := source.Options{}.Load(filepath.Join(testkit.Root(t), "internal", "testkit", "fixtures", "testdata", "shaders", "kernels.spv"))
	testkit.Must(t, err)
	const physical64 = "\x0e\x00\x03\x00\x02" // the start of OpMemoryModel
	src.Module = bytes.Replace(src.Module, []byte(physical64), []byte(physical64[:4]+"\x01"), 1)
	_, err = openCPU(t).Build(src)
	testkit.WantError(t, err, "kernels.spv has addresses of 32 bits", "has 64", "-target spir64")
}

// What the driver reports for the source is the reference for what is read from the module.
func TestModuleHasTheSignaturesOfItsSource(t *testing.T) {
	describe := func(kernels []signature.Kernel) map[string][]string {
		all := map[string][]string{}
		for _, k := range kernels {
			all[k.Name] = []string{fmt.Sprint(k.Dims, k.UsesLocalMemory, k.RequiredGroup)}
			for _, p := range k.Params {
				if p.Type.Opaque() {
					p.Type.Base = ""
				}
				all[k.Name] = append(all[k.Name], fmt.Sprintf("%s %+v %v %v %s %d", p.Name, p.Type, p.Type.Const, p.Type.Access, p.Texel, p.Bytes))
			}
		}
		return all
	}
	load := func(name string) *source.Source {
		src, err := source.Options{}.Load(filepath.Join(testkit.Root(t), "internal", "testkit", "fixtures", "testdata", "shaders", name))
		testkit.Must(t, err)
		return src
	}
	p, err := openCPU(t).Compile(load("kernels.cl"))
	testkit.Must(t, err)
	defer p.Close()
	if diff := cmp.Diff(describe(p.Kernels), describe(signature.InModule(load("kernels.spv")))); diff != "" {
		t.Error(diff)
	}
}

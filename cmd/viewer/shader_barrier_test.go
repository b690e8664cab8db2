package main

import (
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestBarriersInNestedFunctionsAreCheckedAndDebugged(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Write(t, dir, "nested.comp", `#version 450
		#extension GL_KHR_shader_subgroup_arithmetic : require
		layout(local_size_x = 4) in;
		writeonly uniform image2D dst;
		shared int slots[4];
		int mirrored(uint i) {
			slots[i] = int(i);
			barrier();
			return slots[3 - i];
		}
		void main() {
			int sum = subgroupAdd(10) + subgroupExclusiveAdd(100) + mirrored(gl_LocalInvocationID.x);
			imageStore(dst, ivec2(gl_GlobalInvocationID.xy), vec4(sum));
		}`)
	launch(t, dir, "render -k nested.comp --size 8x8 -o out.exr --check").exits(t, 0).said(t, "the check found nothing")
	trace := launch(t, dir, "debug -k nested.comp --size 8x8 --pixel 1,1").exits(t, 0).stdout.String()
	if !strings.Contains(trace, "sum = 142") {
		t.Errorf("the trace is:\n%s", trace)
	}
}

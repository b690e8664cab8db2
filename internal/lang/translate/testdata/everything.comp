#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int count = 3;
struct Body { vec3 at; mat2 turn; uint hits[2]; };
layout(push_constant) uniform Push { float gain; bvec2 on; vec2 taps[count + 1]; } push;
layout(binding = 0) buffer World { double total; Body bodies[]; };
layout(binding = 1) readonly buffer Table { vec4 table[]; };
layout(binding = 2, rg16f) uniform image2D picture;
layout(binding = 3, r32i) uniform iimage2D bins;
layout(binding = 4, rgba8ui) writeonly uniform uimage2D bytes;
shared uint tile[8];
int calls = 1;

int[2] halves(inout int a) { calls++; return int[](a++ / 2, a % 2); }

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    uint lanes = subgroupBallotBitCount(subgroupBallot(p.x > 1)) + subgroupExclusiveMul(gl_SubgroupLtMask.x) + subgroupShuffle(2u, 1u);
    tile[gl_LocalInvocationIndex % 8] = lanes;
    barrier();
    Body b = bodies[p.x % bodies.length()];
    for (int i = 0; i < count && push.on[i & 1]; i++) {
        switch (halves(p.y)[i & 1]) {
        case 0: b.at[i] += determinant(inverse(b.turn));
        case 1: continue;
        default: if (calls > 4) return;
        }
        b.at.zx = mod(push.taps[i] * b.turn, table[i].xy);
    }
    bodies[p.y] = b;
    total += frexp(push.gain, calls);
    imageAtomicMax(bins, p, int(atomicCompSwap(bodies[0].hits[1], 0u, atomicAdd(tile[0], 1u))));
    imageStore(picture, p, imageLoad(picture, p.yx) + unpackUnorm4x8(lanes));
    imageStore(bytes, imageSize(bytes) - p, uvec4(imageLoad(bins, p)));
}

#version 330 core

// Draws the largest values of a run of a volume's slices. A run of one slice gives that slice's own values.

uniform sampler3D volume;
uniform vec4 run; // the axis across the slices (0 for x), the first slice, and the number of slices
out vec4 color;

ivec3 voxel(int slice) {
    ivec2 p = ivec2(gl_FragCoord.xy);
    return run.x == 0.0 ? ivec3(slice, p.y, p.x) : run.x == 1.0 ? ivec3(p.x, slice, p.y) : ivec3(p, slice);
}

void main() {
    int first = int(run.y);
    color = texelFetch(volume, voxel(first), 0);
    for (int slice = first + 1; slice < first + int(run.z); slice++) {
        vec4 value = texelFetch(volume, voxel(slice), 0);
        color = mix(mix(max(color, value), color, isnan(value)), value, isnan(color)); // A NaN loses to any number.
    }
}

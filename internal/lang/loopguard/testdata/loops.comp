#version 450
// This shader has each kind of loop, in functions with each kind of result.
layout(local_size_x = 4) in;
layout(binding = 0, std430) buffer Numbers { int count; float values[]; };

struct Range { float low, high; };

Range range() {
    Range r = Range(1e9, -1e9);
    for (int i = 0; i < count; i++) {
        if (values[i] < 0.0) continue;
        r = Range(min(r.low, values[i]), max(r.high, values[i]));
    }
    return r;
}

bool contains(float wanted) {
    int i = 0;
    while (i < count && values[i] != wanted) i++;
    return i < count;
}

void main() {
    float x = range().high;
    do x *= 0.5; while (x > 1.0);
    for (;; x += contains(-x) ? 2.0 : 1.0) {
        if (x < 0.0) continue;
        if (!contains(x)) break;
    }
    values[gl_GlobalInvocationID.x] = x;
}

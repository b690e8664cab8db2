// Random numbers that are the same on every device.
#ifndef KERNELSCOPE_RANDOM_H
#define KERNELSCOPE_RANDOM_H

// MurmurHash3's finalizer, after a step that keeps 0 from giving 0.
uint scramble(uint x) {
    x += 0x9e3779b9u;
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return x ^ (x >> 16);
}

uint hash_at(int2 p, uint seed) { return scramble(scramble(scramble(seed) + p.y) + p.x); }

// Above 0 and below 1.
float fraction_of(uint hash) { return ((hash >> 9) + 0.5f) / 8388608.0f; }

float draw(uint *state) { return fraction_of(scramble(*state += 0x9e3779b9u)); }

#endif

// Random numbers that are the same on every device.
#ifndef KERNELSCOPE_RANDOM_H
#define KERNELSCOPE_RANDOM_H

// Hashes a number with MurmurHash3's finalizer. The first addition keeps 0 from hashing to 0.
uint scramble(uint x) {
    x += 0x9e3779b9u;
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return x ^ (x >> 16);
}

// Hashes a position together with a seed.
uint hash_at(int2 p, uint seed) { return scramble(scramble(scramble(seed) + p.y) + p.x); }

// Maps a hash to a number above 0 and below 1.
float fraction_of(uint hash) { return ((hash >> 9) + 0.5f) / 8388608.0f; }

// Advances a generator's state, and returns the next random number, which is above 0 and below 1.
float draw(uint *state) { return fraction_of(scramble(*state += 0x9e3779b9u)); }

#endif

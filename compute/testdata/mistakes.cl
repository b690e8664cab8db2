// Kernels for TestEachMistakeIsFoundAtItsLine. Each runs as 16 work-items in groups of 8. Each buffer holds the ints from 0 to 15,
// and each image has 16x1 pixels. A comment gives the kind of the finding on its line, and parts of its text.
// A kernel without such a comment is correct.
#define I (int)get_global_id(0)
#define L (int)get_local_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

int deep(global int *p) { return p[I + 2]; } // overread: reads b[16]; by middle at; by call_chain at; (14, 0), and 2 time
int middle(global int *p) { return I < 8 ? 0 : deep(p); }
kernel void call_chain(global int *a, global int *b) { a[I] = deep(b - 2) + middle(b); }

kernel void array_in_struct(global int *a) {
    struct { int few[2], after; } s = {{1, 2}, 3};
    a[I] = s.few[I % 3]; // overread: reads s.few[2]; (2, 0), and 5 time
}

kernel void misaligned_cast(global int *a, global const uchar *b) {
    a[I] = *(global const int *)(b + I); // misaligned: byte 1 of b; multiple of 4; 12 time
}

kernel void image_write(write_only image2d_t dst) {
    write_imagef(dst, (int2)(I + 1, 0), 1); // overrun: writes dst at (16, 0), outside its 16x1 pixels
}

kernel void image_read(global float *a, read_only image2d_t src) {
    const sampler_t bare = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST, edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    a[I] = read_imagef(src, (int2)(I - 1, 0)).x; // overread: reads src at (-1, 0)
    a[I] += read_imagef(src, bare, (float2)(I, 1.5f)).x; // overread: reads src at (0, 1.5); 16 time
    a[I] += (float)read_imagef(src, edge, (int2)(I, 9)).x;
}

float sampled(read_only image2d_t m, sampler_t s) { return read_imagef(m, s, (float2)(0.5f)).x; } // sampler: repeats but has no
kernel void samplers(global float *a, read_only image2d_t src) {
    const sampler_t wrong = CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST, soft = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    a[I] = sampled(src, soft) + sampled(src, wrong) * 0;
    float x = read_imagef(src, soft, (int2)(I, 0)).x; // sampler: integer coordinates and a sampler with CLK_FILTER_LINEAR
    uint y = read_imageui(src, (int2)(I, 0)).x; // sampler: read_imageui on src, which holds floats
    a[I] = read_imagef(src, soft, (float2)(I, 0)).x; // advice: corners
    a[I] = read_imagef(src, soft, (float2)(I * 2 + 1, 1)).x + read_imagef(src, soft, (float2)(I * 1.25f, 0)).x;
}

kernel void local_race(global int *a) {
    local int row[8];
    row[L] = I;
    a[I] = row[7 - L]; // race: reads row[7] while work-item (7, 0) writes it at; (0, 0), and 16 time
}

kernel void missing_second_barrier(global int *a) {
    local int row[8];
    row[L] = I;
    SYNC;
    a[I] = row[7 - L]; // race: reads row[7] while work-item (7, 0) writes it
    row[L] = 0;
}

kernel void different_values(global int *a) {
    a[I / 2] = I; // race: writes a[0] while work-item (1, 0) writes another value; 8 time
}

kernel void same_value(global int *a) { a[0] = 4; }

kernel void in_place_shift(global int *a) {
    if (I == 7) a[7] = a[8]; // race: reads a[8] while work-item (8, 0) writes it
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (I == 8) a[8] = 0;
}

kernel void neighbouring_bytes(global int *a) { ((global uchar *)a)[I] = I; }

kernel void neighbouring_components(global int4 *a) {
    if (I == 0) a[0].x = 1;
    if (I == 1) a[0].yz = 2;
}

kernel void reduction(global int *a, local int *sums) {
    sums[L] = a[I];
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        SYNC;
        if (L < step) sums[L] += sums[L + step];
    }
    if (L > 0) return;
    a[I] = sums[0];
}

kernel void float_atomic(volatile global uint *a) {
    uint seen;
    do seen = *a;
    while (atomic_cmpxchg(a, seen, as_uint(as_float(seen) + 1)) != seen);
}

kernel void atomic_and_plain(global int *a, global int *b) {
    if (I == 1) atomic_inc(a);
    if (I == 9) b[0] = a[0]; // race: reads a[0] while work-item (1, 0) atomically changes it
}

kernel void early_return(global int *a) {
    if (I > 12) return;
    SYNC; // barrier: (8, 0), and 5 time
    a[I] = 1;
}

kernel void barrier_in_else(global int *a) {
    if (L < 6) a[I] = 1;
    else SYNC; // barrier: (6, 0), and 4 time
}

int meet(int rounds) {
    for (int i = 0; i < rounds; i++) SYNC; // barrier: by uneven_loop at; (1, 0), and 14 time
    return rounds;
}
kernel void uneven_loop(global int *a) {
    a[I] = meet(L);
    SYNC;
}

kernel void skipping_continue(global int *a) {
    for (int i = 0; i < 3; i++) {
        if (a[I] == 3) continue;
        SYNC; // barrier: (0, 0), and 7 time
    }
}

kernel void skipping_goto(global int *a) {
    if (L == 0) goto end;
    SYNC; // barrier: 14 time
end:
    a[I] = 1;
}

kernel void whole_groups_leave(global int *a) {
    if (a[I] >= 8) return;
    SYNC;
    for (int i = 0; i < 3; i++) {
        SYNC;
        if (L == i) continue;
        a[I] += 1;
    }
    if (L == 0) return;
    a[I] = 1;
}

int find(global int *a, local int *flag) {
    for (int i = 0;; i++) {
        if (L == 0) *flag = i == 2;
        SYNC;
        int done = *flag;
        SYNC;
        if (done) return i;
    }
}
kernel void agreed_exit(global int *a) {
    local int flag;
    a[I] = find(a, &flag);
}

kernel void unset_component(global int4 *a) {
    int4 v;
    v.xy = 1;
    v.hi.x = 2;
    if (I < 4) a[I].xyz = v.xyz;
    if (I < 4) a[I] = v; // uninitialized: reads v.w, which; 4 time
}

kernel void unset_on_one_path(global int *a) {
    int v;
    if (I != 5) v = 1;
    a[I] = v; // uninitialized: reads v, which; (5, 0), and 1 time
}

kernel void unset_counter(global int *a) {
    for (int i; i < 0;) a[I] = 1; // uninitialized: reads i
}

kernel void unset_in_each_round(global int *a) {
    for (int i = 0; i < 2; i++) {
        int v[2];
        if (i == 0) v[1] = 1;
        a[I] = v[1]; // uninitialized: reads v[1]; 16 time
    }
}

void fill(int *into, int count) { for (int i = 0; i < count; i++) into[i] = i; }
kernel void unset_element(global int *a) {
    int few[4], one;
    fill(few, 3);
    fill(&one, 1);
    a[I] = few[I % 4] + one; // uninitialized: reads few[3]; (3, 0), and 4 time
}

typedef struct { char tag; float3 v; int unused; } Padded;
kernel void partly_set_struct(global float *a) {
    Padded p, q;
    float c;
    p.tag = 1;
    p.v.x = sincos(1.0f, &c);
    p.v.yz = c;
    q = p;
    a[I] = length(p.v) + q.tag;
}

kernel void unset_tile(global int *a, local int *tile) {
    if (L != 2) tile[L] = 1;
    SYNC;
    a[I] = tile[7 - L]; // uninitialized: reads tile[2]; (5, 0), and 2 time
}

kernel void copied_tile(global int *a, global const int *b) {
    local int tile[8];
    event_t done = async_work_group_copy(tile, b, 8, 0);
    wait_group_events(1, &done);
    a[I] = tile[7 - L];
}

float root(float x) { return sqrt(x); } // nan: sqrt(-3); by born_in_helper; leaves NaN in 3 of
kernel void born_in_helper(global float *a) {
    float discarded = log(-1.0f - I);
    float2 v = (float2)(root(I - 3), discarded);
    v *= 2;
    a[I] = fmax(v.y, 0) - v.x;
}

kernel void born_in_update(global float *a) {
    local float row[8];
    row[L] = I % 8 == 1 ? 0 : 1;
    row[L] /= row[L]; // nan: makes a NaN with 0 / 0; (1, 0)
    SYNC;
    a[I] = dot((float2)(row[7 - L]), (float2)(1));
}

kernel void nan_in_image(write_only image2d_t dst) {
    float4 v = normalize((float4)(1)) * INFINITY;
    write_imagef(dst, (int2)(I, 0), v * (I - 4)); // nan: makes a NaN with +Inf * 0; (4, 0), and 1 time
}

kernel void own_nan(global float *a) {
    a[I] = I == 2 ? NAN : 1; // nan: stores a NaN in a
}

kernel void divisions(global int *a) {
    a[I] = 7 / (I - 3); // arithmetic: divides an integer by zero; (3, 0), and 1 time
    a[I] %= I / 8; // arithmetic: divides an integer by zero; 8 time
    a[I] = ((int2)(4) / (int2)(1, I)).x; // arithmetic: (0, 0), and 1 time
}

kernel void conversions(global int *a) {
    a[I] = (uchar)(I * 18.0f); // arithmetic: converts 270 to uchar; (15, 0)
    a[I] = convert_char2_rte((float2)(127.5f, I)).y; // arithmetic: converts 127.5 to char
    uint below = I - 1.0f; // arithmetic: converts -1 to uint
    uchar level = 200;
    level *= 1.5f + I; // arithmetic: converts 300 to uchar
    a[I] = convert_uchar(-0.9f + I) + convert_int(-0x1p31f + I) + convert_uchar_sat(I * 99.0f) + (bool)(I * 0.5f);
}

kernel void wide_operands(global int *a) {
    a[I] = mad24(2, I - 0x800001, 1); // arithmetic: gives -8388609 to mad24; 1 time
    a[I] = mul24(0xffffffu, (uint)I);
}

kernel void double_literal(global float *a) {
    float half_of = 0.5;
    a[I] = half_of * I * 0.25; // advice: such as 0.25 has no f
}

kernel void lost_pointer(global int *a) {
    int v = 1, *pointers[1] = {&v};
    a[I] = *pointers[0]; // not checked: a pointer to private memory
}

static int sum_of_row(local const int *row, int n) { int sum = 0; for (int i = 0; i < n; i++) sum += row[i]; return sum; }
static int either_sum(local const int *row, int n) { int sum = sum_of_row(row, n); return sum < 0 ? sum_of_row(row, n / 2) : sum; }
kernel void static_helpers_of_local_memory(global int *a, global int *b) {
    local int row[8];
    row[L] = a[I];
    SYNC;
    a[I] = either_sum(row, b[8]);
}

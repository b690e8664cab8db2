// Kernels for TestGuards. Each runs as 16 work-items in groups of 8, and each buffer holds the ints from 0 to 15.
// A comment gives the warning or the error of its line, or the result in the first buffer.
#define I (int)get_global_id(0)

kernel void read_past_end(global int *a, global const int *b) {
    a[I] = b[I + 1]; // warning: reads b[16], past the end of b, which has 16 element(s)
} // result: [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0]

kernel void write_before_start(global int *a) {
    a[I - 1] = I; // error: writes a[-1], before the start of a
} // result: [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 15]

global const int *next(global const int *p) { return p + 1; }
int fetch(global const int *p) { return *next(p); } // warning: reads b[16]
kernel void through_helpers(global int *a, global const int *b) {
    global const int *p = I < 4 ? a : b;
    p += I;
    if (I > 3) a[I] = fetch(p);
} // result: [0 1 2 3 5 6 7 8 9 10 11 12 13 14 15 0]

typedef struct { global int *pixels; } Picture;
kernel void pointer_in_struct(global int *a) {
    Picture p = {a};
    p.pixels[I + 1] = 7; // error: writes outside all of the kernel's memory
} // result: [0 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7]

kernel void short_list(global int *a, constant int *taps) {
    a[I] = taps[I + 1]; // error: give it at least 17 element(s) with --set taps=
}

constant int table[3] = {5, 6, 7};
kernel void constant_table(global int *a) {
    a[I] = table[I == 15 ? 3 : I % 3]; // warning: reads table[3], past the end of table
} // result: 5 6 7 0]

kernel void local_array(global int *a) {
    local int tile[2][4];
    int l = get_local_id(0);
    tile[l / 4][l == 7 ? 4 : l % 4] = l; // error: writes tile[l / 4][4], past the end
    barrier(CLK_LOCAL_MEM_FENCE);
    a[I] = tile[0][1];
}

kernel void local_argument(global int *a, local int *room) {
    room[I == 15 ? 16 : I] = 1; // error: writes room[16]
}

void put(int *into, int at) { into[at] = 9; } // error: writes few[2], past the end of few, which has 2
kernel void private_array(global int *a) {
    int few[2] = {1, 2};
    put(few, I == 3 ? 2 : 0);
    a[I] = few[0];
} // result: [9 9 9 1 9

kernel void partial_vload(global int *a, global const int *b) {
    int4 v = vload4(0, b + min(I, 13)); // warning: reads b[16]
    a[I] = v.z + v.w;
} // result: 29 15 15 15]

kernel void partial_vector(global int *a, global const uchar *b) {
    a[I] = I == 1 ? ((global const int16 *)(b + 64))->s0 : 1; // warning: reads b[64]
} // result: [1 0 1

kernel void vstore_past_end(global int *a) {
    if (I < 6) vstore3((int3)(1), I, a); // error: writes a[16]
} // result: 1 1 1 15]

kernel void atomic_past_end(global int *a) {
    atomic_inc(a + I + 1); // error: writes a[16]
} // result: [0 2 3

kernel void update_past_end(global int *a) {
    a[I + 1]++; // error: writes a[16]
} // result: [0 2 3

kernel void second_result(global float *a) {
    fract(2.5f, a + I + 1); // error: writes a[16]
}

kernel void async_read(global int *a, global const int *b) {
    local int tile[8];
    event_t done = async_work_group_copy(tile, b + get_group_id(0) * 10, 8, 0); // warning: reads b[16]
    wait_group_events(1, &done);
    barrier(CLK_LOCAL_MEM_FENCE);
    a[I] = tile[get_local_id(0)];
} // result: [0 1 2 3 4 5 6 7 10 11 12 13 14 15 0 0]

kernel void async_write(global int *a) {
    local int tile[8];
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_strided_copy(a + get_group_id(0) * 3, tile, 8, 2, 0); // error: writes a[16]
    wait_group_events(1, &done);
}

kernel void inner(global int *a) { a[I + 1] = 3; } // error: writes a[16]
kernel void calls_a_kernel(global int *a) { inner(a); }

// Without the marks of instrument/joins.go, PoCL 3 never ends this kernel.
kernel void return_before_barrier(global int *a) {
    if (a[I] >= 8) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (I == 0) return;
    a[I] = 1;
} // result: [0 1 1 1 1 1 1 1 8 9

// Some drivers tell a private pointer from one without an address space.
private int *second(private int *p) { return p + 1; }
int *third(int *p) { return p + 2; }
kernel void private_and_generic(global int *a) {
    int few[3] = {1, 2, 3};
    private int *named = 0, *list[2] = {few, NULL};
    int *plain = NULL;
    if (named || plain || list[1]) return;
    named = I % 2 ? second(few) : list[0];
    plain = third(few);
    list[I % 2] = 0;
    a[I] = *named + plain[I == 15] + !list[0] * 10; // warning: reads few[3]
} // result: [14 5 14 5

kernel void copy_of_vectors(global int4 *a) {
    local int4 tile[4];
    if (get_local_id(0) < 4) tile[get_local_id(0)] = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_copy(a + 1, tile, 4, 0); // error: writes a[4]
    wait_group_events(1, &done);
}

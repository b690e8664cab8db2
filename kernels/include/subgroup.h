// Ballot, shuffle, broadcast, reduce and scan on every device; see docs/subgroups.md.
// Every work-item of the work-group must reach each call.
#ifndef KERNELSCOPE_SUBGROUP_H
#define KERNELSCOPE_SUBGROUP_H

// There are three back ends: the driver's sub-group functions, NVIDIA's PTX instructions, and an emulation in local
// memory. Define one of these three macros before including this header to force that back end.
#if !defined(SUBGROUP_NATIVE) && !defined(SUBGROUP_PTX) && !defined(SUBGROUP_LOCAL)
#if defined(cl_nv_pragma_unroll) || defined(__NVPTX__)
#define SUBGROUP_PTX
#elif defined(KERNELSCOPE_SUBGROUPS) && (defined(cl_khr_subgroups) || defined(cl_intel_subgroups))
#define SUBGROUP_NATIVE
#else
#define SUBGROUP_LOCAL
#endif
#endif

// Scratch memory for the functions below: one word of local memory for each work-item.
typedef local uint *subgroup_t;

// Declares the scratch memory that the functions below take as their first argument. Put it at the top of the kernel.
// items is the largest number of work-items that a work-group may have.
#define SUBGROUP(name, items) local uint name[items]

#define SUBGROUP_FUNCTION static inline __attribute__((overloadable, always_inline))
#define SUBGROUP_ADD(a, b) ((a) + (b))

// Returns the linear index of this work-item within its work-group.
SUBGROUP_FUNCTION uint workgroup_item(void) {
    return get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}

SUBGROUP_FUNCTION uint workgroup_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

// Each back end defines subgroup_lane, subgroup_size, subgroup_id and subgroup_count; ballot, shuffle and broadcast for
// uint; and the macro SUBGROUP_FOLDS, which defines reduce and scan for one type and one operation.
#ifdef SUBGROUP_NATIVE

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

SUBGROUP_FUNCTION uint subgroup_lane(void) { return get_sub_group_local_id(); }
SUBGROUP_FUNCTION uint subgroup_size(void) { return get_sub_group_size(); }
SUBGROUP_FUNCTION uint subgroup_id(void) { return get_sub_group_id(); }
SUBGROUP_FUNCTION uint subgroup_count(void) { return get_num_sub_groups(); }

SUBGROUP_FUNCTION uint4 subgroup_ballot(subgroup_t team, bool vote) {
#ifdef cl_khr_subgroup_ballot
    return sub_group_ballot(vote);
#else
    // Each lane sets only its own bit, so a sum over the lanes collects the votes.
    uint4 bits = (uint4)(0, 1, 2, 3) == subgroup_lane() / 32 ? (uint4)((uint)vote << subgroup_lane() % 32) : (uint4)(0);
    return (uint4)(sub_group_reduce_add(bits.x), sub_group_reduce_add(bits.y),
                   sub_group_reduce_add(bits.z), sub_group_reduce_add(bits.w));
#endif
}

SUBGROUP_FUNCTION uint subgroup_shuffle(subgroup_t team, uint x, uint lane) {
#if defined(cl_khr_subgroup_shuffle)
    return sub_group_shuffle(x, lane);
#elif defined(cl_intel_subgroups)
    return intel_sub_group_shuffle(x, lane);
#else
    uint taken = x;
    for (uint i = 0; i < subgroup_size(); i++) {
        uint offered = sub_group_broadcast(x, i);
        if (i == lane) taken = offered;
    }
    return taken;
#endif
}

SUBGROUP_FUNCTION uint subgroup_broadcast(subgroup_t team, uint x, uint lane) { return sub_group_broadcast(x, lane); }

#define SUBGROUP_FOLDS(T, name, op) \
    SUBGROUP_FUNCTION T subgroup_reduce##name(subgroup_t team, T x) { return sub_group_reduce##name(x); } \
    SUBGROUP_FUNCTION T subgroup_scan##name(subgroup_t team, T x) { return sub_group_scan_inclusive##name(x); }

#else // The PTX and local back ends have sub-groups of 32 work-items. The last sub-group may be smaller.

SUBGROUP_FUNCTION uint subgroup_lane(void) { return workgroup_item() % 32; }
SUBGROUP_FUNCTION uint subgroup_id(void) { return workgroup_item() / 32; }
SUBGROUP_FUNCTION uint subgroup_size(void) { return min(workgroup_size() - 32 * subgroup_id(), 32u); }
SUBGROUP_FUNCTION uint subgroup_count(void) { return (workgroup_size() + 31) / 32; }

#ifdef SUBGROUP_PTX

// Returns a mask with a bit for each lane of this sub-group.
SUBGROUP_FUNCTION uint subgroup_members(void) { return 0xffffffffu >> (32 - subgroup_size()); }

SUBGROUP_FUNCTION uint4 subgroup_ballot(subgroup_t team, bool vote) {
    uint bits;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(bits)
                     : "r"((uint)vote), "r"(subgroup_members()));
    return (uint4)(bits, 0, 0, 0);
}

SUBGROUP_FUNCTION uint subgroup_shuffle(subgroup_t team, uint x, uint lane) {
    uint taken;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
                     : "=r"(taken)
                     : "r"(x), "r"(lane), "r"(subgroup_members()));
    return taken;
}

#define SUBGROUP_FOLDS(T, name, op) \
    SUBGROUP_FUNCTION T subgroup_scan##name(subgroup_t team, T x) { \
        for (uint step = 1, lane = subgroup_lane(); step < 32; step *= 2) { \
            T before = subgroup_shuffle(team, x, lane >= step ? lane - step : lane); \
            if (lane >= step) x = op(before, x); \
        } \
        return x; \
    } \
    SUBGROUP_FUNCTION T subgroup_reduce##name(subgroup_t team, T x) { \
        return subgroup_shuffle(team, subgroup_scan##name(team, x), subgroup_size() - 1); \
    }

#else // SUBGROUP_LOCAL

// Stores x where the other work-items can read it, and returns the values that this sub-group stored. The first barrier
// waits for work-items that are still reading the values of the previous call.
SUBGROUP_FUNCTION subgroup_t subgroup_post(subgroup_t team, uint x) {
    barrier(CLK_LOCAL_MEM_FENCE);
    team[workgroup_item()] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    return team + 32 * subgroup_id();
}

SUBGROUP_FUNCTION uint4 subgroup_ballot(subgroup_t team, bool vote) {
    subgroup_t votes = subgroup_post(team, vote);
    uint bits = 0;
    for (uint i = 0; i < subgroup_size(); i++) bits |= votes[i] << i;
    return (uint4)(bits, 0, 0, 0);
}

SUBGROUP_FUNCTION uint subgroup_shuffle(subgroup_t team, uint x, uint lane) { return subgroup_post(team, x)[lane]; }

#define SUBGROUP_FOLDS(T, name, op) \
    SUBGROUP_FUNCTION T subgroup_fold##name(subgroup_t team, T x, uint lanes) { \
        subgroup_t words = subgroup_post(team, as_uint(x)); \
        x = as_##T(words[0]); \
        for (uint i = 1; i < lanes; i++) x = op(x, as_##T(words[i])); \
        return x; \
    } \
    SUBGROUP_FUNCTION T subgroup_scan##name(subgroup_t team, T x) { \
        return subgroup_fold##name(team, x, subgroup_lane() + 1); \
    } \
    SUBGROUP_FUNCTION T subgroup_reduce##name(subgroup_t team, T x) { \
        return subgroup_fold##name(team, x, subgroup_size()); \
    }

#endif

SUBGROUP_FUNCTION uint subgroup_broadcast(subgroup_t team, uint x, uint lane) {
    return subgroup_shuffle(team, x, lane);
}

#endif

// Defines shuffle and broadcast for another 32-bit type, in terms of the functions for uint.
#define SUBGROUP_MOVES(T) \
    SUBGROUP_FUNCTION T subgroup_shuffle(subgroup_t team, T x, uint lane) { \
        return as_##T(subgroup_shuffle(team, as_uint(x), lane)); \
    } \
    SUBGROUP_FUNCTION T subgroup_broadcast(subgroup_t team, T x, uint lane) { \
        return as_##T(subgroup_broadcast(team, as_uint(x), lane)); \
    }

#ifdef SUBGROUP_LOCAL

// Defines scan and reduce over a sub-group and over the whole work-group. One work-item computes the whole work-group's
// scan, because that needs the fewest barriers, and compilers for CPUs are slow to compile barriers.
#define SUBGROUP_OPERATION(T, name, op) \
    SUBGROUP_FOLDS(T, name, op) \
    SUBGROUP_FUNCTION T workgroup_fold##name(subgroup_t team, T x, uint last) { \
        subgroup_post(team, as_uint(x)); \
        if (workgroup_item() == 0) \
            for (uint i = 1; i < workgroup_size(); i++) team[i] = as_uint(x = op(x, as_##T(team[i]))); \
        barrier(CLK_LOCAL_MEM_FENCE); \
        return as_##T(team[last]); \
    } \
    SUBGROUP_FUNCTION T workgroup_scan##name(subgroup_t team, T x) { \
        return workgroup_fold##name(team, x, workgroup_item()); \
    } \
    SUBGROUP_FUNCTION T workgroup_reduce##name(subgroup_t team, T x) { \
        return workgroup_fold##name(team, x, workgroup_size() - 1); \
    }

#else

// Defines scan and reduce over a sub-group and over the whole work-group. For the work-group, each sub-group scans its
// own lanes, and its last lane stores the result for the other sub-groups to read.
#define SUBGROUP_OPERATION(T, name, op) \
    SUBGROUP_FOLDS(T, name, op) \
    SUBGROUP_FUNCTION T workgroup_post##name(subgroup_t team, T x) { \
        x = subgroup_scan##name(team, x); \
        barrier(CLK_LOCAL_MEM_FENCE); \
        if (subgroup_lane() == subgroup_size() - 1) team[subgroup_id()] = as_uint(x); \
        barrier(CLK_LOCAL_MEM_FENCE); \
        return x; \
    } \
    SUBGROUP_FUNCTION T workgroup_scan##name(subgroup_t team, T x) { \
        x = workgroup_post##name(team, x); \
        for (uint i = 0; i < subgroup_id(); i++) x = op(x, as_##T(team[i])); \
        return x; \
    } \
    SUBGROUP_FUNCTION T workgroup_reduce##name(subgroup_t team, T x) { \
        workgroup_post##name(team, x); \
        x = as_##T(team[0]); \
        for (uint i = 1; i < subgroup_count(); i++) x = op(x, as_##T(team[i])); \
        return x; \
    }

#endif

SUBGROUP_MOVES(int)
SUBGROUP_MOVES(float)
// The names start with an underscore because some drivers define min and max as macros, which would be expanded.
SUBGROUP_OPERATION(uint, _add, SUBGROUP_ADD)
SUBGROUP_OPERATION(uint, _min, min)
SUBGROUP_OPERATION(uint, _max, max)
SUBGROUP_OPERATION(int, _add, SUBGROUP_ADD)
SUBGROUP_OPERATION(int, _min, min)
SUBGROUP_OPERATION(int, _max, max)
SUBGROUP_OPERATION(float, _add, SUBGROUP_ADD)
SUBGROUP_OPERATION(float, _min, fmin)
SUBGROUP_OPERATION(float, _max, fmax)

#endif

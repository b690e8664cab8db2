// The structures of DLPack 1.0, under names that cannot clash with DLPack's own header. They are declared here because
// the header that Debian ships has no versioned tensor yet.
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    void *data;
    int32_t device, device_id, dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t offset;
} ks_tensor;

typedef struct ks_legacy {
    ks_tensor tensor;
    uintptr_t owner;
    void (*deleter)(struct ks_legacy *);
} ks_legacy;

typedef struct ks_versioned {
    uint32_t major, minor;
    uintptr_t owner;
    void (*deleter)(struct ks_versioned *);
    uint64_t flags;
    ks_tensor tensor;
} ks_versioned;

enum { ks_major = 1, ks_read_only = 1 };

// These allocate a managed tensor with room for its shape and strides. The tensor's deleter passes `owner` back to Go,
// and frees the allocation.
ks_legacy *ks_new_legacy(ks_tensor tensor, uintptr_t owner);
ks_versioned *ks_new_versioned(ks_tensor tensor, uintptr_t owner, uint64_t flags);

// These call a tensor's deleter, whoever made the tensor.
void ks_delete_legacy(ks_legacy *m);
void ks_delete_versioned(ks_versioned *m);

#include "_cgo_export.h"

// Allocates `head` bytes for a managed tensor, followed by room for its shape and strides.
static void *allocate(size_t head, ks_tensor *tensor) {
    char *block = malloc(head + 2 * sizeof(int64_t) * tensor->dimensions);
    if (!block) abort(); // as cgo's own malloc does
    tensor->shape = (int64_t *)(block + head);
    tensor->strides = tensor->shape + tensor->dimensions;
    return block;
}

static void free_legacy(ks_legacy *m) {
    kernelscopeTensorDeleted(m->owner);
    free(m);
}

static void free_versioned(ks_versioned *m) {
    kernelscopeTensorDeleted(m->owner);
    free(m);
}

ks_legacy *ks_new_legacy(ks_tensor tensor, uintptr_t owner) {
    ks_legacy *m = allocate(sizeof *m, &tensor);
    *m = (ks_legacy){tensor, owner, free_legacy};
    return m;
}

ks_versioned *ks_new_versioned(ks_tensor tensor, uintptr_t owner, uint64_t flags) {
    ks_versioned *m = allocate(sizeof *m, &tensor);
    *m = (ks_versioned){ks_major, 0, owner, free_versioned, flags, tensor};
    return m;
}

void ks_delete_legacy(ks_legacy *m) {
    if (m->deleter) m->deleter(m);
}

void ks_delete_versioned(ks_versioned *m) {
    if (m->deleter) m->deleter(m);
}

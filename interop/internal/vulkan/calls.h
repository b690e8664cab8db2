// Macros with which the C files call Vulkan. They need a `vk` in scope, and return from the caller on failure.
#include "vulkan.h"

#define TRY(call, ...)                                              \
    do {                                                            \
        VkResult code = vk->call(__VA_ARGS__);                      \
        if (code < VK_SUCCESS) return (ks_vk_failure){#call, code}; \
    } while (0)

// A call that fails leaves its result undefined, so the handle is stored only after a success.
#define CREATE(handle, call, ...)            \
    do {                                     \
        __typeof__(handle) made;             \
        TRY(call, __VA_ARGS__, NULL, &made); \
        handle = made;                       \
    } while (0)

#define ks_vk_memory_fd VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#define ks_vk_semaphore_fd VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT

static const ks_vk_failure success;

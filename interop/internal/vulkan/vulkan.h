// The C half of package vulkan. The loader is opened at run time, so the program also runs without Vulkan.
#define VK_NO_PROTOTYPES
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

// The functions that every driver must have.
#define KS_VK_CALLS(X) \
    X(vkDestroyInstance) \
    X(vkEnumeratePhysicalDevices) \
    X(vkGetPhysicalDeviceProperties2) \
    X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkCreateDevice) \
    X(vkDestroyDevice) \
    X(vkCreateImage) \
    X(vkDestroyImage) \
    X(vkCreateBuffer) \
    X(vkDestroyBuffer) \
    X(vkGetImageMemoryRequirements2) \
    X(vkGetBufferMemoryRequirements2) \
    X(vkAllocateMemory) \
    X(vkFreeMemory) \
    X(vkGetPhysicalDeviceFormatProperties) \
    X(vkEnumerateDeviceExtensionProperties) \
    X(vkGetPhysicalDeviceProperties) \
    X(vkGetPhysicalDeviceImageFormatProperties2) \
    X(vkGetPhysicalDeviceExternalBufferProperties) \
    X(vkGetPhysicalDeviceExternalSemaphoreProperties) \
    X(vkCreateSemaphore) \
    X(vkDestroySemaphore) \
    X(vkGetImageSubresourceLayout)

// The functions of extensions, which may be missing.
#define KS_VK_EXPORTS(X) X(vkGetMemoryFdKHR) X(vkGetSemaphoreFdKHR)

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkPhysicalDeviceMemoryProperties heaps;
#define KS_VK_FIELD(name) PFN_##name name;
    KS_VK_CALLS(KS_VK_FIELD)
    KS_VK_EXPORTS(KS_VK_FIELD)
} ks_vk;

typedef struct {
    VkDeviceMemory memory;
    VkImage image;
    VkBuffer buffer;
    VkDeviceSize bytes;
    VkDeviceSize row_pitch; // of an image with linear tiling
    VkBool32 dedicated;
    VkExtent3D max_extent; // set when an image is refused for its size
} ks_vk_memory;

// `what` is NULL on success. Otherwise it names the call that returned `code`.
// If `code` is zero, no call has failed, and `what` explains the problem.
typedef struct {
    const char *what;
    VkResult code;
} ks_vk_failure;

typedef struct {
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE], driver[VK_MAX_DRIVER_NAME_SIZE], version[VK_MAX_DRIVER_INFO_SIZE];
    uint8_t uuid[VK_UUID_SIZE], driver_uuid[VK_UUID_SIZE];
    VkBool32 cpu, exports;
} ks_vk_description;

enum { ks_vk_max_devices = 64 };

// Call ks_vk_close after either of these, even if it failed.
ks_vk_failure ks_vk_list(ks_vk *vk, ks_vk_description *list, uint32_t *count);
ks_vk_failure ks_vk_open(ks_vk *vk, const uint8_t *uuid, const uint8_t *driver_uuid);
void ks_vk_close(ks_vk *vk);

ks_vk_failure ks_vk_new_image(ks_vk *vk, VkImageType type, VkExtent3D extent, uint32_t layers, VkFormat format,
                              VkImageTiling tiling, ks_vk_memory *m);
ks_vk_failure ks_vk_new_buffer(ks_vk *vk, VkDeviceSize bytes, ks_vk_memory *m);
ks_vk_failure ks_vk_export_memory(ks_vk *vk, ks_vk_memory *m, int *fd);
void ks_vk_free(ks_vk *vk, ks_vk_memory *m);

ks_vk_failure ks_vk_new_semaphore(ks_vk *vk, uint64_t *s);
ks_vk_failure ks_vk_export_semaphore(ks_vk *vk, uint64_t s, int *fd);
void ks_vk_destroy_semaphore(ks_vk *vk, uint64_t s);

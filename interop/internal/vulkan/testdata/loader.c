// A mock Vulkan loader that aborts on invalid usage. It has one GPU under three drivers, whose UUIDs start with their
// number:
//   1 supports only Vulkan 1.0.
//   2 lists the extensions but exports no semaphores.
//   3 exports RGBA8 images of up to 64x64, each in a dedicated allocation.
#undef NDEBUG
#include <assert.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#define HANDLE(type, n) ((type)(uintptr_t)(n))
#define DRIVER(device) ((uintptr_t)(device))
enum { made = 1, garbage = 2, heap = 1 << 20, free_memory = 1 << 16 };

static VkDeviceSize wanted, linear_pitch;

static VkResult create(const void *info, const void *allocator, void **out) {
    *out = HANDLE(void *, made);
    return VK_SUCCESS;
}

static VkResult create_on(void *parent, const void *info, const void *allocator, void **out) {
    return create(info, allocator, out);
}

static void destroy(void *parent, void *handle) { assert(handle != HANDLE(void *, garbage)); }

static void ignore(void) {}

static VkResult devices(VkInstance instance, uint32_t *count, VkPhysicalDevice *out) {
    for (*count = 0; *count < 3; ++*count) out[*count] = HANDLE(VkPhysicalDevice, *count + 1);
    return VK_SUCCESS;
}

static void properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out) {
    *out = (VkPhysicalDeviceProperties){DRIVER(device) == 1 ? VK_API_VERSION_1_0 : VK_API_VERSION_1_1,
                                        .deviceName = "mock"};
}

static void properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *out) {
    VkPhysicalDeviceIDProperties *id = out->pNext;
    assert(DRIVER(device) > 1 && !id->pNext);
    properties(device, &out->properties);
    id->deviceUUID[0] = 7;
    id->driverUUID[0] = DRIVER(device);
}

static VkResult extensions(VkPhysicalDevice device, const char *layer, uint32_t *count, VkExtensionProperties *out) {
    static const VkExtensionProperties all[] = {{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME},
                                                {VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME}};
    if (out) memcpy(out, all, sizeof all);
    *count = 2;
    return VK_SUCCESS;
}

static void semaphores(VkPhysicalDevice device, const void *query, VkExternalSemaphoreProperties *out) {
    out->externalSemaphoreFeatures = DRIVER(device) == 3 ? VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT : 0;
}

static void heaps(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *out) {
    *out = (VkPhysicalDeviceMemoryProperties){1, {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT}}, 1, {{heap}}};
}

static void format(VkPhysicalDevice device, VkFormat f, VkFormatProperties *out) {
    *out = (VkFormatProperties){.linearTilingFeatures = VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT,
                                .optimalTilingFeatures = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT};
}

static VkResult images(VkPhysicalDevice device, const VkPhysicalDeviceImageFormatInfo2 *query,
                       VkImageFormatProperties2 *out) {
    out->imageFormatProperties = (VkImageFormatProperties){{64, 64, 1}, 1, 1};
    ((VkExternalImageFormatProperties *)out->pNext)->externalMemoryProperties.externalMemoryFeatures =
        VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT;
    return query->format == VK_FORMAT_R8G8B8A8_UNORM ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED;
}

static void buffers(VkPhysicalDevice device, const void *query, VkExternalBufferProperties *out) {
    out->externalMemoryProperties.externalMemoryFeatures = VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
}

static VkResult image(VkDevice device, const VkImageCreateInfo *info, const void *allocator, void **out) {
    assert(info->format == VK_FORMAT_R8G8B8A8_UNORM && info->extent.width <= 64);
    int linear = info->tiling == VK_IMAGE_TILING_LINEAR;
    assert(info->usage == (linear ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT));
    linear_pitch = linear ? 256 : 0;
    wanted = (linear ? linear_pitch : 4 * info->extent.width) * info->extent.height;
    return create(info, allocator, out);
}

static void layout(VkDevice device, VkImage image, const VkImageSubresource *part, VkSubresourceLayout *out) {
    assert(linear_pitch > 0 && part->aspectMask == VK_IMAGE_ASPECT_COLOR_BIT);
    *out = (VkSubresourceLayout){.size = wanted, .rowPitch = linear_pitch};
}

static VkResult buffer(VkDevice device, const VkBufferCreateInfo *info, const void *allocator, void **out) {
    wanted = info->size;
    return create(info, allocator, out);
}

static void requirements(VkDevice device, const void *of, VkMemoryRequirements2 *out) {
    out->memoryRequirements = (VkMemoryRequirements){wanted, 1, 1};
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info, const void *allocator, void **out) {
    assert(info->allocationSize <= heap);
    *out = HANDLE(void *, garbage);
    return info->allocationSize > free_memory ? VK_ERROR_OUT_OF_DEVICE_MEMORY : create(info, allocator, out);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    static const struct {
        const char *name;
        void *call;
    } calls[] = {
        {"vkCreateInstance", create},
        {"vkCreateDevice", create_on},
        {"vkEnumeratePhysicalDevices", devices},
        {"vkGetPhysicalDeviceProperties", properties},
        {"vkGetPhysicalDeviceProperties2", properties2},
        {"vkEnumerateDeviceExtensionProperties", extensions},
        {"vkGetPhysicalDeviceExternalSemaphoreProperties", semaphores},
        {"vkGetPhysicalDeviceMemoryProperties", heaps},
        {"vkGetPhysicalDeviceFormatProperties", format},
        {"vkGetPhysicalDeviceImageFormatProperties2", images},
        {"vkGetPhysicalDeviceExternalBufferProperties", buffers},
        {"vkCreateImage", image},
        {"vkCreateBuffer", buffer},
        {"vkGetImageMemoryRequirements2", requirements},
        {"vkGetBufferMemoryRequirements2", requirements},
        {"vkAllocateMemory", allocate},
        {"vkFreeMemory", destroy},
        {"vkGetImageSubresourceLayout", layout},
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (strcmp(name, calls[i].name) == 0) return calls[i].call;
    return ignore;
}

// Memory and semaphores, and their descriptors.
#include "calls.h"

#include <stdbool.h>

// Allocates exportable memory for m->image or m->buffer. That object is never bound to the memory: it exists only to
// learn what the matching GL object will need.
static ks_vk_failure allocate(ks_vk *vk, VkExternalMemoryFeatureFlags features, ks_vk_memory *m) {
    VkMemoryDedicatedRequirements dedicated = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 requirements = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &dedicated};
    if (m->image) {
        VkImageMemoryRequirementsInfo2 info = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, .image = m->image};
        vk->vkGetImageMemoryRequirements2(vk->device, &info, &requirements);
    } else {
        VkBufferMemoryRequirementsInfo2 info = {VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2,
                                                .buffer = m->buffer};
        vk->vkGetBufferMemoryRequirements2(vk->device, &info, &requirements);
    }
    m->bytes = requirements.memoryRequirements.size;
    m->dedicated = dedicated.requiresDedicatedAllocation || features & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT;

    VkMemoryDedicatedAllocateInfo owner = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = m->image,
                                           .buffer = m->buffer};
    VkExportMemoryAllocateInfo export = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, m->dedicated ? &owner : NULL,
                                         ks_vk_memory_fd};
    for (uint32_t i = 0; i < vk->heaps.memoryTypeCount; i++) {
        VkMemoryType type = vk->heaps.memoryTypes[i];
        bool allowed = requirements.memoryRequirements.memoryTypeBits >> i & 1;
        bool device_local = type.propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
        if (!allowed || !device_local || m->bytes > vk->heaps.memoryHeaps[type.heapIndex].size) continue;
        CREATE(m->memory, vkAllocateMemory, vk->device,
               &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &export, m->bytes, i});
        return success;
    }
    return (ks_vk_failure){"the device has no memory of its own that can hold the object"};
}

// Returns every usage that the format supports, which is what GL assumes (EXT_external_objects, issue 13).
static VkImageUsageFlags usage_of(ks_vk *vk, VkFormat format, VkImageTiling tiling) {
    VkFormatProperties support;
    vk->vkGetPhysicalDeviceFormatProperties(vk->physical, format, &support);
    VkFormatFeatureFlags features =
        tiling == VK_IMAGE_TILING_LINEAR ? support.linearTilingFeatures : support.optimalTilingFeatures;
#define IF(feature, usage) (features & VK_FORMAT_FEATURE_##feature##_BIT ? VK_IMAGE_USAGE_##usage##_BIT : 0)
    return IF(TRANSFER_SRC, TRANSFER_SRC) | IF(TRANSFER_DST, TRANSFER_DST) | IF(SAMPLED_IMAGE, SAMPLED) |
           IF(STORAGE_IMAGE, STORAGE) | IF(COLOR_ATTACHMENT, COLOR_ATTACHMENT) | IF(COLOR_ATTACHMENT, INPUT_ATTACHMENT);
}

ks_vk_failure ks_vk_new_image(ks_vk *vk, VkImageType type, VkExtent3D extent, uint32_t layers, VkFormat format,
                              VkImageTiling tiling, ks_vk_memory *m) {
    VkExternalMemoryImageCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                .handleTypes = ks_vk_memory_fd};
    // GL also assumes a mutable format (EXT_external_objects, issue 17).
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = &external,
        .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
        .imageType = type,
        .format = format,
        .extent = extent,
        .mipLevels = 1,
        .arrayLayers = layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = tiling,
        .usage = usage_of(vk, format, tiling),
    };
    if (!info.usage) return (ks_vk_failure){"the device lacks the format"};

    VkPhysicalDeviceExternalImageFormatInfo by_fd = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, NULL,
                                                     ks_vk_memory_fd};
    VkPhysicalDeviceImageFormatInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = &by_fd,
        .format = format,
        .type = type,
        .tiling = info.tiling,
        .usage = info.usage,
        .flags = info.flags,
    };
    VkExternalImageFormatProperties support = {VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 limits = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, &support};
    if (vk->vkGetPhysicalDeviceImageFormatProperties2(vk->physical, &query, &limits) != VK_SUCCESS ||
        !(support.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        return (ks_vk_failure){"the device cannot export such an image"};
    VkExtent3D limit = limits.imageFormatProperties.maxExtent;
    if (extent.width > limit.width || extent.height > limit.height || extent.depth > limit.depth ||
        layers > limits.imageFormatProperties.maxArrayLayers) {
        m->max_extent = limit;
        return (ks_vk_failure){"the image is larger than the device allows"};
    }

    CREATE(m->image, vkCreateImage, vk->device, &info);
    if (tiling == VK_IMAGE_TILING_LINEAR) {
        VkSubresourceLayout layout;
        vk->vkGetImageSubresourceLayout(vk->device, m->image, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT},
                                        &layout);
        if (layout.offset != 0)
            return (ks_vk_failure){"a linear image does not start where its memory does, which OpenCL cannot be told"};
        m->row_pitch = layout.rowPitch;
    }
    return allocate(vk, support.externalMemoryProperties.externalMemoryFeatures, m);
}

ks_vk_failure ks_vk_new_buffer(ks_vk *vk, VkDeviceSize bytes, ks_vk_memory *m) {
    VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                 .handleTypes = ks_vk_memory_fd};
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external, .size = bytes,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};

    VkPhysicalDeviceExternalBufferInfo query = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
                                                .usage = info.usage, .handleType = ks_vk_memory_fd};
    VkExternalBufferProperties support = {VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vk->vkGetPhysicalDeviceExternalBufferProperties(vk->physical, &query, &support);
    if (!(support.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        return (ks_vk_failure){"the device cannot export a buffer"};
    CREATE(m->buffer, vkCreateBuffer, vk->device, &info);
    return allocate(vk, support.externalMemoryProperties.externalMemoryFeatures, m);
}

ks_vk_failure ks_vk_export_memory(ks_vk *vk, ks_vk_memory *m, int *fd) {
    VkMemoryGetFdInfoKHR info = {VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, NULL, m->memory, ks_vk_memory_fd};
    TRY(vkGetMemoryFdKHR, vk->device, &info, fd);
    return success;
}

void ks_vk_free(ks_vk *vk, ks_vk_memory *m) {
    vk->vkDestroyImage(vk->device, m->image, NULL);
    vk->vkDestroyBuffer(vk->device, m->buffer, NULL);
    vk->vkFreeMemory(vk->device, m->memory, NULL);
    *m = (ks_vk_memory){0};
}

ks_vk_failure ks_vk_new_semaphore(ks_vk *vk, uint64_t *s) {
    VkExportSemaphoreCreateInfo export = {VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                          .handleTypes = ks_vk_semaphore_fd};
    CREATE(*(VkSemaphore *)s, vkCreateSemaphore, vk->device,
           &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &export});
    return success;
}

ks_vk_failure ks_vk_export_semaphore(ks_vk *vk, uint64_t s, int *fd) {
    VkSemaphoreGetFdInfoKHR info = {VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, NULL, (VkSemaphore)s,
                                    ks_vk_semaphore_fd};
    TRY(vkGetSemaphoreFdKHR, vk->device, &info, fd);
    return success;
}

void ks_vk_destroy_semaphore(ks_vk *vk, uint64_t s) { vk->vkDestroySemaphore(vk->device, (VkSemaphore)s, NULL); }

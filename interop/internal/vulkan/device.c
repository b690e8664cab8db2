// Finding and opening a device.
#include "calls.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

// Loads the Vulkan loader, makes an instance, and looks up the functions.
static ks_vk_failure open_instance(ks_vk *vk) {
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    PFN_vkGetInstanceProcAddr find = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    if (!find) return (ks_vk_failure){"its loader is not installed (sudo apt install libvulkan1)"};

    VkApplicationInfo program = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Kernelscope",
                                 .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &program};
    VkInstance instance;
    VkResult code = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance);
    if (code != VK_SUCCESS) return (ks_vk_failure){"vkCreateInstance", code};
    vk->instance = instance;

#define LOAD(name) \
    vk->name = (PFN_##name)find(vk->instance, #name); \
    if (!vk->name) return (ks_vk_failure){"no driver has " #name};
    KS_VK_CALLS(LOAD)
#define LOAD_IF_THERE(name) vk->name = (PFN_##name)find(vk->instance, #name);
    KS_VK_EXPORTS(LOAD_IF_THERE)
    return success;
}

static const char *const extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                         VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};

static bool offers(ks_vk *vk, VkPhysicalDevice device, const char *extension) {
    uint32_t count = 0;
    bool found = false;
    vk->vkEnumerateDeviceExtensionProperties(device, NULL, &count, NULL);
    VkExtensionProperties *offered = calloc(count, sizeof *offered);
    if (offered && vk->vkEnumerateDeviceExtensionProperties(device, NULL, &count, offered) >= VK_SUCCESS)
        for (uint32_t i = 0; i < count; i++) found |= strcmp(offered[i].extensionName, extension) == 0;
    free(offered);
    return found;
}

static bool exports(ks_vk *vk, VkPhysicalDevice device) {
    if (!offers(vk, device, extensions[0]) || !offers(vk, device, extensions[1])) return false;
    VkPhysicalDeviceExternalSemaphoreInfo query = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO, NULL,
                                                   ks_vk_semaphore_fd};
    VkExternalSemaphoreProperties support = {VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vk->vkGetPhysicalDeviceExternalSemaphoreProperties(device, &query, &support);
    return support.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
}

static ks_vk_description describe(ks_vk *vk, VkPhysicalDevice device) {
    VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceIDProperties id = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id};
    vk->vkGetPhysicalDeviceProperties(device, &all.properties);
    // A device older than Vulkan 1.1 supports neither vkGetPhysicalDeviceProperties2 nor the queries about export.
    bool recent = all.properties.apiVersion >= VK_API_VERSION_1_1;
    if (offers(vk, device, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) id.pNext = &driver;
    if (recent) vk->vkGetPhysicalDeviceProperties2(device, &all);

    ks_vk_description d = {.cpu = all.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                           .exports = recent && exports(vk, device)};
    memcpy(d.name, all.properties.deviceName, sizeof d.name);
    memcpy(d.driver, driver.driverName, sizeof d.driver);
    memcpy(d.version, driver.driverInfo, sizeof d.version);
    memcpy(d.uuid, id.deviceUUID, sizeof d.uuid);
    memcpy(d.driver_uuid, id.driverUUID, sizeof d.driver_uuid);
    return d;
}

ks_vk_failure ks_vk_list(ks_vk *vk, ks_vk_description *list, uint32_t *count) {
    ks_vk_failure failure = open_instance(vk);
    if (failure.what) return failure;
    VkPhysicalDevice all[ks_vk_max_devices];
    *count = ks_vk_max_devices;
    TRY(vkEnumeratePhysicalDevices, vk->instance, count, all);
    for (uint32_t i = 0; i < *count; i++) list[i] = describe(vk, all[i]);
    return success;
}

ks_vk_failure ks_vk_open(ks_vk *vk, const uint8_t *uuid, const uint8_t *driver_uuid) {
    ks_vk_failure failure = open_instance(vk);
    if (failure.what) return failure;

    VkPhysicalDevice all[ks_vk_max_devices];
    uint32_t count = ks_vk_max_devices;
    TRY(vkEnumeratePhysicalDevices, vk->instance, &count, all);
    failure.what = "none of its devices is the one that GL runs on";
    for (uint32_t i = 0; i < count; i++) {
        ks_vk_description d = describe(vk, all[i]);
        if (memcmp(d.uuid, uuid, VK_UUID_SIZE) != 0) continue;
        failure.what = "its driver for the device is not the one that GL uses, and may lay out memory in another way";
        if (memcmp(d.driver_uuid, driver_uuid, VK_UUID_SIZE) != 0) continue;
        if (!d.exports || !vk->vkGetMemoryFdKHR || !vk->vkGetSemaphoreFdKHR)
            return (ks_vk_failure){"its device cannot export memory and semaphores"};

        // A device needs one queue, though nothing is ever submitted to it.
        VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                         .pQueuePriorities = (float[]){1}};
        VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue, .enabledExtensionCount = 2,
                                   .ppEnabledExtensionNames = extensions};
        vk->physical = all[i];
        CREATE(vk->device, vkCreateDevice, all[i], &info);
        vk->vkGetPhysicalDeviceMemoryProperties(vk->physical, &vk->heaps);
        return success;
    }
    return failure;
}

void ks_vk_close(ks_vk *vk) {
    if (vk->device) vk->vkDestroyDevice(vk->device, NULL);
    if (vk->instance && vk->vkDestroyInstance) vk->vkDestroyInstance(vk->instance, NULL);
}

// The watcher's start-up as a loader layer.
#include "watcher.h"

#include <errno.h>

const char layer_name[] = "Kernelscope: watcher";
_Atomic bool layer_loaded;

static char *layers;
static size_t layers_length;

__attribute__((constructor)) static void measure_layers(void) {
    layers = getenv("OPENCL_LAYERS");
    if (layers) layers_length = strlen(layers);
}

// ocl-icd 2.3.1 splits OPENCL_LAYERS in place by overwriting its colons. That would leave the program's children with
// only the first layer, so this puts the colons back.
static void restore_layers(void) {
    for (size_t i = 0; i < layers_length && layers == getenv("OPENCL_LAYERS"); i++)
        if (!layers[i]) layers[i] = ':';
}

// Returns the layer's wrapper for a function that the driver has handed out, which would otherwise bypass the layer.
static void *wrapper_for(void *found, const char *name) {
    if (!found) return NULL;
    return sharing_function(name) ?: found;
}

static void *extension_function(const char *name) {
    return wrapper_for(next->clGetExtensionFunctionAddress(name), name);
}

static void *platform_extension_function(cl_platform_id platform, const char *name) {
    return wrapper_for(next->clGetExtensionFunctionAddressForPlatform(platform, name), name);
}

void fill_table(cl_icd_dispatch *table) {
    layer_loaded = true;
    restore_layers();
    record(&(call){"clInitLayer"}, "layer", CL_SUCCESS, "s", program_invocation_short_name);
    table->clGetExtensionFunctionAddress = extension_function;
    table->clGetExtensionFunctionAddressForPlatform = platform_extension_function;
    install_contexts(table);
    install_objects(table);
    install_kernels(table);
    install_commands(table);
    install_sharing(table);
    install_timing(table);
}

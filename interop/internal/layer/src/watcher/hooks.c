// Intercepts the program's calls to GL, whether it links to a function or looks the function up by name.
//
// Each lookup of a name may find a different function: a vendor's, or another tool's wrapper that will itself look up
// the next one. So a hook has several entry points, and each leads only to the function that it was handed out for.
#include "hooks.h"

#include <link.h>
#include <stdatomic.h>

enum { entries = 4 }; // entry points for each hook; the first is the exported symbol

#define INDEX(name, effect) at_##name,
enum { HOOKS(INDEX) hook_count };

typedef struct {
    const char *name;
    effect effect;
    function *entry[entries];
} hook_info;

static const hook_info hooks[hook_count];
static void *_Atomic real_functions[hook_count][entries]; // the function that each entry point leads to

static bool is_entry(size_t hook, void *address) {
    for (int i = 0; i < entries; i++)
        if (address == (void *)hooks[hook].entry[i]) return true;
    return false;
}

typedef struct {
    char *names[1024];
    size_t count;
} libraries;

static int list_library(struct dl_phdr_info *info, size_t bytes, void *data) {
    libraries *l = data;
    if (*info->dlpi_name && l->count < COUNT(l->names)) l->names[l->count++] = strdup(info->dlpi_name);
    return 0;
}

// Returns the function that the hook's exported symbol hides. A library that only a plug-in links to is not in the
// global scope, so if the usual lookup fails, every loaded library is searched.
static void *find_shadowed(size_t hook) {
    void *found = real_dlsym()(RTLD_NEXT, hooks[hook].name);
    libraries *l = found ? NULL : calloc(1, sizeof *l);
    if (l) dl_iterate_phdr(list_library, l);
    for (size_t i = 0; l && i < l->count; i++) {
        if (!found && l->names[i]) found = loaded_symbol(l->names[i], hooks[hook].name);
        if (is_entry(hook, found)) found = NULL;
        free(l->names[i]);
    }
    free(l);
    return found;
}

// Every entry point ends up here.
__attribute__((noinline)) static word forward(size_t hook, int entry, const word *arguments) {
    void *real = real_functions[hook][entry];
    if (!real) {
        real = find_shadowed(hook);
        real_functions[hook][entry] = real;
    }
    if (!real) {
        fprintf(stderr, "kernelscope watch: the program calls %s, which no loaded library has\n", hooks[hook].name);
        abort();
    }
    return observe(hooks[hook].name, hooks[hook].effect, (function *)real, arguments);
}

#define ARGUMENT(i) a##i
#define ENTRY(name, i) \
    static word name##_##i(WORDS(PARAMETER)) { return forward(at_##name, i, (word[]){WORDS(ARGUMENT)}); }
#define ENTRIES(name, effect) \
    ENTRY(name, 0) ENTRY(name, 1) ENTRY(name, 2) ENTRY(name, 3) \
    EXPORT function exported_##name __asm__(#name) __attribute__((alias(#name "_0")));
HOOKS(ENTRIES)

#define ROW(name, effect) {#name, effect, {name##_0, name##_1, name##_2, name##_3}},
static const hook_info hooks[hook_count] = {HOOKS(ROW)};

// Returns the index of the hook with that name, or hook_count.
static size_t find_hook(const char *name) {
    // A sanitizer calls dlsym before the C library's string functions work, but never for a name that starts like
    // gl, egl or cl. So other names must be rejected without strcmp.
    if (!name || (name[0] != 'g' && name[0] != 'e' && name[0] != 'c')) return hook_count;
    if (name[1] != 'l' && name[1] != 'g') return hook_count;

    size_t i = 0;
    while (i < hook_count && strcmp(hooks[i].name, name) != 0) i++;
    return i;
}

void *hook_for(const char *name, void *real) {
    size_t hook = find_hook(name);
    if (hook == hook_count || !real || is_entry(hook, real)) return real;
    for (int i = 1; i < entries; i++) {
        void *bound = NULL;
        if (atomic_compare_exchange_strong(&real_functions[hook][i], &bound, real) || bound == real)
            return hooks[hook].entry[i];
    }
    record(&(call){name}, "hook-exhausted", CL_SUCCESS, "");
    return real;
}

// Does dlsym's work for a hooked name.
__attribute__((noinline)) static void *look_up(void *library, size_t hook) {
    void *found = real_dlsym()(library, hooks[hook].name);
    if (!is_entry(hook, found)) return hook_for(hooks[hook].name, found);
    if (find_shadowed(hook)) return found;
    // The symbol exists only because this library exports it. Make a lookup that fails, so that dlerror is set.
    real_dlsym()(RTLD_NEXT, hooks[hook].name);
    return NULL;
}

// RTLD_NEXT and RTLD_DEFAULT depend on the caller, so the C library must see the program's return address. That takes
// a tail call.
#if __has_attribute(musttail)
#define TAIL __attribute__((musttail))
#else
#define TAIL // -O2 makes it a jump
#endif

EXPORT void *dlsym(void *library, const char *name) {
    size_t hook = library == RTLD_NEXT ? hook_count : find_hook(name);
    if (hook < hook_count) return look_up(library, hook);
    TAIL return real_dlsym()(library, name);
}

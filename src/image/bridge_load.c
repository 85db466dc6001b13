#include "image/bridge.h"

#include "base/module.h"
#include "base/threads.h"
#include "image/image.h"

#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

// Debian's OpenImageIO brings in log4cplus 2.0, which starts threads as it loads and aborts if it cannot. Nothing uses
// them, and a forked child would wait for them for ever when it exits.
#define LOGGER "liblog4cplus-2.0.so.3"
#define LOGGER_STOP "_ZN9log4cplus18shutdownThreadPoolEv"
enum { LOGGER_THREADS = 4, LIBRARIES_BYTES = 192 << 20 };

static bool has_room_to_load(void) {
    void *room = mmap(NULL, LIBRARIES_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) {
        return false;
    }
    bool has_threads = threads_are_possible(LOGGER_THREADS);
    munmap(room, LIBRARIES_BYTES);
    return has_threads;
}

static const ImageBridge *load_module(Diag *diag) {
    if (!has_room_to_load()) {
        diag_error(diag, NO_PLACE, "out of memory or of threads: cannot load OpenImageIO");
        return NULL;
    }
    bool is_hosts_logger = dlopen(LOGGER, RTLD_LAZY | RTLD_NOLOAD) != NULL;
    const ImageBridge *bridge = module_load("shoal_image.so", "shoal_image_bridge", diag);
    void *logger = is_hosts_logger ? NULL : dlopen(LOGGER, RTLD_LAZY | RTLD_NOLOAD);
    void (*stop_logger)(void) = logger ? (void (*)(void))dlsym(logger, LOGGER_STOP) : NULL;
    if (stop_logger) {
        stop_logger();
    }
    return bridge;
}

const ImageBridge *bridge_load(Diag *diag) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const ImageBridge *loaded;
    pthread_mutex_lock(&lock);
    const ImageBridge *bridge = loaded = loaded ? loaded : load_module(diag);
    pthread_mutex_unlock(&lock);
    return bridge;
}

bool image_prepare_library(Diag *diag) {
    return bridge_load(diag) != NULL;
}

// Pictures that are read side by side already have a thread each.
static int threads_to_spare(void) {
    return omp_in_parallel() ? 1 : omp_get_max_threads();
}

bool bridge_open(const char *name, Bytes bytes, Arena *arena, Diag *diag, Place place, BridgeFile *file) {
    *file = (BridgeFile){.bridge = bridge_load(diag), .name = name, .diag = diag, .place = place};
    if (!file->bridge) {
        return false;
    }
    if (bytes.size == 0) {
        return diag_error(diag, place, "cannot read the picture '%s': the file is empty", name);
    }
    BridgeError error;
    file->reader = file->bridge->open(name, bytes.data, bytes.size, threads_to_spare(), &error);
    if (!file->reader) {
        return diag_error(diag, place, "cannot read the picture '%s': %s", name, error.text);
    }
    arena_defer(arena, file->bridge->close, file->reader);
    return true;
}

bool bridge_read(const BridgeFile *file, const BridgeChannel *channels, int count) {
    BridgeError error;
    return file->bridge->read(file->reader, channels, count, &error) ||
           diag_error(file->diag, file->place, "cannot read the picture '%s': %s", file->name, error.text);
}

bool bridge_encode(const char *name, const BridgePart *parts, int count, const char *comment, Arena *arena, Diag *diag,
                   Bytes *file) {
    const ImageBridge *bridge = bridge_load(diag);
    if (!bridge) {
        return false;
    }
    BridgeError error;
    void *encoded = bridge->encode(name, parts, count, comment, threads_to_spare(), &file->size, &error);
    if (!encoded) {
        return diag_error(diag, NO_PLACE, "cannot write '%s': %s", name, error.text);
    }
    arena_defer(arena, free, encoded);
    file->data = encoded;
    return true;
}

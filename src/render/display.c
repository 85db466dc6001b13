#include "render/display.h"

#include <errno.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

// tev's packets are a little-endian length, which counts itself, a type, a flag to take the focus, and the image's
// name.
enum { CREATE_IMAGE = 4, UPDATE_IMAGE_V3 = 6, STRIP_ROWS = 64, CHANNELS = 3, MOST_PORT = 65535 };

#define CHANNEL_NAMES "R\0G\0B"
#define LAST_WAIT_NANOSECONDS 500000000L
#define NANOSECONDS_A_SECOND 1000000000L

// One picture's packets. The first makes the image, and a viewer gets it only once.
typedef struct Parcel {
    char *bytes;
    size_t size, create_size;
} Parcel;

struct Display {
    char host[NI_MAXHOST], port[NI_MAXSERV];
    Diag *diag;
    pthread_t thread;

    // The thread's own.
    int socket;
    Parcel last_sent;

    pthread_mutex_t lock; // over the rest
    pthread_cond_t changed;
    Parcel waiting;
    const char *problem;
    bool is_closing, is_finished, is_abandoned;
};

static void display_free(Display *display) {
    free(display->waiting.bytes);
    free(display->last_sent.bytes);
    pthread_mutex_destroy(&display->lock);
    pthread_cond_destroy(&display->changed);
    free(display);
}

static void hang_up(Display *display) {
    if (display->socket >= 0) {
        close(display->socket);
    }
    display->socket = -1;
    display->last_sent.create_size = 0;
}

// These two return what went wrong, or NULL.
static const char *connect_viewer(Display *display) {
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(display->host, display->port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure) {
        return gai_strerror(failure);
    }
    for (const struct addrinfo *address = found; address && display->socket < 0; address = address->ai_next) {
        display->socket = socket(address->ai_family, address->ai_socktype | SOCK_CLOEXEC, address->ai_protocol);
        if (display->socket >= 0 && connect(display->socket, address->ai_addr, address->ai_addrlen) != 0) {
            hang_up(display);
        }
    }
    freeaddrinfo(found);
    return display->socket < 0 ? "nothing is listening there" : NULL;
}

static const char *deliver(Display *display, Parcel parcel) {
    const char *problem = display->socket < 0 ? connect_viewer(display) : NULL;
    Parcel *last = &display->last_sent;
    bool is_created =
        last->create_size == parcel.create_size && memcmp(last->bytes, parcel.bytes, parcel.create_size) == 0;
    free(last->bytes);
    *last = parcel;
    for (size_t done = is_created ? parcel.create_size : 0; !problem && done < parcel.size;) {
        ssize_t sent = send(display->socket, parcel.bytes + done, parcel.size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            problem = "it closed the connection";
        }
        done += MAX(sent, 0);
    }
    if (problem) {
        hang_up(display);
    }
    return problem;
}

static void *send_parcels(void *data) {
    Display *display = data;
    pthread_mutex_lock(&display->lock);
    while (display->waiting.bytes || !display->is_closing) {
        if (!display->waiting.bytes) {
            pthread_cond_wait(&display->changed, &display->lock);
            continue;
        }
        Parcel parcel = display->waiting;
        display->waiting = (Parcel){0};
        pthread_mutex_unlock(&display->lock);
        const char *problem = deliver(display, parcel);
        pthread_mutex_lock(&display->lock);
        display->problem = problem;
    }
    hang_up(display);
    display->is_finished = true;
    bool is_abandoned = display->is_abandoned;
    pthread_cond_broadcast(&display->changed);
    pthread_mutex_unlock(&display->lock);
    if (is_abandoned) {
        display_free(display);
    }
    return NULL;
}

Display *display_open(const char *address, Diag *diag) {
    const char *colon = strrchr(address, ':');
    char *end = NULL;
    long port = colon ? strtol(colon + 1, &end, 10) : 0;
    if (port < 1 || port > MOST_PORT || *end || colon == address || colon - address >= NI_MAXHOST) {
        diag_error(diag, NO_PLACE, "a viewer's address is HOST:PORT, such as localhost:14158, not '%s'", address);
        return NULL;
    }
    Display *display = malloc(sizeof(Display));
    if (!display) {
        memory_exhausted();
    }
    *display =
        (Display){.diag = diag, .socket = -1, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    int brackets = address[0] == '[' && colon[-1] == ']'; // as in [::1]:14158
    snprintf(display->host, sizeof display->host, "%.*s", (int)(colon - address) - 2 * brackets, address + brackets);
    snprintf(display->port, sizeof display->port, "%ld", port);
    if (pthread_create(&display->thread, NULL, send_parcels, display) != 0) {
        free(display);
        memory_exhausted();
    }
    return display;
}

static void put_start(FILE *stream, int type, const char *name, size_t rest_bytes) {
    size_t name_bytes = strlen(name) + 1;
    uint32_t length = sizeof length + 2 + name_bytes + rest_bytes;
    fwrite(&length, sizeof length, 1, stream);
    fputc(type, stream);
    fputc(type == CREATE_IMAGE, stream);
    fwrite(name, name_bytes, 1, stream);
}

static void put_create(FILE *stream, const char *name, const Image *image) {
    int32_t sizes[] = {image->width, image->height, CHANNELS};
    put_start(stream, CREATE_IMAGE, name, sizeof sizes + sizeof CHANNEL_NAMES);
    fwrite(sizes, sizeof sizes, 1, stream);
    fwrite(CHANNEL_NAMES, sizeof CHANNEL_NAMES, 1, stream);
}

static void put_strip(FILE *stream, const char *name, const Image *image, int y) {
    const int32_t channels = CHANNELS;
    const int32_t region[] = {0, y, image->width, MIN(STRIP_ROWS, image->height - y)};
    const int64_t offsets_and_strides[] = {0, 1, 2, CHANNELS, CHANNELS, CHANNELS};
    size_t pixel_bytes = (size_t)region[2] * region[3] * CHANNELS * sizeof(float);
    put_start(stream, UPDATE_IMAGE_V3, name,
              sizeof channels + sizeof CHANNEL_NAMES + sizeof region + sizeof offsets_and_strides + pixel_bytes);
    fwrite(&channels, sizeof channels, 1, stream);
    fwrite(CHANNEL_NAMES, sizeof CHANNEL_NAMES, 1, stream);
    fwrite(region, sizeof region, 1, stream);
    fwrite(offsets_and_strides, sizeof offsets_and_strides, 1, stream);
    fwrite(image_pixel(image, 0, y), pixel_bytes, 1, stream);
}

// Empty if memory is short: the render matters more than its live view.
static Parcel pack(const char *name, const Image *image) {
    Parcel parcel = {0};
    FILE *stream = open_memstream(&parcel.bytes, &parcel.size);
    if (!stream) {
        return parcel;
    }
    put_create(stream, name, image);
    parcel.create_size = ftell(stream);
    for (int y = 0; y < image->height; y += STRIP_ROWS) {
        put_strip(stream, name, image, y);
    }
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed) {
        free(parcel.bytes);
        return (Parcel){0};
    }
    return parcel;
}

static void warn_of_problem(const Display *display) {
    if (display->problem) {
        diag_warning(display->diag, NO_PLACE, "cannot reach the viewer at %s:%s: %s", display->host, display->port,
                     display->problem);
    }
}

void display_show(Display *display, const char *name, const Image *image) {
    assert(image->channels == CHANNELS);
    Parcel parcel = pack(name, image);
    pthread_mutex_lock(&display->lock);
    free(display->waiting.bytes);
    display->waiting = parcel;
    warn_of_problem(display);
    pthread_cond_broadcast(&display->changed);
    pthread_mutex_unlock(&display->lock);
}

void display_close(Display *display) {
    if (!display) {
        return;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += LAST_WAIT_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS_A_SECOND;
    deadline.tv_nsec %= NANOSECONDS_A_SECOND;
    pthread_t thread = display->thread;
    pthread_mutex_lock(&display->lock);
    display->is_closing = true;
    pthread_cond_broadcast(&display->changed);
    while (!display->is_finished && pthread_cond_timedwait(&display->changed, &display->lock, &deadline) == 0) {
    }
    warn_of_problem(display);
    bool is_finished = display->is_finished;
    display->is_abandoned = !is_finished; // the thread then frees it, if it ever gets through
    pthread_mutex_unlock(&display->lock);
    if (is_finished) {
        pthread_join(thread, NULL);
        display_free(display);
    } else {
        pthread_detach(thread);
    }
}

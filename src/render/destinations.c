#include "render/destinations.h"

#include "base/file_replace.h"
#include "image/image.h"
#include "image/mark.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct Claim {
    const char *path, *option;
} Claim;

static const Claim *find_claim(const Destinations *destinations, const char *real) {
    const Claim *claim = map_get(&destinations->claims, real);
    return claim || !destinations->outer ? claim : find_claim(destinations->outer, real);
}

static bool check_unread(const Destinations *destinations, const char *path, const char *real, Diag *diag) {
    return !destinations->inputs || !real || !inputs_have(destinations->inputs, real) ||
           diag_error(diag, PLACE_FILE(path),
                      "this is the input, or a file that it reads, which would be lost; choose another name");
}

void destinations_tidy(Destinations *destinations, const char *path) {
    const Destinations *outer = destinations->outer;
    const char *real = path_resolve(path, destinations->arena);
    const char *folder = real ? path_folder(real, destinations->arena) : NULL;
    if (folder && !map_get(&destinations->tidied, folder) && !(outer && map_get(&outer->tidied, folder))) {
        map_put(&destinations->tidied, destinations->arena, folder, destinations);
        file_tidy_folder(folder);
    }
}

bool destinations_keep(Destinations *destinations, const char *path, const char *purpose) {
    Arena *arena = destinations->arena;
    const char *real = path_resolve(path, arena);
    const Claim *earlier = real ? find_claim(destinations, real) : NULL;
    if (earlier) {
        return diag_error(destinations->diag, NO_PLACE, "'%s', for %s, is the same file as '%s', for %s", path, purpose,
                          earlier->path, earlier->option);
    }
    if (real) {
        map_put(&destinations->claims, arena, real, arena_copy(arena, &(Claim){path, purpose}, sizeof(Claim)));
    }
    return true;
}

bool destinations_claim(Destinations *destinations, const char *path, const char *option) {
    if (file_is_stream(path)) {
        return file_check_writable(path, destinations->diag);
    }
    destinations_tidy(destinations, path);
    return check_unread(destinations, path, path_resolve(path, destinations->arena), destinations->diag) &&
           destinations_keep(destinations, path, option) && file_check_writable(path, destinations->diag);
}

bool destinations_spare(Destinations *destinations, const Inputs *inputs) {
    destinations->inputs = inputs;
    for (size_t i = 0; i < destinations->claims.entries.count; i++) {
        const MapEntry *entry = &destinations->claims.entries.items[i];
        if (!check_unread(destinations, ((const Claim *)entry->value)->path, entry->name, destinations->diag)) {
            return false;
        }
    }
    return true;
}

static bool is_in_working_folder(const char *path, Arena *arena) {
    const char *working = path_resolve(".", arena);
    const char *real = path_resolve(path, arena);
    const char *below = working && real ? path_below(working, real) : NULL;
    return below && !strstr(below, "/.");
}

static const char *with_extension(const char *name, const char *extension, Arena *arena) {
    return arena_format(arena, "%.*s%s", (int)(path_extension(name) - name), name, extension);
}

const char *destinations_wished_by(const View *view, const char *input_path, Arena *arena, Diag *diag) {
    const char *path = params_string(&view->film_params, "filename");
    if (!path || !path_last_name(path)[0]) {
        return with_extension(path_last_name(input_path), ".png", arena);
    }
    Place place = params_place(&view->film_params, "filename");
    const char *folder = path_folder(path, arena);
    if (strchr(path, '\\') || !is_in_working_folder(folder, arena) || !path_is_folder(folder)) {
        path = path_last_name(path);
        diag_warning(diag, place, "a scene may write only inside the working folder, so this is taken as '%s'", path);
    }
    if (!image_can_encode(path)) {
        path = with_extension(path, ".exr", arena);
        diag_warning(diag, place, "Shoal does not write this format, so the picture goes to '%s'", path);
    }
    return path;
}

static const char *numbered(const char *path, const char *word, int number, Arena *arena) {
    return path_before_extension(path, number > 1 ? arena_format(arena, "%s-%d", word, number) : word, arena);
}

const char *destinations_variant(const char *wished, int attempt, Arena *arena) {
    return attempt == 0 ? wished : numbered(wished, ".render", attempt, arena);
}

// Not even a link that leads nowhere.
static bool nothing_is_at(const char *path) {
    struct stat status;
    return lstat(path, &status) != 0;
}

// A file where the input looked for one would be read by the next run, in place of the real texture.
static bool is_spoken_for(const Destinations *destinations, const char *path, Arena *arena) {
    const Inputs *inputs = destinations->inputs;
    const char *real = path_resolve(path, arena);
    return real && (find_claim(destinations, real) ||
                    (inputs && (inputs_have(inputs, real) || map_get(&inputs->absent, real))));
}

// A link may have come with a stranger's scene, so it must stay inside the working folder too.
bool destinations_may_take(const Destinations *destinations, const char *path, Arena *arena) {
    struct stat status;
    Mark mark;
    if (is_spoken_for(destinations, path, arena)) {
        return false;
    }
    return lstat(path, &status) != 0 ||
           ((!S_ISLNK(status.st_mode) || is_in_working_folder(path, arena)) && mark_read(path, &mark));
}

const char *destinations_choose(Destinations *destinations, const char *wished) {
    Arena *arena = destinations->arena;
    const char *path = wished;
    for (int attempt = 1; !destinations_may_take(destinations, path, arena); attempt++) {
        path = destinations_variant(wished, attempt, arena);
    }
    if (path != wished) {
        diag_note(destinations->diag, NO_PLACE, "'%s' is not Shoal's to replace, so the picture goes to '%s'", wished,
                  path);
    }
    return destinations_claim(destinations, path, "the picture") ? path : NULL;
}

static bool holds_unfinished(const char *path, Mark *mark) {
    return mark_read(path, mark) && !mark->is_finished;
}

static const char *unfinished_beside(const Destinations *destinations, const char *path, Arena *arena) {
    for (int number = 1;; number++) {
        const char *beside = numbered(path, ".unfinished", number, arena);
        Mark mark;
        if (!is_spoken_for(destinations, beside, arena) && (nothing_is_at(beside) || holds_unfinished(beside, &mark))) {
            return beside;
        }
    }
}

// Whatever has no mark may be a finished picture from another program, or from an older Shoal.
const char *destinations_unfinished(const Destinations *destinations, const char *path, bool always_apart,
                                    Arena *arena) {
    struct stat status;
    Mark mark;
    bool holds_nothing = stat(path, &status) != 0 || status.st_size == 0;
    if (file_is_stream(path) || (!always_apart && (holds_nothing || holds_unfinished(path, &mark)))) {
        return path;
    }
    return unfinished_beside(destinations, path, arena);
}

void destinations_retire_unfinished(const Destinations *destinations, const char *path, uint32_t samples) {
    Arena *scratch = arena_create(destinations->arena);
    const char *beside = unfinished_beside(destinations, path, scratch);
    Mark mark;
    if (holds_unfinished(beside, &mark) && mark.samples <= samples) {
        unlink(beside);
    }
    arena_destroy(scratch);
}

const char *destinations_rescue_name(const Destinations *destinations, const char *path, const char *folder,
                                     Arena *arena) {
    for (int number = 1;; number++) {
        const char *name = path_join(folder, numbered(path_last_name(path), ".rescued", number, arena), arena);
        if (nothing_is_at(name) && !is_spoken_for(destinations, name, arena)) {
            return name;
        }
    }
}

bool destinations_write(const Destinations *destinations, const char *path, const Bytes *pieces, size_t count,
                        Diag *diag) {
    Arena *scratch = arena_create(destinations->arena);
    bool is_unread = check_unread(destinations, path, file_is_stream(path) ? NULL : path_resolve(path, scratch), diag);
    arena_destroy(scratch);
    return is_unread && file_replace(path, pieces, count, diag);
}

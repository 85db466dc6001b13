// Decides which files of an animation are finished, which are to be written, and which stand in the way.
#include "cli/session.h"

#include "cli/frame_names.h"

#include <dirent.h>
#include <sys/stat.h>

// The pictures' patterns, and then any checkpoint's. NULL past the last.
static const char *pattern_at(const Session *session, size_t index) {
    return index < session->path_count    ? session->paths[index]
           : index == session->path_count ? session->options.checkpoint
                                          : NULL;
}

// The frame whose file is at `real`, or -1.
static int frame_at(const char *pattern, const char *real, Arena *arena) {
    int frame = frame_number(pattern, real, arena);
    const char *own = frame >= 0 ? path_resolve(frame_path(pattern, frame, arena), arena) : NULL;
    return own && strcmp(own, real) == 0 ? frame : -1;
}

static bool is_wanted(const Session *session, int frame) {
    return frame >= session->frames->first && frame <= session->frames->last;
}

bool frames_write(const Session *session, const char *real) {
    for (size_t i = 0; pattern_at(session, i); i++) {
        if (is_wanted(session, frame_at(pattern_at(session, i), real, session->arena))) {
            return true;
        }
    }
    return false;
}

static bool names_any_of(const char *pattern, const Map *files, Arena *arena) {
    for (size_t i = 0; i < files->entries.count; i++) {
        if (frame_at(pattern, files->entries.items[i].name, arena) >= 0) {
            return true;
        }
    }
    return false;
}

// The same whichever frames a run is given.
const char *frames_choose_pattern(const Session *session, const char *wished) {
    const Inputs *inputs = session->job.load->finder.inputs;
    Arena *arena = session->arena;
    const char *pattern = wished;
    for (int attempt = 1; names_any_of(pattern, &inputs->files, arena) || names_any_of(pattern, &inputs->absent, arena);
         attempt++) {
        pattern = destinations_variant(wished, attempt, arena);
    }
    return pattern;
}

typedef enum Standing { STANDING_TO_WRITE, STANDING_FINISHED, STANDING_REFUSED } Standing;

// An empty file, such as a farm's placeholder, holds nothing to keep or to mix with.
static Standing judge(const Session *session, const Destinations *destinations, float time, const char *path) {
    struct stat status;
    Mark mark = {0};
    bool is_marked = mark_read(path, &mark);
    if (is_marked && mark.is_finished && mark.render == shot_digest(session, time, path)) {
        return STANDING_FINISHED;
    }
    bool is_empty = lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
    if (!is_empty && !session->is_named && !destinations_may_take(&session->destinations, path, destinations->arena)) {
        diag_error(session->diag, PLACE_FILE(path),
                   "this is not Shoal's to replace; name the frames with -o, and add --overwrite if it may go");
        return STANDING_REFUSED;
    }
    if (stat(path, &status) != 0 || status.st_size == 0 || session->frames->overwrite) {
        return STANDING_TO_WRITE;
    }
    diag_error(session->diag, PLACE_FILE(path), "%s; choose other names, or add --overwrite to replace it",
               is_marked ? "this frame is of another render: the scene, its size or an option differs"
                         : "this is not a whole frame as this Shoal writes them");
    return STANDING_REFUSED;
}

bool frame_plan(const Session *session, int frame, Destinations *destinations, Shot *shot) {
    Arena *arena = destinations->arena;
    const char *checkpoint = session->options.checkpoint;
    *shot = (Shot){.time = (float)(frame / session->frames->rate),
                   .label = arena_format(arena, "frame %d ", frame),
                   .paths = ARENA_ARRAY(arena, const char *, session->path_count),
                   .checkpoint = checkpoint ? frame_path(checkpoint, frame, arena) : NULL,
                   .destinations = destinations};
    for (size_t i = 0; i < session->path_count; i++) {
        const char *path = frame_path(session->paths[i], frame, arena);
        const char *real = path_resolve(path, arena);
        bool is_input = real && inputs_have(destinations->inputs, real); // the claim refuses that in better words
        Standing standing = is_input ? STANDING_TO_WRITE : judge(session, destinations, shot->time, path);
        if (standing == STANDING_REFUSED) {
            return false;
        }
        if (standing == STANDING_FINISHED) {
            if (!destinations_keep(destinations, path, "a finished frame")) {
                return false;
            }
            continue;
        }
        if (!destinations_claim(destinations, path, "-o")) {
            return false;
        }
        shot->paths[shot->path_count++] = path;
    }
    return !checkpoint || destinations_claim(destinations, shot->checkpoint, "--checkpoint");
}

typedef struct Survey {
    const Session *session;
    Destinations destinations;
    Map planned; // by the frame's number
} Survey;

static bool plan_once(Survey *survey, int frame) {
    Arena *arena = survey->destinations.arena;
    const char *key = arena_format(arena, "%d", frame);
    if (!is_wanted(survey->session, frame) || map_get(&survey->planned, key)) {
        return true;
    }
    map_put(&survey->planned, arena, key, survey);
    Shot shot;
    return frame_plan(survey->session, frame, &survey->destinations, &shot);
}

static bool plan_frames_named(Survey *survey, const char *name) {
    bool is_clear = true;
    for (size_t i = 0; is_clear && pattern_at(survey->session, i); i++) {
        is_clear = plan_once(survey, frame_number(pattern_at(survey->session, i), name, survey->destinations.arena));
    }
    return is_clear;
}

static void close_folder(void *entries) {
    closedir(entries);
}

static bool survey_pattern(Survey *survey, const char *pattern) {
    const Frames *frames = survey->session->frames;
    Arena *arena = survey->destinations.arena;
    bool is_clear = plan_frames_named(survey, frame_path(pattern, frames->first, arena)) &&
                    plan_frames_named(survey, frame_path(pattern, frames->last, arena));
    DIR *entries = opendir(path_folder(pattern, arena));
    if (entries) {
        arena_defer(arena, close_folder, entries);
    }
    for (const struct dirent *entry; is_clear && entries && (entry = readdir(entries));) {
        is_clear = plan_once(survey, frame_number(pattern, entry->d_name, arena));
    }
    return is_clear;
}

// There may be millions of frames, so only those that could be in trouble are planned: the first and the last, those
// whose files exist, and those with the name of another output.
bool frames_check(Session *session) {
    Arena *scratch = arena_create(session->arena);
    Destinations *others = &session->destinations;
    Survey survey = {session, {scratch, session->diag, others->inputs, others}};
    bool is_clear = true;
    for (size_t i = 0; is_clear && pattern_at(session, i); i++) {
        destinations_tidy(others, pattern_at(session, i));
        is_clear = survey_pattern(&survey, pattern_at(session, i));
    }
    for (size_t i = 0; is_clear && i < others->claims.entries.count; i++) {
        is_clear = plan_frames_named(&survey, others->claims.entries.items[i].name);
    }
    arena_destroy(scratch);
    return is_clear;
}

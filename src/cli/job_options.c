#include "cli/job_options.h"

#include "base/limits.h"
#include "base/text.h"
#include "cli/progress.h"
#include "cli/signals.h"

#include <signal.h>

enum { MOST_THREADS = 1024 };

const Option input_options[] = {
    {"--define", OPTION_TEXT, "NAME=VALUE", "Set one of the scene's variables, over its Define; repeatable.",
     .alias = "-D"},
    {"--stand-ins", OPTION_FLAG, NULL, "Draw something else for what Shoal cannot draw, which is otherwise an error."},
    {"--dialect", OPTION_TEXT, "v3|v4", "Read a scene as this version of pbrt's, instead of guessing.",
     .choices = "v3 v4"},
    {"--strict", OPTION_FLAG, NULL, "Treat warnings as errors."},
    {"--plugins", OPTION_TEXT, "FOLDER", "Load the material plugins in this folder; repeatable.", .is_local = true},
    {"--game", OPTION_TEXT, "FOLDER_OR_ARCHIVE", "Where Quake files are; repeatable, and later ones win.",
     .is_local = true},
    {"--camera", OPTION_TEXT, "CAMERA",
     "A camera's number or name; in a Quake map also \"X Y Z PITCH YAW [ROLL]\", and in a model \"studio\". Several, "
     "with --frames, make a flight through a map."},
    {"--look-at", OPTION_NUMBER, "X,Y,Z,X,Y,Z", "Put the camera at the first point, looking at the second.",
     .min = -1e15, .max = 1e15},
    {"--fov", OPTION_NUMBER, "DEGREES", "The camera's angle across the image's shorter side.", .min = 1e-6,
     .max = 179.99},
    {"--focus", OPTION_NUMBER, "DISTANCE", "How far away things are sharp.", .min = 1e-6, .max = 1e30},
    {"--aperture", OPTION_NUMBER, "RADIUS", "Of the lens, for depth of field.", .max = 1e12},
    {"--pose", OPTION_TEXT, "POSE",
     "An animation's name. In Quake also a frame, or frames A:B; in glTF, NAME@SECONDS or \"rest\"."},
    {"--skin", OPTION_INTEGER, "N", "A Quake model's skin, or a variant of a glTF model's materials.",
     .max = INT32_MAX},
    {"--nearest", OPTION_FLAG, NULL, "Keep Quake's plain look: square texels, matte walls, no haze and no bloom."},
    {"--haze", OPTION_NUMBER, "AMOUNT", "How hazy a Quake map's air is; by default 1, or 0 with --nearest.",
     .max = 100},
    {"--materials", OPTION_TEXT, "FILE|guessed|relief",
     "Rules for a Quake map's materials, over those that are guessed; or one relief for all."},
    {"--bloom", OPTION_NUMBER, "FRACTION", "How much of the light the lens spreads into a glow.", .max = 1},
    {"--transparent", OPTION_FLAG, NULL, "Leave the background clear. A lone model then stands on a shadow catcher."},
    {"--turntable", OPTION_NUMBER, "SECONDS", "Turn a lone model once in this time; see --frames.", .min = 1e-3,
     .max = 1e6},
    {0},
};

const Option trace_options[] = {
    {"--spp", OPTION_INTEGER, "N", "Stop after N samples a pixel.", .min = 1, .max = INT32_MAX},
    {"--time", OPTION_NUMBER, "SECONDS", "Stop after tracing for this long. Alone, it overrides the scene's count.",
     .min = 1e-6, .max = 1e9},
    {"--noise", OPTION_NUMBER, "LEVEL",
     "Sample where it is noisy, until the relative error is about this, such as 0.03.", .min = 1e-6, .max = 1},
    {"--resolution", OPTION_INTEGER, "WxH", "The picture's size in pixels.", .min = 1, .max = LIMIT_IMAGE_SIDE},
    {"--crop", OPTION_NUMBER, "X0,Y0,X1,Y1", "Render this part: fractions of the image from its top left, or pixels.",
     .max = LIMIT_IMAGE_SIDE},
    {"--max-depth", OPTION_INTEGER, "N",
     "The most scattering events along a path; by default, the scene's or no limit.", .max = LIMIT_PATH_DEPTH},
    {"--integrator", OPTION_TEXT, "NAME", "\"photon\", with caustic photons; \"path\", without; or one of pbrt's.",
     .choices = "photon path volpath sppm bdpt mlt simplepath randomwalk directlighting whitted ambientocclusion"},
    {"--share", OPTION_TEXT, "none|media|all",
     "Where a path-space filter averages indirect light: less noise, some blur.", .choices = FILTER_CHOICES},
    {"--seed", OPTION_INTEGER, "N", "The same seed and --spp give the same pixels.", .max = UINT32_MAX},
    {"--denoise", OPTION_FLAG, NULL, "Denoise, with Open Image Denoise if it is installed."},
    {"--no-denoise", OPTION_FLAG, NULL, "Do not, even if the scene asks for it."},
    {0},
};

const Option general_options[] = {
    {"--allow", OPTION_TEXT, "FOLDER", "Let the input read in this folder too, or this one file; repeatable.",
     .is_local = true},
    {"--threads", OPTION_INTEGER, "N", "How many threads to use; by default, one a processor.", .min = 1,
     .max = MOST_THREADS, .is_local = true},
    {"--quiet", OPTION_FLAG, NULL, "Print only warnings and errors.", .alias = "-q", .is_local = true},
    {0},
};

static InputOptions input_options_from(const Arguments *arguments, Arena *arena) {
    InputOptions input = {.camera = arguments_text(arguments, "--camera"),
                          .pose = arguments_text(arguments, "--pose"),
                          .skin = (int)arguments_number(arguments, "--skin", 0),
                          .has_skin = arguments_has(arguments, "--skin"),
                          .is_transparent = arguments_has(arguments, "--transparent"),
                          .nearest = arguments_has(arguments, "--nearest"),
                          .turntable_period = (float)arguments_number(arguments, "--turntable", 0)};
    input.games = arguments_all(arguments, "--game", arena, &input.game_count);
    input.materials = arguments_text(arguments, "--materials");
    input.has_haze = arguments_has(arguments, "--haze");
    input.haze = (float)arguments_number(arguments, "--haze", 0);
    const Argument *frames = arguments_find(arguments, "--frames");
    input.flight = arguments_all(arguments, "--camera", arena, &input.flight_count);
    input.flight_count = frames && input.flight_count > 1 ? input.flight_count : 0;
    for (int i = 0; i < 2 && input.flight_count > 0; i++) {
        input.flight_times[i] = (float)(frames->numbers[i] / arguments_number(arguments, "--fps", FRAMES_A_SECOND));
    }
    const char *dialect = arguments_text(arguments, "--dialect");
    if (dialect) {
        input.dialect = strcmp(dialect, "v3") == 0 ? DIALECT_V3 : DIALECT_V4;
    }
    return input;
}

static Params transport_from(const Arguments *arguments, Arena *arena) {
    Params params = {0};
    for (const ParamSpec *const *table = transport_params; *table; table++) {
        for (const ParamSpec *row = *table; row->name; row++) {
            if (!row->flag || !arguments_has(arguments, row->flag)) {
                continue;
            }
            if (row->kind == PARAM_STRING) {
                params_set_string(&params, arena, row->name, arguments_text(arguments, row->flag));
            } else {
                params_set_float(&params, arena, row->name, (float)arguments_number(arguments, row->flag, 0));
            }
        }
    }
    return params;
}

static Aim aim_from(const Arguments *arguments) {
    const Argument *look_at = arguments_find(arguments, "--look-at");
    Aim aim = {look_at != NULL, arguments_has(arguments, "--aperture"),
               .fov_degrees = (float)arguments_number(arguments, "--fov", 0),
               (float)arguments_number(arguments, "--focus", 0), (float)arguments_number(arguments, "--aperture", 0)};
    if (look_at) {
        memcpy(aim.eye, look_at->numbers, sizeof aim.eye);
        memcpy(aim.target, look_at->numbers + 3, sizeof aim.target);
    }
    return aim;
}

JobOptions job_options_from(const Arguments *arguments, Arena *arena) {
    JobOptions options = {.path = arguments->operands.count > 0 ? arguments->operands.items[0] : NULL,
                          .input = input_options_from(arguments, arena),
                          .integrator = arguments_text(arguments, "--integrator"),
                          .transport = transport_from(arguments, arena),
                          .allows_stand_ins = arguments_has(arguments, "--stand-ins"),
                          .has_seed = arguments_has(arguments, "--seed"),
                          .seed = (uint32_t)arguments_number(arguments, "--seed", 0)};
    options.aim = aim_from(arguments);
    options.has_bloom = arguments_has(arguments, "--bloom");
    options.bloom = (float)arguments_number(arguments, "--bloom", 0);
    options.defines = arguments_all(arguments, "--define", arena, &options.define_count);
    options.plugin_folders = arguments_all(arguments, "--plugins", arena, &options.plugin_folder_count);
    options.allowed = arguments_all(arguments, "--allow", arena, &options.allowed_count);
    const Argument *resolution = arguments_find(arguments, "--resolution");
    if (resolution) {
        options.width = (int)resolution->numbers[0];
        options.height = (int)resolution->numbers[1];
    }
    const Argument *crop = arguments_find(arguments, "--crop");
    options.has_crop = crop != NULL;
    for (size_t i = 0; crop && i < COUNT_OF(options.crop); i++) {
        options.crop[i] = (float)crop->numbers[i];
    }
    return options;
}

// A comparison may load it several times, so it is kept.
bool job_options_read_piped(JobOptions *options, Arena *arena, Diag *diag) {
    static const char *piped;
    if (strcmp(options->path, "-") != 0) {
        return true;
    }
    options->path = "stdin";
    if (!piped) {
        Text text = text_start(arena);
        char block[1 << 16];
        for (size_t size; text.length <= LIMIT_FILE_BYTES && (size = fread(block, 1, sizeof block, stdin)) > 0;) {
            text_add_bytes(&text, block, size);
        }
        Bytes decoded;
        if (ferror(stdin) || text.length > LIMIT_FILE_BYTES || !text_decode(text_bytes(&text), arena, &decoded) ||
            memchr(decoded.data, 0, decoded.size)) {
            return diag_error(diag, PLACE_FILE("stdin"),
                              "standard input must be a scene, as plain text of at most 4 GiB; name any other file");
        }
        piped = (const char *)decoded.data;
    }
    options->text = piped;
    return true;
}

static DenoiseWish denoise_wish_from(const Arguments *arguments) {
    const Argument *on = arguments_find(arguments, "--denoise");
    const Argument *off = arguments_find(arguments, "--no-denoise");
    if (on && (!off || on > off)) {
        return DENOISE_ALWAYS;
    }
    return off ? DENOISE_NEVER : DENOISE_IF_SCENE_ASKS;
}

TraceOptions trace_options_from(const Arguments *arguments) {
    return (TraceOptions){.samples = (int)arguments_number(arguments, "--spp", 0),
                          .seconds = arguments_number(arguments, "--time", 0),
                          .noise = (float)arguments_number(arguments, "--noise", 0),
                          .denoise = denoise_wish_from(arguments)};
}

bool trace_with_progress(Job *job, const TraceOptions *options, Arena *arena, Trace *trace) {
    Diag *diag = job->load->diag;
    const Scene *scene = image_prepare_library(diag) ? job_freeze(job, 0, arena) : NULL;
    if (!scene || !progress_trace(scene, options, "", arena, diag, trace) || trace->passes == 0) {
        return false;
    }
    trace_develop(trace, arena, diag);
    return true;
}

ExitStatus exit_status(bool succeeded, bool was_stopped) {
    int number = signals_stopped_by() ? signals_stopped_by() : SIGTERM; // the signal may have gone to another rank
    return was_stopped ? EXIT_SIGNALLED + number : succeeded ? EXIT_DONE : EXIT_FAILED;
}

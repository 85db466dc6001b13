// shoal info
#include "cli/job_options.h"
#include "cli/report.h"
#include "cli/style_options.h"

static const Option info_options[] = {
    {"--json", OPTION_FLAG, NULL, "Print JSON."},
    {0},
};

static cJSON *describe_point(Vec3 point) {
    cJSON *array = cJSON_CreateArray();
    for (int axis = 0; axis < 3; axis++) {
        cJSON_AddItemToArray(array, report_number(point[axis]));
    }
    return array;
}

static void describe_scene(cJSON *report, const Scene *scene, const InputInfo *info) {
    Bounds bounds = info->bounds;
    if (!info->has_own_figures) {
        bounds = (Bounds){scene->aggregate.bounds.low + scene->settings.origin,
                          scene->aggregate.bounds.high + scene->settings.origin};
    }
    bounds = bounds_is_empty(bounds) ? (Bounds){0} : bounds;
    cJSON_AddNumberToObject(report, "triangles",
                            (double)(info->has_own_figures ? info->triangles : scene->triangle_count));
    cJSON *corners = cJSON_AddArrayToObject(report, "bounds");
    cJSON_AddItemToArray(corners, describe_point(bounds.low));
    cJSON_AddItemToArray(corners, describe_point(bounds.high));
    if (info->has_own_figures) {
        return;
    }
    const Settings *settings = &scene->settings;
    cJSON_AddNumberToObject(report, "shapes", (double)scene->shape_count);
    cJSON_AddNumberToObject(report, "lights", (double)scene->light_count);
    cJSON_AddStringToObject(report, "camera", settings->view.camera_type->name);
    cJSON_AddItemToObject(report, "resolution",
                          cJSON_CreateIntArray((int[]){settings->view.width, settings->view.height}, 2));
    cJSON_AddStringToObject(report, "integrator", settings->photons ? "photon" : "path");
    cJSON_AddNumberToObject(report, "samples_per_pixel", settings->samples);
    cJSON_AddItemToObject(report, "max_depth",
                          settings->max_depth == UNLIMITED_DEPTH ? cJSON_CreateNull()
                                                                 : cJSON_CreateNumber(settings->max_depth));
}

static void describe_input(cJSON *report, const InputInfo *info) {
    for (size_t i = 0; i < info->facts.count; i++) {
        cJSON_DeleteItemFromObject(report, info->facts.items[i].name);
        cJSON_AddNumberToObject(report, info->facts.items[i].name, info->facts.items[i].value);
    }
    for (size_t i = 0; i < info->lists.count; i++) {
        const InputList *list = &info->lists.items[i];
        cJSON *array = cJSON_AddArrayToObject(report, list->name);
        for (size_t item = 0; item < list->items.count; item++) {
            cJSON_AddItemToArray(array, cJSON_CreateString(list->items.items[item]));
        }
    }
}

static void describe_files(cJSON *report, const Inputs *inputs) {
    cJSON *files = cJSON_AddArrayToObject(report, "files");
    for (size_t i = 0; i < inputs->files.entries.count; i++) {
        cJSON_AddItemToArray(files, cJSON_CreateString(inputs->files.entries.items[i].name));
    }
}

static void add_names(cJSON *report, const char *title, const Map *names) {
    cJSON *array = names->entries.count > 0 ? cJSON_AddArrayToObject(report, title) : NULL;
    for (size_t i = 0; i < names->entries.count; i++) {
        cJSON_AddItemToArray(array, cJSON_CreateString(names->entries.items[i].name));
    }
}

static void describe_layers(cJSON *report, const ExrFile *file, Arena *arena) {
    const ExrPart *part = file->parts.items[0];
    const double *samples = exr_numbers(part, "shoal:samples", 1);
    if (samples) {
        cJSON_AddNumberToObject(report, "samples_per_pixel", *samples);
    }
    Map layers = {0}, groups = {0};
    for (size_t i = 0; i < part->channels.count; i++) {
        const char *name = part->channels.items[i].name;
        if (strchr(name, '.')) {
            map_put(&layers, arena, arena_string(arena, name, strrchr(name, '.') - name), &layers);
        }
    }
    for (const char *const *name = guided_light_groups(file, arena); *name; name++) {
        map_put(&groups, arena, *name, &groups);
    }
    add_names(report, "layers", &layers);
    add_names(report, "light_groups", &groups);
}

static bool describe_picture(cJSON *report, const Arguments *arguments, Arena *arena, Diag *diag) {
    Load *load = style_load_from(arguments, arena, diag);
    const char *path = finder_find_input(&load->finder, arguments->operands.items[0]);
    GuidedPicture guided;
    ExrFile file;
    if (!path || !guided_open(path, arena, diag, &guided, &file) ||
        !guided_restore(&guided, &file, GUIDES_SURFACES, path, arena, diag)) {
        return false;
    }
    cJSON_AddStringToObject(report, "format", has_guides(&guided) ? "trace" : "picture");
    cJSON_AddItemToObject(report, "resolution",
                          cJSON_CreateIntArray((int[]){guided.color.width, guided.color.height}, 2));
    cJSON_AddBoolToObject(report, "transparent", guided.matte.alpha.pixels != NULL);
    if (file.parts.count > 0) {
        describe_layers(report, &file, arena);
    }
    if (guided.style) {
        cJSON_AddStringToObject(report, "style", guided.style);
    }
    Map materials = {0}, shapes = {0};
    for (size_t i = 1; i < guided.guides.material_count; i++) {
        const GuideMaterial *material = &guided.guides.materials[i];
        map_put(&materials, arena, material->name, &materials);
        if (*material->shape) {
            map_put(&shapes, arena, material->shape, &shapes);
        }
        if (*material->instance) {
            map_put(&shapes, arena, material->instance, &shapes);
        }
    }
    add_names(report, "materials", &materials);
    add_names(report, "shapes", &shapes);
    if (has_guides(&guided)) {
        Measures measures = measures_take(&guided, (Measures){0}, arena);
        cJSON_AddNumberToObject(report, "shot_light", measures.light);
        cJSON_AddNumberToObject(report, "shot_depth", measures.depth);
        cJSON_AddNumberToObject(report, "shot_wall_albedo", measures.albedo[0]);
        cJSON_AddNumberToObject(report, "shot_model_albedo", measures.albedo[1]);
        cJSON_AddNumberToObject(report, "shot_air", measures.air);
    }
    return true;
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    cJSON *report = report_create(arena);
    if (image_is_one(arguments->operands.items[0])) {
        if (!describe_picture(report, arguments, arena, diag)) {
            return EXIT_FAILED;
        }
        report_print(report, arguments_has(arguments, "--json"));
        return EXIT_DONE;
    }
    JobOptions options = job_options_from(arguments, arena);
    Job job = {0};
    if (!job_options_read_piped(&options, arena, diag) || !job_load(&options, arena, diag, &job)) {
        return job.is_misused ? EXIT_USAGE : EXIT_FAILED;
    }
    const Scene *scene = job.info.is_listing ? NULL : job_freeze(&job, 0, arena);
    if (!scene && !job.info.is_listing) {
        return EXIT_FAILED;
    }

    cJSON_AddStringToObject(report, "format", job.info.format);
    if (scene) {
        describe_scene(report, scene, &job.info);
    }
    describe_input(report, &job.info);
    describe_files(report, job.load->finder.inputs);
    report_print(report, arguments_has(arguments, "--json"));
    return EXIT_DONE;
}

const Command command_info = {"info", "INPUT",
                              "Load and check any input or saved trace without rendering, and describe it.",
                              (const Option *const[]){info_options, input_options, general_options, NULL}, run};

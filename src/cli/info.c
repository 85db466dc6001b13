// shoal info
#include "cli/job_options.h"

#include <cJSON.h>

static const Option info_options[] = {
    {"--json", OPTION_FLAG, NULL, "Print JSON."},
    {0},
};

// With the fewest digits that give the float back: 0.1, not 0.10000000149.
static cJSON *short_number(float value) {
    char text[32];
    double number = value;
    for (int digits = 6; digits <= 9; digits++) {
        int length = snprintf(text, sizeof text, "%.*g", digits, value);
        if (number_parse(text, length, &number) && (float)number == value) {
            break;
        }
    }
    return cJSON_CreateNumber(number);
}

static cJSON *describe_point(Vec3 point) {
    cJSON *array = cJSON_CreateArray();
    for (int axis = 0; axis < 3; axis++) {
        cJSON_AddItemToArray(array, short_number(point[axis]));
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

// Names come from strangers' files, so none of their control characters reaches the terminal.
static void print_name(const char *name) {
    for (const char *c = name; *c; c++) {
        putchar((unsigned char)*c < ' ' ? '?' : *c);
    }
    putchar('\n');
}

static void print_json(const cJSON *value, bool indented) {
    char *text = indented ? cJSON_Print(value) : cJSON_PrintUnformatted(value);
    if (!text) {
        memory_exhausted();
    }
    puts(text);
    cJSON_free(text);
}

static void print_plain(const cJSON *report) {
    for (const cJSON *entry = report->child; entry; entry = entry->next) {
        printf("%-18s ", entry->string);
        if (cJSON_IsString(entry)) {
            print_name(entry->valuestring);
        } else if (cJSON_IsArray(entry) && cJSON_IsString(entry->child)) {
            printf("%d\n", cJSON_GetArraySize(entry));
            for (const cJSON *item = entry->child; item; item = item->next) {
                fputs("    ", stdout);
                print_name(item->valuestring);
            }
        } else {
            print_json(entry, false);
        }
    }
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    JobOptions options = job_options_from(arguments, arena);
    Job job;
    if (!job_load(&options, arena, diag, &job)) {
        return job.is_misused ? EXIT_USAGE : EXIT_FAILED;
    }
    const Scene *scene = job.info.is_listing ? NULL : job_freeze(&job, 0, arena);
    if (!scene && !job.info.is_listing) {
        return EXIT_FAILED;
    }
    cJSON *report = cJSON_CreateObject();
    if (!report) {
        memory_exhausted();
    }
    cJSON_AddStringToObject(report, "format", job.info.format);
    if (scene) {
        describe_scene(report, scene, &job.info);
    }
    describe_input(report, &job.info);
    describe_files(report, job.load->finder.inputs);
    if (arguments_has(arguments, "--json")) {
        print_json(report, true);
    } else {
        print_plain(report);
    }
    cJSON_Delete(report);
    return EXIT_DONE;
}

const Command command_info = {"info", "INPUT", "Load and check any input without rendering, and describe it.",
                              (const Option *const[]){info_options, input_options, general_options, NULL}, run};

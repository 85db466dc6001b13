// shoal reference: prints docs/reference.md from the tables that the readers check scenes against.
#include "cli/command.h"

#include "base/suggest.h"
#include "formats/pbrt/pbrt.h"
#include "formats/shape_request.h"
#include "npr/style/stage.h"
#include "shaderlang/texture.h"

#include <ctype.h>

typedef struct Section {
    const char *title;
    const char *usage;
    const Registry *registry;
    const Registry *(*make)(Arena *arena); // in its place, for a list that is put together at run time
} Section;

static const Section sections[] = {
    {"Camera", "Camera \"TYPE\"", &camera_registry},
    {"Film", "Film \"TYPE\"", &film_registry},
    {"PixelFilter", "PixelFilter \"TYPE\"", &filter_registry},
    {"Integrator", "Integrator \"TYPE\"", &integrator_registry},
    {"Shape", "Shape \"TYPE\"", .make = shapes_with_files},
    {"Material", "Material \"TYPE\"", .make = pbrt_materials},
    {"Texture", "Texture \"NAME\" \"spectrum\" \"TYPE\"", &texture_registry},
    {"LightSource", "LightSource \"TYPE\"", &light_registry},
    {"AreaLightSource", "AreaLightSource \"TYPE\"", &emitter_registry},
    {"Medium", "MakeNamedMedium \"NAME\" \"string type\" \"TYPE\"", &medium_registry},
    {"Phase", "MakeNamedMedium \"NAME\" \"string phase\" \"TYPE\"", &phase_registry},
    {"Stylize", "Stylize \"TYPE\"", &stage_registry},
};

static const Option reference_options[] = {
    {"--type", OPTION_TEXT, "NAME", "Print only the types of this name, such as \"conductor\"."},
    {0},
};

// A bar would end the table's cell.
static void print_cell(const char *text) {
    for (; *text; text++) {
        fputs(*text == '|' ? "\\|" : (char[]){*text, '\0'}, stdout);
    }
}

static void print_valid_values(const ParamSpec *spec) {
    const float unbounded = 1e6f; // a limit this far out only guards the arithmetic
    if (spec->choices) {
        fputs(" One of `", stdout);
        for (const char *c = spec->choices; *c; c++) {
            fputs(*c == ' ' ? "`, `" : (char[]){*c, '\0'}, stdout);
        }
        fputs("`.", stdout);
    } else if (spec->min != spec->max && spec->max < unbounded && spec->min > -unbounded) {
        printf(" From %g to %g.", spec->min, spec->max);
    }
}

static void print_row(const ParamSpec *spec) {
    printf("| `%s` | %s | ", spec->name, param_kind_name(spec->kind));
    if (spec->fallback && spec->fallback[0]) {
        printf("`%s`", spec->fallback);
    } else if (spec->required) {
        fputs("required", stdout);
    }
    fputs(" | ", stdout);
    print_cell(spec->doc);
    print_valid_values(spec);
    puts(" |");
}

static void print_table(const ParamSpec *table) {
    int rows = 0;
    int ignored = 0;
    for (const ParamSpec *spec = table; spec && spec->name; spec++) {
        if (spec->doc) {
            fputs(rows++ == 0 ? "\n| Parameter | Type | Default | Meaning |\n|---|---|---|---|\n" : "", stdout);
            print_row(spec);
        }
    }
    for (const ParamSpec *spec = table; spec && spec->name; spec++) {
        if (!spec->doc) {
            printf("%s`%s`", ignored++ == 0 ? "\nAccepted, with no effect: " : ", ", spec->name);
        }
    }
    fputs(ignored > 0 ? ".\n" : "", stdout);
}

static void print_type(const Section *section, const TypeInfo *type) {
    printf("\n### %s \"%s\"\n\n%s\n", section->title, type->name, type->doc ? type->doc : "Accepted, with no effect.");
    print_table(type->params);
}

static void print_shared(const Registry *registry) {
    if (registry->shared && registry->shared->name) {
        printf("\nEvery %s takes these:\n", registry->what);
        print_table(registry->shared);
    }
}

static const Registry *registry_of(const Section *section, Arena *arena) {
    return section->registry ? section->registry : section->make(arena);
}

static void print_page(Arena *arena) {
    puts("# Scene reference\n\n"
         "Every type that a scene can name, with its parameters. `shoal reference > docs/reference.md` makes this page "
         "from the\ntables in the source, and `shoal reference --type NAME` prints one entry.\n\n"
         "A parameter is written as `\"float eta\" 1.5` or `\"rgb L\" [1 0.9 0.8]`. Where it may be a texture, write\n"
         "`\"texture reflectance\" \"NAME\"`, or an RPN program as `\"string reflectance\" \"PROGRAM\"`.\n\n"
         "| Section | Types |\n|---|---|");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        printf("| [%s](#", sections[i].title);
        for (const char *c = sections[i].title; *c; c++) {
            putchar(tolower(*c));
        }
        fputs(") |", stdout);
        for (const TypeInfo *const *type = registry_of(&sections[i], arena)->types; *type; type++) {
            printf(" `%s`", (*type)->name);
        }
        puts(" |");
    }
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        printf("\n## %s\n\n    %s PARAMETERS\n", sections[i].title, sections[i].usage);
        print_shared(registry_of(&sections[i], arena));
        for (const TypeInfo *const *type = registry_of(&sections[i], arena)->types; *type; type++) {
            print_type(&sections[i], *type);
        }
    }
}

static bool print_named(const char *name, Arena *arena, Diag *diag) {
    Suggester suggester = {.wrong = name};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        for (const TypeInfo *const *type = registry_of(&sections[i], arena)->types; *type; type++) {
            suggest_offer(&suggester, (*type)->name);
            if (strcmp((*type)->name, name) == 0) {
                print_type(&sections[i], *type);
                print_shared(registry_of(&sections[i], arena));
                found = true;
            }
        }
    }
    return found || suggest_error(&suggester, diag, NO_PLACE, "type");
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {

    const char *name = arguments_text(arguments, "--type");
    if (name) {
        return print_named(name, arena, diag) ? EXIT_DONE : EXIT_USAGE;
    }
    print_page(arena);
    return EXIT_DONE;
}

const Command command_reference = {"reference", NULL, "Print every type that a scene can name, with its parameters.",
                                   (const Option *const[]){reference_options, NULL}, run};

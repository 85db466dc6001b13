// shoal check-plugin
#include "cli/command.h"
#include "materials/check.h"
#include "materials/plugin.h"

enum { DEFAULT_VARIATIONS = 40 };

static const Option options[] = {
    {"--variations", OPTION_INTEGER, "N", "How many sets of parameters to try besides the defaults; 40 if not given.",
     .min = 0, .max = 10000},
    {0},
};

static bool print_report(const MaterialReport *report) {
    bool passed = true;
    for (int test = 0; test < MATERIAL_TESTS; test++) {
        const TestOutcome *outcome = &report->tests[test];
        printf("  %-15s ", material_test_name(test));
        if (outcome->failures > 0) {
            printf("FAILED %d of %d: %s\n", outcome->failures, outcome->runs, outcome->first_failure);
            passed = false;
        } else if (outcome->runs == 0) {
            puts("not run: the lobes are too narrow");
        } else if (test == TEST_FURNACE) {
            printf("passed %d; returns at most %.2f of the light\n", outcome->runs, report->brightest);
        } else {
            printf("passed %d\n", outcome->runs);
        }
    }
    return passed;
}

static void print_type(const TypeInfo *type) {
    printf("%s: %s\n", type->name, type->doc);
    for (const ParamSpec *row = type->params; row->name; row++) {
        printf("  \"%s %s\" [%s], %g to %g. %s\n", row->kind == PARAM_COLOR_TEXTURE ? "rgb" : "float", row->name,
               row->fallback, row->min, row->max, row->doc);
    }
    putchar('\n');
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    const char *path = arguments->operands.items[0];
    Load load = *load_create(arena, diag);
    if (!plugins_load_only(&load, path)) {
        return EXIT_FAILED;
    }
    int variations = (int)arguments_number(arguments, "--variations", DEFAULT_VARIATIONS);
    const TypeInfo *const *type = load.materials->types + registry_count(&material_registry);
    bool passed = *type != NULL;
    for (; *type; type++) {
        print_type(*type);
        MaterialReport report = material_check_type(&load, (*type)->name, variations);
        passed &= print_report(&report);
    }
    return passed ? EXIT_DONE : EXIT_FAILED;
}

const Command command_check_plugin = {"check-plugin", "LIBRARY_OR_FOLDER",
                                      "Run the furnace, chi-square and reciprocity tests on material plugins.",
                                      (const Option *const[]){options, NULL}, run};

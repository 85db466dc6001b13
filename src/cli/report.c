#include "cli/report.h"

#include "base/tokens.h"

#include <math.h>
#include <stdio.h>

static void delete_json(void *json) {
    cJSON_Delete(json);
}

cJSON *report_create(Arena *arena) {
    cJSON *report = cJSON_CreateObject();
    if (!report) {
        memory_exhausted();
    }
    arena_defer(arena, delete_json, report);
    return report;
}

cJSON *report_number(float value) {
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
        } else if (cJSON_IsNumber(entry) && isinf(entry->valuedouble)) {
            puts("infinite");
        } else {
            print_json(entry, false);
        }
    }
}

void report_print(const cJSON *report, bool as_json) {
    if (as_json) {
        print_json(report, true);
    } else {
        print_plain(report);
    }
}

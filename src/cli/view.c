// shoal view
#include "cli/job_options.h"
#include "cli/signals.h"
#include "cli/style_options.h"
#include "live/live.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

static const Option view_options[] = {
    {"--port", OPTION_INTEGER, "N", "The port on 127.0.0.1; by default, any that is free.", .max = UINT16_MAX},
    {"--no-browser", OPTION_FLAG, NULL, "Only print the page's address."},
    {0},
};

// Without a desktop, xdg-open would start a browser in this terminal.
static void open_browser(const char *address, Diag *diag) {
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
    bool has_desktop = getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") || getenv("BROWSER");
    if (!has_desktop || posix_spawnp(&(pid_t){0}, "xdg-open", &actions, &attributes,
                                     (char *[]){"xdg-open", (char *)address, NULL}, environ) != 0) {
        diag_note(diag, NO_PLACE, "no browser can be started here; open that address in one");
    }
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
}

typedef struct Opening {
    bool has_browser;
    Diag *diag;
} Opening;

static void announce(void *user, const char *address, const char *ticket) {
    const Opening *opening = user;
    puts(address);
    fflush(stdout);
    if (opening->has_browser) {
        open_browser(ticket, opening->diag);
    }
    diag_note(opening->diag, NO_PLACE, "serving until Ctrl-C");
}

static void list_render_words(const Arguments *arguments, Arena *arena, LiveRequest *request) {
    static const char *const left_out[] = {"--port", "--no-browser", "--style", "--set", "--exposure", "--define"};
    ARRAY(const char *) words = {0};
    ARRAY_PUSH(arena, &words, arguments->operands.items[0]);
    for (const Argument *given = arguments->options.items; given < arguments->options.items + arguments->options.count;
         given++) {
        bool is_kept = true;
        for (size_t i = 0; i < COUNT_OF(left_out); i++) {
            is_kept &= strcmp(given->option->name, left_out[i]) != 0;
        }
        if (is_kept) {
            ARRAY_PUSH(arena, &words,
                       given->text ? arena_format(arena, "%s=%s", given->option->name, given->text)
                                   : given->option->name);
        }
    }
    request->words = words.items;
    request->word_count = words.count;
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    static const char *const idle[] = {"--time", "--noise", "--crop", "--color-space", "--bits"};
    for (size_t i = 0; i < COUNT_OF(idle); i++) {
        if (arguments_has(arguments, idle[i])) {
            diag_note(diag, NO_PLACE, "%s is only for the command that the page copies", idle[i]);
        }
    }
    if (strcmp(arguments->operands.items[0], "-") == 0) {
        return usage_error(diag, "the live page follows files, so it cannot take standard input");
    }
    Grade grade;
    TraceOptions limits = trace_options_from(arguments);
    LiveRequest request = {job_options_from(arguments, arena),
                           limits.samples,
                           limits.denoise != DENOISE_NEVER,
                           style_request_from(arguments, arena),
                           &grade,
                           .port = (int)arguments_number(arguments, "--port", 0),
                           .stop = &signals_catch_stop()->stop,
                           .on_serving = announce,
                           .user = &(Opening){!arguments_has(arguments, "--no-browser"), diag}};
    list_render_words(arguments, arena, &request);
    LiveEnd end = grade_from(arguments, arena, diag, &grade) ? live_run(&request, arena, diag) : LIVE_FAILED;
    return end == LIVE_STOPPED ? EXIT_DONE : end == LIVE_MISUSED ? EXIT_USAGE : EXIT_FAILED;
}

const Command command_view = {
    "view", "INPUT", "Show any input in the browser, and follow each change to its camera, files, shaders and style.",
    (const Option *const[]){view_options, trace_options, style_options, grade_options, input_options, general_options,
                            NULL},
    run};

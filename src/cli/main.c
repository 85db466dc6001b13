// Finds the command and runs it.
#include "cli/command.h"

#include "base/suggest.h"
#include "base/threads.h"

#include <fcntl.h>
#include <malloc.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

extern const Command command_render;
extern const Command command_view;
extern const Command command_shade;
extern const Command command_stylize;
extern const Command command_compare;
extern const Command command_diff;
extern const Command command_info;
extern const Command command_check_plugin;
extern const Command command_merge;
extern const Command command_reference;

static const Command *const commands[] = {
    &command_render, &command_view, &command_shade,        &command_stylize, &command_compare,
    &command_diff,   &command_info, &command_check_plugin, &command_merge,   &command_reference,
};

static void print_overview(FILE *stream) {
    fputs("usage: shoal COMMAND [ARGUMENT]...\n\nShoal renders caustics, water and stylised pictures.\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(stream, "  %-12s  %s\n", commands[i]->name, commands[i]->doc);
    }
    fputs("\n  -h, --help    Print this help; after a command, its options.\n  --version     Print the version.\n",
          stream);
}

static const Command *find_command(const char *name, Diag *diag) {
    Suggester suggester = {.wrong = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            return commands[i];
        }
        suggest_offer(&suggester, commands[i]->name);
    }
    if (strpbrk(name, "./")) {
        diag_error(diag, NO_PLACE, "a command must come first; did you mean `shoal render %s`?", name);
    } else {
        suggest_error(&suggester, diag, NO_PLACE, "command");
    }
    return NULL;
}

typedef struct Invocation {
    const Command *command;
    int count;
    char *const *words;
    Arena *arena;
    Diag *diag;
    int threads; // unless the options say otherwise
    ExitStatus status;
} Invocation;

static bool invoke(void *data) {
    Invocation *call = data;
    Arguments arguments;
    call->arena = arena_create(NULL);
    if (!arguments_parse(call->command, call->count, call->words, call->arena, call->diag, &arguments)) {
        fprintf(stderr, "See `shoal %s --help`.\n", call->command->name);
        call->status = EXIT_USAGE;
    } else if (arguments.wants_help) {
        command_print_help(call->command, stdout);
    } else {
        call->diag->quiet = arguments_has(&arguments, "--quiet");
        call->diag->strict = arguments_has(&arguments, "--strict");
        threads_use((int)arguments_number(&arguments, "--threads", call->threads), call->diag);
        call->status = call->command->run(&arguments, call->arena, call->diag);
    }
    return true;
}

static ExitStatus run_command(const char *name, int count, char *const *words, Diag *diag) {
    Invocation call = {find_command(name, diag), count, words, .diag = diag, .threads = omp_get_max_threads()};
    if (!call.command) {
        return EXIT_USAGE;
    }
    bool finished = threads_run(&(Visit){1, "making the picture", diag, invoke, &call});
    if (call.arena) {
        arena_destroy(call.arena);
    }
    return finished ? call.status : EXIT_FAILED;
}

static ExitStatus run(int count, char **words, Diag *diag) {
    if (count < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    const char *first = words[1];
    if (strcmp(first, "--version") == 0) {
        puts("shoal " SHOAL_VERSION);
        return EXIT_DONE;
    }
    if (strcmp(first, "help") == 0 && count > 2) {
        return run_command(words[2], 1, (char *[]){"--help"}, diag);
    }
    if (strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    return run_command(first, count - 2, words + 2, diag);
}

// A file that a library opens would otherwise take a closed stream's number, and get what is printed. Writing still
// fails.
static void fill_closed_streams(void) {
    int descriptor;
    do {
        descriptor = open("/dev/null", O_RDONLY);
    } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    close(descriptor);
}

// Threads get stacks as large as `ulimit -s`, which may be too small to trace in.
static void widen_thread_stacks(void) {
    pthread_attr_t usual;
    size_t bytes;
    if (pthread_getattr_default_np(&usual) == 0) {
        pthread_attr_getstacksize(&usual, &bytes);
        pthread_attr_setstacksize(&usual, MAX(bytes, THREAD_STACK_BYTES));
        pthread_setattr_default_np(&usual);
        pthread_attr_destroy(&usual);
    }
}

// glibc sets 64 MB of addresses aside for each thread's heap, which would use up much of a `ulimit -v`.
static void spare_address_space(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        mallopt(M_ARENA_MAX, 1);
    }
}

int main(int count, char **words) {
    signal(SIGXFSZ, SIG_IGN); // a file past the size quota is then an error like a full disk, and is cleaned up
    signal(SIGPIPE, SIG_IGN); // Ctrl-C also ends a `tee`, and the message about it must not cost the picture
    fill_closed_streams();
    widen_thread_stacks();
    spare_address_space();
    Diag diag = {0};
    ExitStatus status = run(count, words, &diag);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        struct stat output;
        if (fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode)) {
            return EXIT_SIGNALLED + SIGPIPE; // as into `head`, which is no fault
        }
        diag_error(&diag, NO_PLACE, "cannot write to standard output");
        return EXIT_FAILED;
    }
    return (int)status;
}

#include "render/library/call.h"

typedef struct Message {
    const Host *host;
    Severity severity;
    const char *text;
} Message;

static void give_message(void *data) {
    static const ShoalSeverity severities[] = {
        [SEVERITY_NOTE] = SHOAL_NOTE, [SEVERITY_WARNING] = SHOAL_WARNING, [SEVERITY_ERROR] = SHOAL_ERROR};
    const Message *message = data;
    message->host->on_message(message->host->user, severities[message->severity], message->text);
}

static void pass_message(void *data, Severity severity, const char *text) {
    const Call *call = data;
    threads_call_back(call->visit, give_message, &(Message){&call->host, severity, text});
}

static bool do_work(void *data) {
    Call *call = data;
    return call->work(call);
}

bool call_run(Call *call, const char *doing, bool (*work)(Call *)) {
    Visit visit = {call->host.threads, doing, &call->diag, do_work, call};
    call->work = work;
    call->visit = &visit;
    call->diag = call->host.on_message ? (Diag){.sink = pass_message, .user = call} : (Diag){.quiet = true};
    bool succeeded = threads_run(&visit);
    call->visit = NULL;
    if (!succeeded) {
        arena_destroy(call->arena);
        call->result = NULL;
    }
    return succeeded;
}

bool call_copy_options(const void *given, void *options, size_t size) {
    size_t given_size = given ? *(const size_t *)given : 0;
    memset(options, 0, size);
    if (given) {
        memcpy(options, given, MIN(given_size, size));
    }
    return !given || given_size > 0;
}

const char *const *call_copy_list(const char *const *list, Arena *arena, size_t *count) {
    ARRAY(const char *) copy = {0};
    for (; list && *list; list++) {
        ARRAY_PUSH(arena, &copy, arena_string(arena, *list, strlen(*list)));
    }
    *count = copy.count;
    ARRAY_PUSH(arena, &copy, NULL);
    return copy.items;
}

ShoalPicture *call_start_picture(Call *call, const char *const *allowed) {
    call->arena = arena_create(NULL);
    ShoalPicture *picture = call->result = ARENA_NEW(call->arena, ShoalPicture);
    *picture = (ShoalPicture){.arena = call->arena, .host = call->host};
    picture->allowed = call_copy_list(allowed, call->arena, &picture->allowed_count);
    return picture;
}

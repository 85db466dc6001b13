// Decides who is answered, and with what. No route writes a file, or reads one by a name that it was given.
//
// The page is at /?token=TOKEN, and all else under /TOKEN/. Any other program on the machine can reach the port, and
// any site in the browser can send to it; neither knows the token.
#include "live/state.h"

#include "base/module.h"
#include "base/text.h"
#include "base/threads.h"
#include "live/http/bridge.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

#define JSON_TYPE "application/json"

typedef struct Site {
    Live *live;
    Digest token, ticket;
    _Atomic bool is_ticket_used;
    const char *home; // the page's path
    HttpSite http;
} Site;

// It takes as long wherever they differ.
static bool starts_with_secret(const char *text, const Digest *secret) {
    size_t length = strlen(secret->text);
    if (!text || strnlen(text, length) < length) {
        return false;
    }
    unsigned difference = 0;
    for (size_t i = 0; i < length; i++) {
        difference |= (unsigned)(text[i] ^ secret->text[i]);
    }
    return difference == 0;
}

static bool is_secret(const char *text, const Digest *secret) {
    return starts_with_secret(text, secret) && !text[strlen(secret->text)];
}

// With any port, since a tunnel may have another.
static bool is_local(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < COUNT_OF(names); i++) {
        const char *rest = strncasecmp(host, names[i], strlen(names[i])) == 0 ? host + strlen(names[i]) : "?";
        if (!rest[0] || (rest[0] == ':' && !rest[1 + strspn(rest + 1, "0123456789")])) {
            return true;
        }
    }
    return false;
}

static const char *route_of(const Site *site, const char *path) {
    const char *rest =
        path[0] == '/' && starts_with_secret(path + 1, &site->token) ? path + 1 + strlen(site->token.text) : "";
    return rest[0] == '/' ? rest + 1 : NULL;
}

static bool admits(void *user, const HttpRequest *request) {
    Site *site = user;
    const char *origin = request->origin;
    if (!is_local(request->host) || (origin && (strncmp(origin, "http://", strlen("http://")) != 0 ||
                                                strcasecmp(origin + strlen("http://"), request->host) != 0))) {
        return false;
    }
    if (strcmp(request->path, "/") != 0) {
        return route_of(site, request->path) != NULL;
    }
    return is_secret(request->token, &site->token) ||
           (is_secret(request->token, &site->ticket) && !atomic_exchange(&site->is_ticket_used, true));
}

typedef struct Exchange {
    Site *site;
    const HttpRequest *request;
    Arena *arena;
    cJSON *question;
    cJSON *(*ask)(const Live *live, const cJSON *question, Arena *arena);
    HttpReply reply;
} Exchange;

static HttpReply refusal(unsigned status, const char *why) {
    return (HttpReply){status, "text/plain", strdup(why)};
}

static HttpReply home_page(const Exchange *exchange) {
    const Site *site = exchange->site;
    if (!is_secret(exchange->request->token, &site->token)) {
        return (HttpReply){303, "text/plain", strdup(""), site->home};
    }
    const PageFile *page = page_find("index.html");
    Text text = text_start(exchange->arena);
    const char *rest = page->text;
    for (const char *slot; (slot = strstr(rest, "{{token}}")); rest = slot + strlen("{{token}}")) {
        text_format(&text, "%.*s%s", (int)(slot - rest), rest, site->token.text);
    }
    text_add(&text, rest);
    return (HttpReply){200, page->type, strdup(text.chars)};
}

static bool ask_world(void *data) {
    Exchange *exchange = data;
    const Live *live = exchange->site->live;
    geometry_prepare_thread();
    exchange->reply =
        (HttpReply){200, JSON_TYPE,
                    live->sitting ? cJSON_PrintUnformatted(exchange->ask(live, exchange->question, exchange->arena))
                                  : strdup("{}")};
    return true;
}

static HttpReply answer_post(Exchange *exchange, const char *route) {
    Live *live = exchange->site->live;
    cJSON *question = cJSON_Parse(exchange->request->body);
    if (!cJSON_IsObject(question)) {
        cJSON_Delete(question);
        return refusal(400, "Expected a JSON object.\n");
    }
    exchange->question = json_own(question, exchange->arena);
    if (strcmp(route, "news") == 0) {
        return (HttpReply){200, JSON_TYPE,
                           board_await_news(live->board, (uint64_t)json_number(question, "after", 0, 1e15, 0))};
    }
    if (strcmp(route, "wishes") == 0) {
        board_post(live->board, TOPIC_WISHES, cJSON_Duplicate(question, true));
        board_announce(live->board, CHANGE_WISHES);
        return (HttpReply){200, JSON_TYPE, strdup("{}")};
    }
    exchange->ask = strcmp(route, "pick") == 0 ? surface_pick : strcmp(route, "inspect") == 0 ? surface_inspect : NULL;
    return exchange->ask && live_with_lock(live, live->diag, ask_world, exchange)
               ? exchange->reply
               : refusal(404, "There is no such thing here.\n");
}

static bool answer_guarded(void *data) {
    Exchange *exchange = data;
    const HttpRequest *request = exchange->request;
    const char *route = route_of(exchange->site, request->path);
    const PageFile *file = route ? page_find(route) : NULL;
    exchange->arena = arena_create(NULL);
    exchange->reply = !route                                 ? home_page(exchange)
                      : file                                 ? (HttpReply){200, file->type, strdup(file->text)}
                      : strcmp(request->method, "POST") == 0 ? answer_post(exchange, route)
                                                             : refusal(404, "There is no such thing here.\n");
    return true;
}

static HttpReply answer(void *user, const HttpRequest *request) {
    Exchange exchange = {user, request};
    bool is_answered = memory_guard(exchange.site->live->diag, "answering the page", answer_guarded, &exchange);
    arena_destroy(exchange.arena);
    return is_answered ? exchange.reply : refusal(500, "Out of memory.\n");
}

static int listen_on(int *port, Diag *diag) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)*port), {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        diag_error(diag, NO_PLACE, "cannot serve on port %d: %s; without --port, a free one is chosen", *port,
                   strerror(errno));
        close(listener);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

bool routes_serve(Live *live, Arena *arena) {
    const HttpBridge *bridge = module_load("shoal_http.so", "shoal_http_bridge", live->diag);
    uint8_t random[2][32];
    if (getentropy(random, sizeof random) != 0) {
        return diag_error(live->diag, NO_PLACE, "cannot get random numbers for the token: %s", strerror(errno));
    }
    int port = live->request->port, listener = bridge ? listen_on(&port, live->diag) : -1;
    if (listener < 0) {
        return false;
    }
    Site *site = ARENA_NEW(arena, Site);
    *site = (Site){live, digest_of(random[0], sizeof random[0]), digest_of(random[1], sizeof random[1]),
                   .http = {admits, answer, site, THREAD_STACK_BYTES}};
    site->home = arena_format(arena, "/?token=%s", site->token.text);
    void *server = bridge->start(listener, &site->http);
    if (!server) {
        return diag_error(live->diag, NO_PLACE, "cannot start the page's server");
    }
    arena_defer(arena, bridge->stop, server);
    live->request->on_serving(live->request->user, arena_format(arena, "http://127.0.0.1:%d%s", port, site->home),
                              arena_format(arena, "http://127.0.0.1:%d/?token=%s", port, site->ticket.text));
    return true;
}

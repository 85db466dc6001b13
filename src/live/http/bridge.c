#include "live/http/bridge.h"

#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONNECTIONS = 128, IDLE_SECONDS = 120 };

static const char *const headers[][2] = {
    {"Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                                "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

typedef struct Upload {
    FILE *stream;
    char *body;
    size_t size;
} Upload;

static enum MHD_Result send_reply(struct MHD_Connection *connection, HttpReply reply) {
    struct MHD_Response *response =
        reply.text ? MHD_create_response_from_buffer(strlen(reply.text), reply.text, MHD_RESPMEM_MUST_FREE) : NULL;
    if (!response) {
        return MHD_NO;
    }
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    }
    MHD_add_response_header(response, "Content-Type", reply.type);
    if (reply.location) {
        MHD_add_response_header(response, "Location", reply.location);
    }
    enum MHD_Result result = MHD_queue_response(connection, reply.status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result begin(const HttpSite *site, struct MHD_Connection *connection, const HttpRequest *request,
                             void **state) {
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
    if (!site->admits(site->user, request)) {
        return send_reply(connection, (HttpReply){MHD_HTTP_FORBIDDEN, "text/plain",
                                                  strdup("Open the whole address that `shoal view` printed.\n")});
    }
    if (length && strtoull(length, NULL, 10) > HTTP_MOST_BODY_BYTES) {
        return send_reply(connection, (HttpReply){413, "text/plain", strdup("This request is too long.\n")});
    }
    Upload *upload = *state = calloc(1, sizeof *upload);
    return upload && (upload->stream = open_memstream(&upload->body, &upload->size)) ? MHD_YES : MHD_NO;
}

// It is called once for the headers, once for each piece of the body, and then once more.
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *piece, size_t *piece_size, void **state) {
    (void)version;
    const HttpSite *site = user;
    HttpRequest request = {method, path, MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host"),
                           MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin"),
                           MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token")};
    Upload *upload = *state;
    if (!upload) {
        return begin(site, connection, &request, state);
    }
    size_t size = *piece_size;
    *piece_size = 0;
    if ((size > 0 && fwrite(piece, 1, size, upload->stream) != size) || fflush(upload->stream) != 0 ||
        upload->size > HTTP_MOST_BODY_BYTES) {
        return MHD_NO;
    }
    request.body = upload->body;
    return size > 0 ? MHD_YES : send_reply(connection, site->answer(site->user, &request));
}

static void on_end(void *user, struct MHD_Connection *connection, void **state, enum MHD_RequestTerminationCode why) {
    (void)user, (void)connection, (void)why;
    Upload *upload = *state;
    if (upload && upload->stream) {
        fclose(upload->stream);
        free(upload->body);
    }
    free(upload);
    *state = NULL;
}

static void *start(int socket, const HttpSite *site) {
    return MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, 0, NULL, NULL, on_request,
                            (void *)site, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_NOTIFY_COMPLETED, on_end, NULL,
                            MHD_OPTION_THREAD_STACK_SIZE, site->stack_bytes, MHD_OPTION_CONNECTION_LIMIT,
                            (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                            MHD_OPTION_END);
}

static void stop(void *server) {
    MHD_stop_daemon(server);
}

__attribute__((visibility("default"))) const HttpBridge shoal_http_bridge = {start, stop};

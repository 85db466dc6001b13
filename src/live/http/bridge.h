// live/http/bridge.h: what the live page needs of an HTTP server, which lies in a module.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { HTTP_MOST_BODY_BYTES = 1 << 22 };

// What is absent is NULL.
typedef struct HttpRequest {
    const char *method, *path;
    const char *host, *origin; // headers
    const char *token;         // from the query
    const char *body;          // empty, if it has none
} HttpRequest;

typedef struct HttpReply {
    unsigned status;
    const char *type;
    char *text;           // from malloc; the server frees it
    const char *location; // or NULL
} HttpReply;

// Each connection has a thread, on which these are called. No body is read until the request has been admitted.
typedef struct HttpSite {
    bool (*admits)(void *user, const HttpRequest *request);
    HttpReply (*answer)(void *user, const HttpRequest *request);
    void *user;
    size_t stack_bytes;
} HttpSite;

typedef struct HttpBridge {
    // Takes a socket that is listening. NULL on failure. The site must last until the server is stopped.
    void *(*start)(int socket, const HttpSite *site);
    void (*stop)(void *server); // waits for all answers
} HttpBridge;

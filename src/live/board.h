// live/board.h: where the renderer leaves news for pages, and they leave their wishes. Safe from any thread.
#pragma once

#include "base/arena.h"

#include <cJSON.h>
#include <pthread.h>

// Each holds only its latest JSON.
typedef enum Topic {
    TOPIC_WISHES,
    TOPIC_SCENE,
    TOPIC_STYLE,
    TOPIC_MESSAGES,
    TOPIC_PICTURE,
    TOPIC_STYLED,
    TOPICS
} Topic;

// Why the renderer should look up from its work.
typedef enum Change { CHANGE_WISHES = 1, CHANGE_SCENE_FILE = 2, CHANGE_STYLE_FILE = 4 } Change;

typedef struct Board {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct {
        char *text;
        uint64_t version;
    } topics[TOPICS];
    uint64_t version;
    _Atomic unsigned changes; // that the renderer has not taken yet
    bool is_closed;
} Board;

MUST_USE Board *board_create(Arena *arena);

void board_post(Board *board, Topic topic, cJSON *json); // deletes it
void board_announce(Board *board, Change change);

// A new copy, in `arena`; an empty object if there is none.
cJSON *board_read(Board *board, Topic topic, Arena *arena);

// Waits for a while, until there is something later than that version, and gives all that is, from malloc.
char *board_await_news(Board *board, uint64_t version);

void board_await_change(Board *board, double seconds);

// Nobody waits from now on.
void board_close(Board *board);

#include "live/board.h"

#include "live/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const double LONGEST_WAIT_SECONDS = 20;

static const char *const topic_names[TOPICS] = {"wishes", "scene", "style", "messages", "picture", "styled"};

static void free_topics(void *data) {
    for (int i = 0; i < TOPICS; i++) {
        free(((Board *)data)->topics[i].text);
    }
}

Board *board_create(Arena *arena) {
    Board *board = ARENA_NEW(arena, Board);
    pthread_mutex_init(&board->lock, NULL);
    pthread_cond_init(&board->changed, NULL);
    arena_defer(arena, free_topics, board);
    return board;
}

static void wake_and_unlock(Board *board) {
    pthread_cond_broadcast(&board->changed);
    pthread_mutex_unlock(&board->lock);
}

void board_post(Board *board, Topic topic, cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    if (!text) {
        memory_exhausted();
    }
    pthread_mutex_lock(&board->lock);
    free(board->topics[topic].text);
    board->topics[topic].text = text;
    board->topics[topic].version = ++board->version;
    wake_and_unlock(board);
}

void board_announce(Board *board, Change change) {
    pthread_mutex_lock(&board->lock);
    board->changes |= change;
    wake_and_unlock(board);
}

cJSON *board_read(Board *board, Topic topic, Arena *arena) {
    pthread_mutex_lock(&board->lock);
    cJSON *json = cJSON_Parse(board->topics[topic].text ? board->topics[topic].text : "{}");
    pthread_mutex_unlock(&board->lock);
    return json_own(json, arena);
}

static struct timespec deadline_in(double seconds) {
    const long billion = 1000000000;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long nanoseconds = time.tv_nsec + (long)(seconds * (double)billion);
    return (struct timespec){time.tv_sec + nanoseconds / billion, nanoseconds % billion};
}

static bool wait_until(Board *board, const struct timespec *deadline) {
    return !board->is_closed && pthread_cond_clockwait(&board->changed, &board->lock, CLOCK_MONOTONIC, deadline) == 0;
}

char *board_await_news(Board *board, uint64_t version) {
    char *news = NULL;
    size_t size;
    FILE *stream = open_memstream(&news, &size);
    if (!stream) {
        return NULL;
    }
    struct timespec deadline = deadline_in(LONGEST_WAIT_SECONDS);
    pthread_mutex_lock(&board->lock);
    while (board->version <= version && wait_until(board, &deadline)) {
    }
    fprintf(stream, "{\"version\":%" PRIu64, board->version);
    for (int i = 0; i < TOPICS; i++) {
        if (board->topics[i].version > version) {
            fprintf(stream, ",\"%s\":%s", topic_names[i], board->topics[i].text);
        }
    }
    pthread_mutex_unlock(&board->lock);
    fputc('}', stream);
    fclose(stream);
    return news;
}

void board_await_change(Board *board, double seconds) {
    struct timespec deadline = deadline_in(seconds);
    pthread_mutex_lock(&board->lock);
    while (!board->changes && wait_until(board, &deadline)) {
    }
    pthread_mutex_unlock(&board->lock);
}

void board_close(Board *board) {
    pthread_mutex_lock(&board->lock);
    board->is_closed = true;
    wake_and_unlock(board);
}

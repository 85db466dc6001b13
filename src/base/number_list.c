#include "base/number_list.h"

#include "base/tokens.h"

#include <float.h>
#include <math.h>

enum { PIECE_BYTES = 1 << 18 };

typedef struct Piece {
    const char *start, *end; // neither lies within a number
    size_t first;            // the place of its first number in the list
} Piece;

static inline bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

// Of runs of anything but white space. Control characters count as space here; they end the parse anyway.
static size_t count_words(const char *start, const char *end) {
    size_t length = (size_t)(end - start);
    size_t count = length > 0 && !is_space(*start);
#pragma omp simd reduction(+ : count)
    for (size_t i = 1; i < length; i++) {
        count += ((uint8_t)start[i - 1] <= ' ') & ((uint8_t)start[i] > ' ');
    }
    return count;
}

static bool parse_piece(const Piece *piece, bool are_integers, void *numbers) {
    size_t index = piece->first;
    for (const char *at = piece->start; at < piece->end;) {
        if (is_space(*at)) {
            at++;
            continue;
        }
        double number = 0;
        size_t length = number_scan(at, (size_t)(piece->end - at), &number);
        at += length;
        if (length == 0 || (at < piece->end && !is_space(*at)) ||
            fabs(number) > (are_integers ? INT32_MAX : (double)FLT_MAX) ||
            (are_integers && (int32_t)number != number)) {
            return false;
        }
        if (are_integers) {
            ((int32_t *)numbers)[index++] = (int32_t)number;
        } else {
            ((float *)numbers)[index++] = (float)number;
        }
    }
    return true;
}

bool number_list_parse(const char *text, size_t length, bool are_integers, Arena *arena, NumberList *list) {
    size_t piece_count = length / PIECE_BYTES;
    if (piece_count < 2) {
        return false;
    }
    Piece *pieces = ARENA_ARRAY(arena, Piece, piece_count + 1);
    for (size_t i = 0; i < piece_count; i++) {
        pieces[i].start = i > 0 ? pieces[i - 1].end : text;
        pieces[i].end = i + 1 < piece_count ? MAX(text + (i + 1) * PIECE_BYTES, pieces[i].start) : text + length;
        while (pieces[i].end < text + length && !is_space(*pieces[i].end)) {
            pieces[i].end++;
        }
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < piece_count; i++) {
        pieces[i + 1].first = count_words(pieces[i].start, pieces[i].end);
    }
    for (size_t i = 0; i < piece_count; i++) {
        pieces[i + 1].first += pieces[i].first;
    }
    list->count = pieces[piece_count].first;
    list->numbers = arena_alloc(arena, list->count, sizeof(float));
    bool is_plain = true;
#pragma omp parallel for schedule(dynamic, 8) reduction(&& : is_plain)
    for (size_t i = 0; i < piece_count; i++) {
        is_plain = is_plain && parse_piece(&pieces[i], are_integers, list->numbers);
    }
    return is_plain;
}

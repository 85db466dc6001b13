#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { COMPARED_LENGTH = 96, LONGEST_LIST = 16 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Letters added, dropped, changed or swapped with a neighbour (Damerau 1964). Letter case is free.
static int edit_distance(const char *a, const char *b) {
    int a_length = (int)strnlen(a, COMPARED_LENGTH), b_length = (int)strnlen(b, COMPARED_LENGTH);
    int rows[3][COMPARED_LENGTH + 1] = {{0}};
    for (int j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int changed = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            int added_or_dropped = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(changed, added_or_dropped);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

static void add_to_list(Suggester *suggester, const char *valid) {
    size_t used = strlen(suggester->listed);
    if (suggester->offered > 0 && used == 0) {
        return; // given up earlier
    }
    size_t room = sizeof suggester->listed - used;
    size_t wanted = (size_t)snprintf(suggester->listed + used, room, "%s%s", used ? ", " : "", valid);
    if (wanted >= room || suggester->offered >= LONGEST_LIST) {
        suggester->listed[0] = '\0';
    }
}

void suggest_offer(Suggester *suggester, const char *valid) {
    int distance = edit_distance(suggester->wrong, valid);
    if (!suggester->best || distance < suggester->best_distance) {
        suggester->best = valid;
        suggester->best_distance = distance;
    }
    add_to_list(suggester, valid);
    suggester->offered++;
}

bool suggest_is_near(const Suggester *suggester) {
    int length = (int)strnlen(suggester->wrong, COMPARED_LENGTH);
    return suggester->best && suggester->best_distance <= (length + 2) / 3 && suggester->best_distance < length;
}

const char *suggest_hint(Suggester *suggester) {
    suggester->hint[0] = '\0';
    if (suggest_is_near(suggester)) {
        snprintf(suggester->hint, sizeof suggester->hint, "; did you mean '%.200s'?", suggester->best);
    } else if (suggester->listed[0]) {
        snprintf(suggester->hint, sizeof suggester->hint, "; expected %s%s", suggester->offered > 1 ? "one of " : "",
                 suggester->listed);
    }
    return suggester->hint;
}

bool suggest_error(Suggester *suggester, Diag *diag, Place place, const char *what) {
    return diag_error(diag, place, "unknown %s '%.200s'%s", what, suggester->wrong, suggest_hint(suggester));
}

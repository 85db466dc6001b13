#include "shaderlang/operators.h"

#include "shaderlang/values.h"

const Operator operators[OP_COUNT] = {
#define X(name, word, types, flags, rule, effect, group, doc) {word, types, flags, effect, group, doc},
    OPERATORS(X)
#undef X
};

int operator_arity(Op op) {
    return (int)strcspn(operators[op].types, ">");
}

Op operator_find(const char *word, size_t length) {
    Op op = 0;
    while (op < OP_COUNT && (strlen(operators[op].word) != length || memcmp(operators[op].word, word, length) != 0)) {
        op++;
    }
    return op;
}

Vec4 operator_value(Op op, const Operands *in) {
    static Vec4 (*const functions[OP_COUNT])(const Operands *) = {
#define X(name, ...) value_##name,
        OPERATORS(X)
#undef X
    };
    return functions[op](in);
}

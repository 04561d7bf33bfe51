// Attention over packed rows. One head of one sentence fits in the cache, so nothing is padded in
// memory, and the backward pass makes the probabilities again.

#include "vectors.h"

enum { BLOCK = 2 * LANES, BLOCK_ROWS = 4 };

typedef struct {
    Rows query, key, value;
    Rows mixed;  // the result or, going backward, its gradient
    Rows query_gradient, key_gradient, value_gradient;
    const int64_t *query_starts, *key_starts;  // each sentence's first row, and the end of the last
    int64_t sentences, heads, width, longest, causal;  // the width is one head's
    double scale;
    // Null, or for each head what is added to the scores, by a key's distance from the query.
    const float *bias;
    float *bias_gradient;  // zeros, with a bias for each sentence, so that no two tasks share one
    float *scratch;
} Attention;

// One head of one sentence. Its matrices have whole blocks, with zeros beyond their numbers.
typedef struct {
    int64_t first_query, queries, first_key, keys, column, width;
    int64_t wide, places;  // the width and the keys, rounded up
    float *query, *key, *value, *mixed, *transposed, *result, *probabilities, *slopes;
} Head;

INLINE int64_t matrix_size(const Attention *attention) {
    return ROUND_UP(attention->longest, BLOCK) * ROUND_UP(attention->width, BLOCK);
}

INLINE int64_t square_size(const Attention *attention) {
    return ROUND_UP(attention->longest, BLOCK) * ROUND_UP(attention->longest, BLOCK);
}

INLINE int64_t thread_size(const Attention *attention) {
    return 6 * matrix_size(attention) + 2 * square_size(attention);
}

// Where the first key's distance from a query is, in a stack of biases.
INLINE int64_t first_distance(const Attention *attention, int64_t stacked, int64_t query) {
    return stacked * (2 * attention->longest - 1) + attention->longest - 1 - query;
}

int64_t attend_scratch(const Attention *attention, int64_t threads) {
    return sizeof(float) * thread_size(attention) * threads;
}

// result = left @ right, where `left` has any strides and the others have rows of `columns`.
static void multiply_small(float *result, const float *left, int64_t down, int64_t along,
                           const float *right, int64_t rows, int64_t depth, int64_t columns) {
    for (int64_t top = 0; top < rows; top += BLOCK_ROWS) {
        for (int64_t side = 0; side < columns; side += BLOCK) {
            Floats sums[BLOCK_ROWS][2] = {0};
            FOR (at, depth) {
                const Floats *line = (const Floats *)(right + at * columns + side);
                UNROLL (row, BLOCK_ROWS)
                    UNROLL (half, 2)
                        sums[row][half] += left[(top + row) * down + at * along] * line[half];
            }
            UNROLL (row, BLOCK_ROWS)
                UNROLL (half, 2)
                    ((Floats *)(result + (top + row) * columns + side))[half] = sums[row][half];
        }
    }
}

static void load(float *to, const Head *head, Rows rows, int64_t first, int64_t count) {
    if (head->width < head->wide)
        FOR (at, count * head->wide) to[at] = 0;
    FOR (row, count) read_row(to + row * head->wide, rows, first + row, head->column, head->width);
    Floats *beyond = (Floats *)(to + count * head->wide);
    FOR (at, (ROUND_UP(count, BLOCK) - count) * head->wide / LANES) beyond[at] = 0;
}

static void store(const Head *head, Rows rows, int64_t first, int64_t count) {
    FOR (row, count)
        write_row(head->result + row * head->wide, rows, first + row, head->column, head->width);
}

// scores = asking @ asked.T, for a matrix with the queries' rows and one with the keys'.
static void compare(const Head *head, float *scores, const float *asking, const float *asked) {
    int64_t wide = head->wide, places = head->places;
    float *restrict transposed = head->transposed;
    for (int64_t key = 0; key < places; key += LANES)
        for (int64_t at = 0; at < wide; at += LANES)
            transpose(transposed + at * places + key, places, asked + key * wide + at, wide);
    multiply_small(scores, asking, wide, 1, transposed, head->queries, head->width, places);
}

// result = weights @ values, with a row for each query.
static void mix(const Head *head, const float *weights, const float *values) {
    multiply_small(head->result, weights, head->places, 1, values, head->queries, head->keys,
                   head->wide);
}

// result = weights.T @ values, with a row for each key.
static void mix_back(const Head *head, const float *weights, const float *values) {
    multiply_small(head->result, weights, 1, head->places, values, head->keys, head->queries,
                   head->wide);
}

// Load a task's head, and make its probabilities.
static Head begin(const Attention *attention, int64_t task, int64_t thread) {
    int64_t sentence = task / attention->heads, size = matrix_size(attention);
    const int64_t *queries = attention->query_starts + sentence,
                  *keys = attention->key_starts + sentence;
    float *free = attention->scratch + thread * thread_size(attention);
    Head head = {
        .first_query = queries[0],
        .queries = queries[1] - queries[0],
        .first_key = keys[0],
        .keys = keys[1] - keys[0],
        .column = task % attention->heads * attention->width,
        .width = attention->width,
        .wide = ROUND_UP(attention->width, BLOCK),
        .places = ROUND_UP(keys[1] - keys[0], BLOCK),
        .query = free,
        .key = free + size,
        .value = free + 2 * size,
        .mixed = free + 3 * size,
        .transposed = free + 4 * size,
        .result = free + 5 * size,
        .probabilities = free + 6 * size,
        .slopes = free + 6 * size + square_size(attention),
    };
    load(head.query, &head, attention->query, head.first_query, head.queries);
    load(head.key, &head, attention->key, head.first_key, head.keys);
    load(head.value, &head, attention->value, head.first_key, head.keys);
    compare(&head, head.probabilities, head.query, head.key);

    float scale = attention->scale, highest;
    Ints lanes;
    FOR (lane, LANES) lanes[lane] = lane;
    FOR (row, head.queries) {
        Floats *scores = (Floats *)(head.probabilities + row * head.places);
        int32_t seen = attention->causal ? row + 1 : head.keys, count = COUNT(seen, LANES);
        FOR (at, count) scores[at] *= scale;
        if (attention->bias) {
            int64_t first = first_distance(attention, task % attention->heads, row);
            FOR (key, seen)
                head.probabilities[row * head.places + key] += attention->bias[first + key];
        }
        scores[count - 1] =
            lanes < seen - (count - 1) * LANES ? scores[count - 1] : -__builtin_inff();
        float inverse = 1 / exponentiate(scores, count, &highest);
        FOR (at, head.places / LANES) scores[at] = at < count ? scores[at] * inverse : 0;
    }
    return head;
}

static void go_forward(const void *work, int64_t task, int64_t thread) {
    const Attention *attention = work;
    Head head = begin(attention, task, thread);
    mix(&head, head.probabilities, head.value);
    store(&head, attention->mixed, head.first_query, head.queries);
}

static void go_backward(const void *work, int64_t task, int64_t thread) {
    const Attention *attention = work;
    Head head = begin(attention, task, thread);
    load(head.mixed, &head, attention->mixed, head.first_query, head.queries);
    mix_back(&head, head.probabilities, head.mixed);
    store(&head, attention->value_gradient, head.first_key, head.keys);

    compare(&head, head.slopes, head.mixed, head.value);
    float scale = attention->scale;
    FOR (row, head.queries) {
        Floats *slopes = (Floats *)(head.slopes + row * head.places), sums = 0;
        const Floats *probabilities = (Floats *)(head.probabilities + row * head.places);
        FOR (at, head.places / LANES) sums += slopes[at] * probabilities[at];
        float mean = total(sums);
        FOR (at, head.places / LANES) slopes[at] = (slopes[at] - mean) * probabilities[at] * scale;
        if (attention->bias) {
            float *gradient = attention->bias_gradient + first_distance(attention, task, row);
            FOR (key, head.keys) gradient[key] += head.slopes[row * head.places + key] / scale;
        }
    }
    mix(&head, head.slopes, head.key);
    store(&head, attention->query_gradient, head.first_query, head.queries);
    mix_back(&head, head.slopes, head.query);
    store(&head, attention->key_gradient, head.first_key, head.keys);
}

void attend(Attention *attention, float *scratch, int64_t threads) {
    attention->scratch = scratch;
    Task *run = attention->query_gradient.start ? go_backward : go_forward;
    share_out(run, attention, attention->sentences * attention->heads, threads);
}

// Label-smoothed cross-entropy and its gradient, a row at a time while that row is in the cache.

#include "vectors.h"

enum { TASK_ROWS = 16 };

typedef struct {
    Rows logits;  // they are replaced by the gradient
    const int64_t *labels;
    float *losses;
    int64_t rows, classes;
    float smoothing, *scratch;
} CrossEntropy;

int64_t cross_entropy_scratch(const CrossEntropy *loss, int64_t threads) {
    return sizeof(float) * ROUND_UP(loss->classes, LANES) * threads;
}

static void score_rows(const void *work, int64_t task, int64_t thread) {
    const CrossEntropy *loss = work;
    int64_t classes = loss->classes, count = COUNT(classes, LANES);
    float *scores = loss->scratch + thread * count * LANES, smoothing = loss->smoothing, highest;
    Floats *vectors = (Floats *)scores;
    for (int64_t row = task * TASK_ROWS; row < MIN(loss->rows, (task + 1) * TASK_ROWS); row++) {
        Floats sums = vectors[count - 1] = 0;
        read_row(scores, loss->logits, row, 0, classes);
        FOR (at, count) sums += vectors[at];
        float wanted =
            (1 - smoothing) * scores[loss->labels[row]] + smoothing * total(sums) / classes;
        FOR (at, count * LANES - classes) scores[classes + at] = -__builtin_inff();
        float sum = exponentiate(vectors, count, &highest);
        loss->losses[row] = highest - wanted + __builtin_logf(sum);
        FOR (at, count) vectors[at] = vectors[at] * (1 / sum) - smoothing / classes;
        scores[loss->labels[row]] -= 1 - smoothing;
        write_row(scores, loss->logits, row, 0, classes);
    }
}

void cross_entropy(CrossEntropy *loss, float *scratch, int64_t threads) {
    loss->scratch = scratch;
    share_out(score_rows, loss, COUNT(loss->rows, TASK_ROWS), threads);
}

// What the kernels share: vectors of LANES numbers, and PyTorch's threads.

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define COUNT(size, each) (((size) + (each)-1) / (each))
#define ROUND_UP(size, each) (COUNT(size, each) * (each))
#define FOR(index, count) for (int64_t index = 0; index < (count); index++)
#define UNROLL(index, count) _Pragma("clang loop unroll(full)") FOR (index, count)

typedef float Floats __attribute__((ext_vector_type(LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((ext_vector_type(LANES), aligned(4), may_alias));

INLINE float total(Floats numbers) {
#pragma clang fp reassociate(on)
    float sum = 0;
    UNROLL (lane, LANES) sum += numbers[lane];
    return sum;
}

INLINE void copy(float *restrict to, const float *restrict from, int64_t count) {
    FOR (at, count / LANES) ((Floats *)to)[at] = ((const Floats *)from)[at];
    for (int64_t at = count / LANES * LANES; at < count; at++) to[at] = from[at];
}

// Of a square of LANES rows of 32-bit words. The strides count words.
INLINE void transpose(void *to, int64_t to_stride, const void *from, int64_t from_stride) {
    typedef int32_t Two __attribute__((ext_vector_type(2 * LANES)));
    Ints rows[LANES];
    UNROLL (row, LANES) rows[row] = *(const Ints *)((const int32_t *)from + row * from_stride);
    // Each round moves one bit of a word's column into its row.
    UNROLL (round, __builtin_ctz(LANES)) {
        Two pairs[LANES / 2];
        UNROLL (at, LANES / 2) pairs[at].lo = rows[2 * at], pairs[at].hi = rows[2 * at + 1];
        UNROLL (at, LANES / 2) rows[at] = pairs[at].even, rows[LANES / 2 + at] = pairs[at].odd;
    }
    UNROLL (row, LANES) *(Ints *)((int32_t *)to + row * to_stride) = rows[row];
}

// Adding this leaves a float's nearest integer in its low bits.
static const float ROUNDER = 0x1.8p23f;

// exp(x) for x <= 0, to a float's precision. Below -80 it is 0, so that no denormal arises.
INLINE Floats exponential(Floats x) {
    Floats shifted = x * 1.44269504f + ROUNDER, twos = shifted - ROUNDER;
    Floats rest = x - twos * 0.693359375f + twos * 2.12194440e-4f, series = 1.0f / 720;
    series = ((series * rest + 1.0f / 120) * rest + 1.0f / 24) * rest + 1.0f / 6;
    series = ((series * rest + 0.5f) * rest + 1) * rest + 1;
    Floats power = (Floats)((((Ints)shifted & 255) + 127 & 255) << 23);
    return (Floats)((Ints)(series * power) & ~(x < -80));
}

// Replace `count` vectors of scores with exp(score - highest). Returns the sum of those.
INLINE float exponentiate(Floats *scores, int64_t count, float *highest) {
    Floats highs = scores[0], sums = 0;
    FOR (at, count) highs = scores[at] > highs ? scores[at] : highs;
    float high = *highest = __builtin_reduce_max(highs);
    FOR (at, count) sums += scores[at] = exponential(scores[at] - high);
    return total(sums);
}

// Rows of float32, or of bfloat16 if `half`. The stride counts numbers.
typedef struct {
    void *start;
    int64_t stride, half;
} Rows;

INLINE void read_row(float *restrict to, Rows rows, int64_t row, int64_t first, int64_t count) {
    int64_t at = row * rows.stride + first;
    if (rows.half) {
        FOR (i, count)
            to[i] = __builtin_bit_cast(float, (uint32_t)((uint16_t *)rows.start)[at + i] << 16);
    } else {
        copy(to, (float *)rows.start + at, count);
    }
}

INLINE void write_row(const float *restrict from, Rows rows, int64_t row, int64_t first,
                      int64_t count) {
    int64_t at = row * rows.stride + first;
    if (rows.half) {
        FOR (i, count) {
            uint32_t bits = __builtin_bit_cast(uint32_t, from[i]);
            uint32_t rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
            ((uint16_t *)rows.start)[at + i] = from[i] == from[i] ? rounded : 0x7fc0;
        }
    } else {
        copy((float *)rows.start + at, from, count);
    }
}

// `torch_parallel_for`, of PyTorch's stable C interface. A second pool would fight with its own.
__attribute__((weak))
int32_t (*parallel_for)(int64_t, int64_t, int64_t, void (*)(int64_t, int64_t, void *), void *);

typedef void Task(const void *work, int64_t task, int64_t thread);

typedef struct {
    Task *run;
    const void *work;
    int64_t tasks, next;
} Queue;

static void take_tasks(int64_t thread, int64_t end, void *shared) {
    Queue *queue = shared;
    for (int64_t task;
         (task = __atomic_fetch_add(&queue->next, 1, __ATOMIC_RELAXED)) < queue->tasks;)
        queue->run(queue->work, task, thread);
}

// No two tasks write the same number, so the result is the same on any number of threads.
static void share_out(Task *run, const void *work, int64_t tasks, int64_t threads) {
    parallel_for(0, MIN(threads, tasks), 1, take_tasks, &(Queue){run, work, tasks, 0});
}

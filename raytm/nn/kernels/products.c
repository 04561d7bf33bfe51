// Products of float32 matrices, made in 16-bit integers, which x86 multiplies twice as fast.
//
// Both factors are read as lines: the left one's rows and the right one's columns. Each stretch of
// DEPTH numbers of a line is scaled to a Euclidean length just under 2^15, and rounded. By the
// Cauchy-Schwarz inequality no sum of products then passes 2^30, whatever the numbers are. The
// rounding errs by 0.014% of the stretch's root mean square, which is an eighth of bfloat16's
// error.

#include "vectors.h"

enum {
    DEPTH = 256,
    PAIRS = DEPTH / 2,
    PANEL = 2 * LANES,    // lines that are interleaved, so that two vectors hold a pair from each
    AT_ONCE = LANES / 2,  // rows whose sums stay in registers
    TILE = 64,            // the side of one task's part of the result
    STRIPE = 256,         // the lines that one task rounds
};

typedef struct {
    int32_t pairs[PAIRS][PANEL];
    float scales[PANEL];
} Panel;

typedef struct {
    const float *start;
    int64_t lines, matrix_stride, line_stride, depth_stride;
    Panel *panels;  // by matrix, stretch and line
} Factor;

typedef struct {
    Factor left, right;
    int64_t matrices, depth, symmetric;
    const float *bias;
    float *result;
} Product;

INLINE Panel *panels_of(const Product *product, const Factor *factor, int64_t matrix,
                        int64_t stretch) {
    int64_t stretches = COUNT(product->depth, DEPTH);
    return factor->panels + (matrix * stretches + stretch) * COUNT(factor->lines, PANEL);
}

// The addend covers squares that underflow. A number that is not finite spoils its scale, and so
// the result.
INLINE float scale_of(float squares) { return (__builtin_sqrtf(squares) + 1e-17f) / 32700; }

INLINE uint32_t nearest(float number) { return __builtin_bit_cast(uint32_t, number + ROUNDER); }

// For lines whose numbers are adjacent.
static void round_along(const float *from, int64_t stride, int64_t lines, int64_t depth,
                        Panel *panels) {
    FOR (line, lines) {
        const float *numbers = from + line * stride;
        Panel *panel = panels + line / PANEL;
        union {
            uint16_t numbers[DEPTH + 1];
            int32_t pairs[PAIRS];
        } rounded;
        float squares = 0;
        {
#pragma clang fp reassociate(on)
            FOR (at, depth) squares += numbers[at] * numbers[at];
        }
        float inverse = 1 / (panel->scales[line % PANEL] = scale_of(squares));
        FOR (at, depth) rounded.numbers[at] = nearest(numbers[at] * inverse);
        rounded.numbers[depth] = 0;
        FOR (pair, COUNT(depth, 2)) panel->pairs[pair][line % PANEL] = rounded.pairs[pair];
    }
}

// For lines that are adjacent to each other.
static void round_across(const float *from, int64_t stride, int64_t lines, int64_t depth,
                         Panel *panels) {
    static const float nothing[STRIPE];
    float inverses[STRIPE] = {0};
    FOR (at, depth)
        FOR (line, lines) inverses[line] += from[at * stride + line] * from[at * stride + line];
    FOR (line, lines)
        inverses[line] = 1 / (panels[line / PANEL].scales[line % PANEL] = scale_of(inverses[line]));
    FOR (pair, COUNT(depth, 2)) {
        const float *even = from + 2 * pair * stride,
                    *odd = 2 * pair + 1 < depth ? even + stride : nothing;
        int32_t pairs[STRIPE];
        FOR (line, lines)
            pairs[line] = (nearest(even[line] * inverses[line]) & 0xffff) |
                          nearest(odd[line] * inverses[line]) << 16;
        FOR (line, ROUND_UP(lines, PANEL) - lines) pairs[lines + line] = 0;
        FOR (panel, COUNT(lines, PANEL))
            __builtin_memcpy_inline(panels[panel].pairs[pair], pairs + panel * PANEL, 4 * PANEL);
    }
}

static void round_stripe(const void *work, int64_t task, int64_t thread) {
    const Product *product = work;
    int64_t lefts = COUNT(product->left.lines, STRIPE),
            stripes = lefts + COUNT(product->right.lines, STRIPE);
    int64_t stretches = COUNT(product->depth, DEPTH), stripe = task % stripes;
    int64_t stretch = task / stripes % stretches, matrix = task / stripes / stretches;
    const Factor *factor = stripe < lefts ? &product->left : &product->right;
    int64_t first = (stripe < lefts ? stripe : stripe - lefts) * STRIPE;
    int64_t lines = MIN(STRIPE, factor->lines - first),
            depth = MIN(DEPTH, product->depth - stretch * DEPTH);
    const float *from = factor->start + matrix * factor->matrix_stride +
                        first * factor->line_stride + stretch * DEPTH * factor->depth_stride;
    Panel *panels = panels_of(product, factor, matrix, stretch) + first / PANEL;
    // Lines that only fill the last panel count for nothing.
    FOR (line, PANEL) panels[(lines - 1) / PANEL].scales[line] = 0;
    if (factor->depth_stride == 1) {
        round_along(from, factor->line_stride, lines, depth, panels);
    } else {
        round_across(from, factor->depth_stride, lines, depth, panels);
    }
}

// Add each lane's two products of 16-bit numbers to its sum. The compiler, left to itself, regroups
// the sums until they no longer fit in registers.
INLINE Ints add_pairs(Ints sums, Ints left, Ints right) {
#if LANES == 16 && !defined(__AVX512BW__)
    // So that any CPU can test the wider layout.
    sums += (left << 16 >> 16) * (right << 16 >> 16) + (left >> 16) * (right >> 16);
#else
    typedef short Shorts __attribute__((vector_size(4 * LANES)));
#if LANES == 16
    sums += (Ints)__builtin_ia32_pmaddwd512((Shorts)left, (Shorts)right);
#else
    sums += (Ints)__builtin_ia32_pmaddwd256((Shorts)left, (Shorts)right);
#endif
    __asm__("" : "+v"(sums));
#endif
    return sums;
}

INLINE void add_panels(const Panel *left, const Panel *right, int64_t pairs, float *tile) {
    for (int64_t first = 0; first < PANEL; first += AT_ONCE) {
        Ints sums[AT_ONCE][2] = {0};
#pragma clang loop unroll_count(4)
        FOR (pair, pairs) {
            const Ints *columns = (const Ints *)right->pairs[pair];
            UNROLL (row, AT_ONCE)
                UNROLL (half, 2)
                    sums[row][half] =
                        add_pairs(sums[row][half], left->pairs[pair][first + row], columns[half]);
        }
        UNROLL (row, AT_ONCE)
            UNROLL (half, 2) {
                Floats scales = ((const Floats *)right->scales)[half] * left->scales[first + row];
                ((Floats *)(tile + (first + row) * TILE))[half] +=
                    __builtin_convertvector(sums[row][half], Floats) * scales;
            }
    }
}

static void multiply_tile(const void *work, int64_t task, int64_t thread) {
    const Product *product = work;
    int64_t height = product->left.lines, width = product->right.lines;
    int64_t across = COUNT(width, TILE), down = COUNT(height, TILE), matrix = task / across / down;
    int64_t top = task / across % down * TILE, side = task % across * TILE;
    int64_t rows = MIN(TILE, height - top), columns = MIN(TILE, width - side);
    int mirrored = product->symmetric && side < top;
    if (product->symmetric && side > top) return;

    float tile[TILE][TILE] __attribute__((aligned(64))) = {0};
    FOR (stretch, COUNT(product->depth, DEPTH)) {
        const Panel *left = panels_of(product, &product->left, matrix, stretch) + top / PANEL;
        const Panel *right = panels_of(product, &product->right, matrix, stretch) + side / PANEL;
        int64_t pairs = COUNT(MIN(DEPTH, product->depth - stretch * DEPTH), 2);
        FOR (row, COUNT(rows, PANEL))
            FOR (column, COUNT(columns, PANEL))
                add_panels(left + row, right + column, pairs, &tile[row * PANEL][column * PANEL]);
    }
    float *restrict result = product->result + matrix * height * width;
    FOR (row, rows) {
        float *to = result + (top + row) * width + side;
        if (product->bias)
            FOR (column, columns) tile[row][column] += product->bias[side + column];
        FOR (column, columns) to[column] = tile[row][column];
    }
    if (mirrored)
        FOR (column, columns)
            FOR (row, rows) result[(side + column) * width + top + row] = tile[row][column];
}

INLINE int64_t panel_count(const Product *product, const Factor *factor) {
    return product->matrices * COUNT(product->depth, DEPTH) * COUNT(factor->lines, PANEL);
}

int64_t multiply_scratch(const Product *product, int64_t threads) {
    return sizeof(Panel) *
           (panel_count(product, &product->left) + panel_count(product, &product->right));
}

void multiply(Product *product, Panel *scratch, int64_t threads) {
    int64_t height = product->left.lines, width = product->right.lines;
    int64_t stripes = COUNT(height, STRIPE) + COUNT(width, STRIPE);
    product->left.panels = scratch;
    product->right.panels = scratch + panel_count(product, &product->left);
    share_out(round_stripe, product, product->matrices * COUNT(product->depth, DEPTH) * stripes,
              threads);
    share_out(multiply_tile, product, product->matrices * COUNT(height, TILE) * COUNT(width, TILE),
              threads);
}

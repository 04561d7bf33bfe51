// Products of float32 matrices, made in float32 or in 16-bit integers, which x86 multiplies twice
// as fast.
//
// Both factors are read as lines: the left one's rows and the right one's columns. They are packed
// into words, each of which holds one float or two integers. For integers, each stretch of a line
// is scaled to a Euclidean length just under 2^15, and rounded. By the Cauchy-Schwarz inequality no
// sum of products then passes 2^30, whatever the numbers are. The rounding errs by 0.014% of the
// stretch's root mean square, which is an eighth of bfloat16's error.

#include "vectors.h"

enum {
    WORDS = 128,          // of a line in one stretch
    PANEL = 2 * LANES,    // lines that are interleaved, so that two vectors hold a word from each
    AT_ONCE = LANES / 2,  // rows whose sums stay in registers
    TILE = 64,            // the side of one task's part of the result
    STRIPE = 256,         // the lines that one task packs
    AHEAD = 4,            // rows that are fetched before they are packed
};

typedef struct {
    int32_t words[WORDS][PANEL];
    float scales[PANEL];
} __attribute__((aligned(64))) Panel;

typedef struct {
    const float *start;
    int64_t lines, matrix_stride, line_stride, depth_stride;
    Panel *panels;  // by matrix, stretch and line
} Factor;

typedef struct {
    Factor left, right;
    int64_t matrices, depth, symmetric, in_word;  // a word holds 1 float or 2 integers
    const float *bias;
    float *result;
} Product;

INLINE int64_t stretches_of(const Product *product) {
    return COUNT(product->depth, WORDS * product->in_word);
}

INLINE int64_t depth_of(const Product *product, int64_t stretch) {
    return MIN(WORDS * product->in_word, product->depth - stretch * WORDS * product->in_word);
}

INLINE Panel *panels_of(const Product *product, const Factor *factor, int64_t matrix,
                        int64_t stretch) {
    int64_t in_stretch = COUNT(factor->lines, PANEL);
    return factor->panels + (matrix * stretches_of(product) + stretch) * in_stretch;
}

// The addend covers squares that underflow. A number that is not finite spoils its scale, and so
// the result.
INLINE float scale_of(float squares) { return (__builtin_sqrtf(squares) + 1e-17f) / 32700; }

INLINE uint32_t nearest(float number) { return __builtin_bit_cast(uint32_t, number + ROUNDER); }

// Start bringing these into the cache. They need not exist.
INLINE void fetch(const float *numbers, int64_t count) {
    for (int64_t at = 0; at < count; at += 16) __builtin_prefetch(numbers + at);
}

typedef union {
    float floats[WORDS];
    uint16_t integers[2 * WORDS];
    int32_t words[WORDS];
} Stretch;

// Returns the scale.
INLINE float round_stretch(const float *restrict numbers, int64_t depth, Stretch *restrict to) {
    float squares = 0;
    {
#pragma clang fp reassociate(on)
        FOR (at, depth) squares += numbers[at] * numbers[at];
    }
    float scale = scale_of(squares), inverse = 1 / scale;
    FOR (at, depth) to->integers[at] = nearest(numbers[at] * inverse);
    if (depth % 2) to->integers[depth] = 0;
    return scale;
}

// For lines whose numbers are adjacent.
static void pack_along(const float *from, int64_t stride, int64_t lines, int64_t depth,
                       int64_t in_word, Panel *panels) {
    for (int64_t first = 0; first < ROUND_UP(lines, PANEL); first += LANES) {
        Panel *panel = panels + first / PANEL;
        float *scales = panel->scales + first % PANEL;
        Stretch stretches[LANES] __attribute__((aligned(64)));
        FOR (line, LANES) {
            const float *numbers = from + (first + line) * stride;
            fetch(numbers + AHEAD * stride, depth);
            if (first + line >= lines) {
                scales[line] = 0;
                FOR (at, WORDS) stretches[line].words[at] = 0;
            } else if (in_word == 1) {
                FOR (at, depth) stretches[line].floats[at] = numbers[at];
            } else {
                scales[line] = round_stretch(numbers, depth, stretches + line);
            }
        }
        for (int64_t word = 0; word < COUNT(depth, in_word); word += LANES)
            transpose(&panel->words[word][first % PANEL], PANEL, &stretches->words[word], WORDS);
    }
}

// For lines that are adjacent to each other.
static void pack_across(const float *from, int64_t stride, int64_t lines, int64_t depth,
                        int64_t in_word, Panel *panels) {
    static const float nothing[STRIPE];
    float inverses[STRIPE] = {0};
    if (in_word == 2) {
        FOR (at, depth) {
            const float *numbers = from + at * stride;
            fetch(numbers + AHEAD * stride, lines);
            FOR (line, lines) inverses[line] += numbers[line] * numbers[line];
        }
        FOR (line, ROUND_UP(lines, PANEL)) {
            float scale = panels[line / PANEL].scales[line % PANEL] = scale_of(inverses[line]);
            inverses[line] = 1 / scale;
        }
    }
    int32_t words[STRIPE] __attribute__((aligned(64))) = {0};
    FOR (word, COUNT(depth, in_word)) {
        const float *even = from + in_word * word * stride,
                    *odd = 2 * word + 1 < depth ? even + stride : nothing;
        if (in_word == 1) {
            FOR (line, lines) words[line] = __builtin_bit_cast(int32_t, even[line]);
        } else {
            FOR (line, lines)
                words[line] = (nearest(even[line] * inverses[line]) & 0xffff) |
                              nearest(odd[line] * inverses[line]) << 16;
        }
        FOR (panel, COUNT(lines, PANEL))
            __builtin_memcpy_inline(panels[panel].words[word], words + panel * PANEL, 4 * PANEL);
    }
}

static void pack_stripe(const void *work, int64_t task, int64_t thread) {
    const Product *product = work;
    int64_t lefts = COUNT(product->left.lines, STRIPE),
            stripes = lefts + COUNT(product->right.lines, STRIPE);
    int64_t stretches = stretches_of(product), stripe = task % stripes;
    int64_t stretch = task / stripes % stretches, matrix = task / stripes / stretches;
    const Factor *factor = stripe < lefts ? &product->left : &product->right;
    int64_t first = (stripe < lefts ? stripe : stripe - lefts) * STRIPE;
    int64_t lines = MIN(STRIPE, factor->lines - first), depth = depth_of(product, stretch);
    const float *from = factor->start + matrix * factor->matrix_stride +
                        first * factor->line_stride +
                        stretch * WORDS * product->in_word * factor->depth_stride;
    Panel *panels = panels_of(product, factor, matrix, stretch) + first / PANEL;
    if (factor->depth_stride == 1) {
        pack_along(from, factor->line_stride, lines, depth, product->in_word, panels);
    } else {
        pack_across(from, factor->depth_stride, lines, depth, product->in_word, panels);
    }
}

// Add each lane's two products of 16-bit numbers to its sum. The compiler, left to itself, regroups
// the sums until they no longer fit in registers.
INLINE Ints add_pairs(Ints sums, Ints left, Ints right) {
    typedef short Shorts __attribute__((vector_size(4 * LANES)));
#if LANES == 16 && !defined(__AVX512BW__)
    // So that any CPU can test the wider layout.
    return sums + (left << 16 >> 16) * (right << 16 >> 16) + (left >> 16) * (right >> 16);
#elif LANES == 16 && defined(__AVX512VNNI__)
    __asm__("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(left), "v"(right));
#elif LANES == 16
    sums += (Ints)__builtin_ia32_pmaddwd512((Shorts)left, (Shorts)right);
#else
    sums += (Ints)__builtin_ia32_pmaddwd256((Shorts)left, (Shorts)right);
#endif
    __asm__("" : "+v"(sums));
    return sums;
}

INLINE Ints add_floats(Ints sums, Ints left, Ints right) {
    return (Ints)((Floats)sums + (Floats)left * (Floats)right);
}

// Add two panels' product to the tile. The tile's place in the result is fetched meanwhile.
INLINE void add_panels(const Panel *left, const Panel *right, int64_t words, int64_t in_word,
                       float *tile, float *result, int64_t width) {
    for (int64_t first = 0; first < PANEL; first += AT_ONCE) {
        UNROLL (row, AT_ONCE) fetch(result + (first + row) * width, PANEL);
        Ints sums[AT_ONCE][2] = {0};
#pragma clang loop unroll_count(4)
        FOR (word, words) {
            const Ints *columns = (const Ints *)right->words[word];
            UNROLL (row, AT_ONCE)
                UNROLL (half, 2)
                    sums[row][half] = (in_word == 1 ? add_floats : add_pairs)(
                        sums[row][half], left->words[word][first + row], columns[half]);
        }
        UNROLL (row, AT_ONCE)
            UNROLL (half, 2) {
                Floats *to = (Floats *)(tile + (first + row) * TILE) + half;
                if (in_word == 1) {
                    *to += (Floats)sums[row][half];
                } else {
                    *to += __builtin_convertvector(sums[row][half], Floats) *
                           (((const Floats *)right->scales)[half] * left->scales[first + row]);
                }
            }
    }
}

static void multiply_tile(const void *work, int64_t task, int64_t thread) {
    const Product *product = work;
    int64_t height = product->left.lines, width = product->right.lines;
    int64_t across = COUNT(width, TILE), down = COUNT(height, TILE), matrix = task / across / down;
    int64_t top = task / across % down * TILE, side = task % across * TILE;
    int64_t rows = MIN(TILE, height - top), columns = MIN(TILE, width - side);
    if (product->symmetric && side > top) return;

    float tile[TILE][TILE] __attribute__((aligned(64))) = {0};
    float *restrict result = product->result + matrix * height * width;
    FOR (stretch, stretches_of(product)) {
        const Panel *left = panels_of(product, &product->left, matrix, stretch) + top / PANEL;
        const Panel *right = panels_of(product, &product->right, matrix, stretch) + side / PANEL;
        int64_t words = COUNT(depth_of(product, stretch), product->in_word);
        FOR (row, COUNT(rows, PANEL))
            FOR (column, COUNT(columns, PANEL)) {
                float *part = &tile[row * PANEL][column * PANEL];
                float *place = result + (top + row * PANEL) * width + side + column * PANEL;
                if (product->in_word == 1) {
                    add_panels(left + row, right + column, words, 1, part, place, width);
                } else {
                    add_panels(left + row, right + column, words, 2, part, place, width);
                }
            }
    }
    FOR (row, rows) {
        if (product->bias) FOR (column, columns) tile[row][column] += product->bias[side + column];
        copy(result + (top + row) * width + side, tile[row], columns);
    }
    if (product->symmetric && side < top) {
        float turned[TILE][TILE] __attribute__((aligned(64)));
        for (int64_t row = 0; row < TILE; row += LANES)
            for (int64_t column = 0; column < TILE; column += LANES)
                transpose(&turned[column][row], TILE, &tile[row][column], TILE);
        FOR (column, columns) copy(result + (side + column) * width + top, turned[column], rows);
    }
}

INLINE int64_t panel_count(const Product *product, const Factor *factor) {
    return product->matrices * stretches_of(product) * COUNT(factor->lines, PANEL);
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
    share_out(pack_stripe, product, product->matrices * stretches_of(product) * stripes, threads);
    share_out(multiply_tile, product, product->matrices * COUNT(height, TILE) * COUNT(width, TILE),
              threads);
}

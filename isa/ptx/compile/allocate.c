// Gives each value registers. Values are taken in the order in which they begin, and each gets the
// lowest registers that are free whenever it is live, after those that a move to or from it would
// prefer. A scoreboard only makes a read wait for a write, so reusing a register costs no time.
//
// A callee has its registers already, and a value that is live across a call keeps clear of them.
// What finds no room lives in the frame instead: so does everything across a recursive call.
#include "isa/ptx/compile/liveness.h"
#include "isa/ptx/compile/passes.h"
#include "isa/ptx/compile/spill.h"

enum { HOMELESS = -1, WORD_MOMENTS = 64 };

typedef struct {
    uint32_t cell, other;
} Copy;

typedef struct {
    uint64_t rank;
    uint32_t first;
} Turn;

typedef struct {
    Routine *routine;
    Liveness liveness;
    uint64_t *busy[LOCATION_COUNT]; // a bit for each moment; NULL until something is there
    int *home;                      // each cell's location, numbered as in Uses
    GArray *copies;                 // sorted by `cell`, and each listed both ways
    uint32_t *first_copy;           // for each cell
} Allocator;

static uint64_t moments_in_word(Stretch stretch, uint32_t word) {
    uint32_t start = word * WORD_MOMENTS;
    uint64_t from = UINT64_MAX << (stretch.from > start ? stretch.from - start : 0);
    return stretch.to - start >= WORD_MOMENTS ? from : from & ~(UINT64_MAX << (stretch.to - start));
}

static void occupy(Allocator *a, int location, Stretch stretch) {
    if (!a->busy[location])
        a->busy[location] = g_new0(uint64_t, MOMENTS * a->routine->steps->len / WORD_MOMENTS + 1);
    for (uint32_t word = stretch.from / WORD_MOMENTS; word * WORD_MOMENTS < stretch.to; word++)
        a->busy[location][word] |= moments_in_word(stretch, word);
}

static bool is_free(const Allocator *a, int location, uint32_t cell) {
    const uint64_t *busy = a->busy[location];
    if (busy)
        FOR_EACH_STRETCH (stretch, &a->liveness, cell)
            for (uint32_t word = stretch->from / WORD_MOMENTS; word * WORD_MOMENTS < stretch->to;
                 word++)
                if (busy[word] & moments_in_word(*stretch, word))
                    return false;
    return true;
}

// Pairs and vectors are aligned, as on a card.
static bool fits(const Allocator *a, uint32_t first, int location) {
    const Cell *value = routine_cell(a->routine, first);
    bool fit = value->is_predicate ? location < LOCATION_COUNT
                                   : location >= 0 && location % value->words == 0 &&
                                         location + value->words <= MAX_REGISTERS;
    for (int word = 0; fit && word < value->words; word++)
        fit = is_free(a, location + word, first + (uint32_t)word);
    return fit;
}

static void settle(Allocator *a, uint32_t first, int location) {
    for (int word = 0; word < routine_cell(a->routine, first)->words; word++) {
        a->home[first + (uint32_t)word] = location + word;
        FOR_EACH_STRETCH (stretch, &a->liveness, first + (uint32_t)word)
            occupy(a, location + word, *stretch);
    }
}

// Puts the values that are copied to or from this one in the same registers, where they fit.
static void settle_copies(Allocator *a, uint32_t first) {
    g_autoptr(GArray) settled = g_array_new(false, false, sizeof first);
    g_array_append_val(settled, first);
    for (unsigned i = 0; i < settled->len; i++) {
        uint32_t value = g_array_index(settled, uint32_t, i);
        uint32_t end = a->first_copy[value + routine_cell(a->routine, value)->words];
        for (uint32_t c = a->first_copy[value]; c < end; c++) {
            Copy copy = g_array_index(a->copies, Copy, c);
            uint32_t other = routine_cell(a->routine, copy.other)->first;
            int location = a->home[copy.cell] - (int)(copy.other - other);
            if (a->home[other] == HOMELESS && fits(a, other, location)) {
                settle(a, other, location);
                g_array_append_val(settled, other);
            }
        }
    }
}

static bool is_plain_move(const Instruction *code) {
    return code->opcode == OP_MOV && code->src[0].kind == code->dst[0].kind &&
           !code->src[0].negated && !code->src[0].absolute;
}

static int compare_copies(const void *first, const void *second) {
    const Copy *a = first, *b = second;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

static void list_copies(Allocator *a) {
    for (unsigned i = 0; i < a->routine->steps->len; i++) {
        const Instruction *code = &routine_step(a->routine, i)->code;
        uint32_t to = code->dst[0].index, from = code->src[0].index;
        if (is_plain_move(code))
            g_array_append_vals(a->copies, (Copy[]){{to, from}, {from, to}}, 2);
    }
    g_array_sort(a->copies, compare_copies);
    for (uint32_t cell = 0, c = 0; cell <= a->routine->cells->len; cell++) {
        while (c < a->copies->len && g_array_index(a->copies, Copy, c).cell < cell)
            c++;
        a->first_copy[cell] = c;
    }
}

static void reserve_for_calls(Allocator *a, bool has_stack) {
    const Routine *routine = a->routine;
    if (has_stack)
        occupy(a, STACK_REGISTER, (Stretch){0, MOMENTS * routine->steps->len});
    for (uint32_t i = 0; i < routine->steps->len; i++) {
        const Routine *callee = routine_step(routine, i)->callee;
        Stretch call = {MOMENTS * i + MOMENT_CALL, MOMENTS * i + MOMENT_WRITE};
        for (unsigned r = 0; callee && r < callee->registers; r++)
            occupy(a, (int)r, call);
        for (unsigned p = 0; callee && p < callee->predicates; p++)
            occupy(a, (int)(FIRST_PREDICATE + p), call);
    }
}

static int compare_turns(const void *first, const void *second) {
    const Turn *a = first, *b = second;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

// Values that cannot be spilled come first. Wide ones come before narrow ones, which fill the gaps.
static GArray *list_turns(const Allocator *a) {
    GArray *turns = g_array_new(false, false, sizeof(Turn));
    for (uint32_t first = NO_CELL + 1; first < a->routine->cells->len;) {
        const Cell *value = routine_cell(a->routine, first);
        uint32_t start = UINT32_MAX;
        for (uint32_t cell = first; cell < first + value->words; cell++)
            start = MIN(start, liveness_start(&a->liveness, cell));
        uint64_t class =
            value->fixed != ANY_REGISTER ? 0 : (value->is_brief ? 8 : 16) - value->words;
        if (start != UINT32_MAX)
            g_array_append_vals(turns, &(Turn){class << 32 | start, first}, 1);
        first += value->words;
    }
    g_array_sort(turns, compare_turns);
    return turns;
}

static bool find_home(Allocator *a, uint32_t first) {
    const Cell *value = routine_cell(a->routine, first);
    int end = value->is_predicate ? LOCATION_COUNT : MAX_REGISTERS;
    for (int location = value->is_predicate ? FIRST_PREDICATE : 0; location < end; location++)
        if (fits(a, first, location)) {
            settle(a, first, location);
            return true;
        }
    return false;
}

// Returns whether every value has registers, and marks the first cells of those that have none.
static bool find_homes(Allocator *a, bool *spilled) {
    g_autoptr(GArray) turns = list_turns(a);
    bool complete = true;
    for (unsigned i = 0; i < turns->len; i++) {
        uint32_t first = g_array_index(turns, Turn, i).first;
        if (routine_cell(a->routine, first)->fixed != ANY_REGISTER)
            settle(a, first, routine_cell(a->routine, first)->fixed);
    }
    for (unsigned i = 0; i < turns->len; i++) {
        uint32_t first = g_array_index(turns, Turn, i).first;
        if (a->home[first] == HOMELESS && !find_home(a, first)) {
            spilled[first] = true;
            complete = false;
        } else {
            settle_copies(a, first);
        }
    }
    return complete;
}

static void rename_operands(const Allocator *a) {
    Routine *routine = a->routine;
    for (unsigned i = 0; i < routine->steps->len; i++) {
        Step *step = routine_step(routine, i);
        FOR_EACH_TOUCH (touch, step)
            if (touch->operand)
                touch->operand->index =
                    (uint32_t)a->home[touch->cells.first] -
                    (touch->operand->kind == OPERAND_PREDICATE ? FIRST_PREDICATE : 0);
        if (is_plain_move(&step->code) && step->code.dst[0].index == step->code.src[0].index)
            step_remove(step);
    }
    routine_compact(routine);
    routine->registers = routine->predicates = 0;
    for (unsigned location = 0; location < LOCATION_COUNT; location++)
        if (a->busy[location] && location < FIRST_PREDICATE)
            routine->registers = location + 1;
        else if (a->busy[location])
            routine->predicates = location + 1 - FIRST_PREDICATE;
}

static bool try_to_allocate(Routine *routine, bool has_stack, bool *spilled) {
    uint32_t cells = routine->cells->len;
    g_autofree int *home = g_new(int, cells);
    g_autofree uint32_t *first_copy = g_new(uint32_t, cells + 1);
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(Copy));
    Allocator a = {routine, liveness_of(routine), {0}, home, copies, first_copy};
    for (uint32_t cell = 0; cell < cells; cell++)
        home[cell] = HOMELESS;
    list_copies(&a);
    reserve_for_calls(&a, has_stack);
    bool complete = find_homes(&a, spilled);
    if (complete)
        rename_operands(&a);
    for (unsigned location = 0; location < LOCATION_COUNT; location++)
        g_free(a.busy[location]);
    liveness_clear(&a.liveness);
    return complete;
}

void routine_allocate(Routine *routine, bool has_stack, Symbols *symbols) {
    for (bool complete = false; !complete;) {
        g_autofree bool *spilled = g_new0(bool, routine->cells->len);
        complete = try_to_allocate(routine, has_stack, spilled);
        if (!complete)
            routine_spill(routine, spilled, symbols);
    }
}

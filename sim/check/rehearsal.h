// The inside of a Checker: what its parts share while it rehearses a launch.
#pragma once

#include "sim/check/checker.h"
#include "sim/check/defects.h"
#include "sim/check/order.h"
#include "sim/check/undo.h"
#include "sim/exec/lane_memory.h"
#include "sim/model/pass.h"
#include "sim/model/turns.h"

typedef enum {
    SITE_ARITHMETIC,
    SITE_LOAD,
    SITE_STORE,
    SITE_ATOMIC,
    SITE_MEETING, // a warp operation, whose result comes when all its lanes have
    SITE_CONTROL,
} SiteKind;

// An instruction of the kernel.
typedef struct {
    SiteKind kind;
    uint8_t read_count, write_count;
    uint16_t reads[8], writes[5]; // as in Uses, but scoreboard entries, padded with entry 0
    bool is_strong;               // atomic or volatile, so that two such do not race
    bool is_volatile_data;        // a volatile load that is no test of a flag
    bool is_peek;                 // a load of what a compare-and-swap then checks
    bool is_prepared;             // see step_prepared()
    uint64_t skipped_at;          // see races.c
    bool is_tracked;
    const Region *region; // the global array that it last touched
    Shadow *shadow;
    Provenance first_origin; // of that array's first byte, or 0; see values_memory.c
    uint32_t source;         // that it last gave an uninitialised value; see values.c
} Site;

// Lanes of a warp, for a register or predicate.
typedef struct {
    uint32_t unset;      // that hold nothing, or something made from nothing
    uint32_t has_origin; // that have ever been given such a value
} Validity;

typedef struct {
    BlockOrder order;
    Shadow shared, local;
    Validity *validity;          // for each warp, for each scoreboard entry
    Provenance *origins;         // likewise, for each lane; NULL until needed
    uint32_t excused[MAX_LANES]; // for each warp, the lanes that barriers need not miss
} BlockCheck;

// The lanes of one instruction that go to one shadow.
typedef struct {
    const Op *op;
    Site *site;
    Space space;
    Shadow *shadow;
    const Region *region; // in global memory
    uint32_t lanes;
    unsigned bytes;          // for each lane
    const uint64_t *address; // physical, for each lane
    uint64_t base, stride;   // see touch_offset()
} Touch;

HOT_INLINE uint64_t touch_offset(const Touch *touch, size_t lane) {
    return touch->address[lane] - touch->base + lane * touch->stride;
}

struct Checker {
    Model model;
    SyncWatcher sync_watcher;
    const Memory *memory;
    HostVectors vectors;
    AccessWatcher *access_watcher;
    void *access_context;

    GHashTable *shadows; // of global arrays, by virtual address
    GArray *sources;     // of uninitialised values
    Defects defects;
    Order order;
    Undo undo;
    Diagnostics *failure;  // that ended the last rehearsal
    Diagnostics *failures; // that the real launch then did not have
    bool has_told_failure;
    bool lost_track; // of what has been written, after a failure

    // Of the launch that is being rehearsed:
    Memory stage; // the memory, but with remarks that nobody reads
    Pass pass;
    Executor executor;
    Turns turns;
    bool has_work;
    Site *sites;
    GHashTable *blocks; // a BlockCheck for each unfinished block, by its index
    GArray *repeats;    // for each array that has any; NULL until then
    BlockCheck *block, *spare;
    Validity *validity; // the selected warp's
    const Op *meeting;  // the last warp operation that began
    uint64_t opened_at;
    unsigned restarts;
    bool must_restart, lacks_memory;
};

// Between these two, `stage`, `pass` and `sites` are the launch's.
void checker_open_stage(Checker *checker, const Launch *launch);
void checker_close_stage(Checker *checker);

// For a thread of the running block.
DiagnosticSite checker_site(const Checker *checker, uint32_t thread, uint32_t pc, uint64_t address);

// rehearsal.c: the Model that takes a rehearsal's steps.
void rehearsal_init(Checker *checker, unsigned warp_size);

// sites.c
Site *sites_new(const Plan *plan);
bool opcode_checks_a_peek(Opcode opcode);

// accesses.c
void accesses_check_load(Checker *checker, const Op *op, Site *site);                 // after it
void accesses_check_write(Checker *checker, const Op *op, Site *site, uint32_t mask); // before it
void accesses_save_pages(Checker *checker, const Op *op, Site *site, uint32_t mask); // or only that
void accesses_tell_watcher(Checker *checker, const Op *op, Site *site);

// The array that a lane touches, with its name interned, and the offset in it.
Array touch_array(Checker *checker, const Touch *touch, size_t lane, uint64_t *offset);

// races.c
void races_check(Checker *checker, const Touch *touch);

// advice.c
// `site` is the write that the race is put down to. Equal advice is the same pointer.
const char *advice_for_race(Checker *checker, const Site *site, const Site *other,
                            Distance distance);

// repeats.c
// The lane stores, in global memory, the value that another thread's `earlier` store left there.
void repeats_count(Checker *checker, const Touch *touch, size_t lane, Stamp earlier);
void repeats_judge(Checker *checker); // at the end of the launch

// barriers.c
void barriers_check_arrival(Checker *checker, const Op *op, uint32_t mask);
void barriers_note_exit(Checker *checker, const Op *op, uint32_t mask);
void barriers_check_completion(Checker *checker, unsigned number);
void barriers_check_meeting(Checker *checker, uint32_t lanes);

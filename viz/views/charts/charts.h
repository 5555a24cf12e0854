// The parts of the Charts view.
#pragma once

#include "sim/analysis/findings.h"
#include "sim/analysis/peaks.h"
#include "viz/scale.h"
#include "viz/ui.h"

// A run's figures at the clock.
typedef struct {
    Side *side;
    const char *title;
    Words subject; // of a sentence: "The GPU", "matadd.s"
    Counters counters;
    Roofline roofline;
    const Run *ended; // the finished run, once the clock has passed its last kernel
} Reading;

typedef struct {
    Reading runs[MAX_SIDES];
    unsigned count;
    Work work;
    bool enlarged; // one panel fills the view
} Readings;

// Findings take too long to work out for every frame.
typedef struct {
    Findings findings[MAX_SIDES];
    bool known[MAX_SIDES];
} Verdicts;

#define FOR_EACH_READING(reading, readings)                                                        \
    for (const Reading *reading = (readings)->runs;                                                \
         reading < (readings)->runs + (readings)->count; reading++)

// Each panel draws itself, and says in a sentence what it shows of one run.
void draw_roofline(Ui *ui, Box box, const Readings *readings);
void draw_stalls(Ui *ui, Box box, const Readings *readings);
void draw_occupancy(Ui *ui, Box box, const Readings *readings);
void draw_timeline(Ui *ui, Box box, const Readings *readings);
void draw_findings(Ui *ui, Box box, const Readings *readings);
void write_roofline(const Reading *reading, Work work, GString *out);
void write_stalls(const Reading *reading, GString *out);
void write_occupancy(const Reading *reading, GString *out);
void write_timeline(const Reading *reading, GString *out);
void write_findings(Ui *ui, const Reading *reading, GString *out);

double timeline_height(const Readings *readings);

// Of those that fit the room. There may be `any` although none does.
double findings_height(Ui *ui, Box room, const Readings *readings, bool *any);

bool any_gpu(const Readings *readings);

// "loses 60% of its issue slots waiting for memory."
void write_largest_loss(const Reading *reading, GString *out);

// A table with a bar in each cell: a row for each thing, and a column for each run.
enum { MAX_BAR_ROWS = STALL_COUNT + 1, MAX_BAR_COLUMNS = 2 * MAX_SIDES };

typedef struct {
    double share; // of the column's width
    Words text;
    Colour colour;
    bool bold;
} Bar;

typedef struct {
    const char *label, *explanation;
    Bar bars[MAX_BAR_COLUMNS];
} BarRow;

typedef struct {
    const char *title;
    Words headings[MAX_BAR_COLUMNS];
    BarRow rows[MAX_BAR_ROWS];
    unsigned column_count, row_count;
} BarTable;

unsigned bar_table_rows_that_fit(Box box);
void bar_table_draw(Ui *ui, Box box, const BarTable *table);

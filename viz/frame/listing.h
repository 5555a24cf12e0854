// Source text, folded into rows narrow enough for the panel.
#pragma once

#include "isa/program.h"

typedef enum { ROW_BLANK, ROW_COMMENT, ROW_DIRECTIVE, ROW_INSTRUCTION, ROW_ERROR } RowKind;

typedef struct {
    RowKind kind;
    int line;
    bool first; // of its line
    char *text;
    char *remark; // the comment that ends its line, or NULL
} ListingRow;

// Of ListingRow. Each error follows its line, or stands at the top if that is not listed.
// `program` may be NULL, for text that does not assemble.
GArray *listing_new(char *const *lines, const Program *program, const char *file,
                    const Diagnostics *errors, int columns);

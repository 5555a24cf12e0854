// Ctrl-C. It ends gpusim at once, unless a simulation has asked to stop by itself, so that it can
// say where it was.
#pragma once

#include <stdbool.h>

typedef enum {
    INTERRUPT_AT_ONCE,  // prints a reply that says only "interrupted"
    INTERRUPT_DEFERRED, // is only noted, unless an earlier one has gone unanswered
    INTERRUPT_SILENT,   // prints nothing, since the real reply has begun
} InterruptMode;

void interrupt_install(bool json);
InterruptMode interrupt_set_mode(InterruptMode mode); // returns the one before
bool interrupt_noted(void);

// For a command that goes on after Ctrl-C. Returns false if it was SIGTERM, which stays noted.
bool interrupt_forget(void);

// A deferred SIGTERM is noted as Ctrl-C is, so that temporary files go before it takes effect.
void interrupt_on_termination(void);
void interrupt_end_if_terminated(void);

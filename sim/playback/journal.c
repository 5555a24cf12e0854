#include "sim/playback/journal.h"

enum { MOST_PRINTINGS = 1 << 18 };

typedef struct {
    Instant at;
    size_t start, length; // in `text`
} Printing;

struct Journal {
    Arch arch;
    Instant next;
    GPtrArray *awaited; // of Diagnostic
    GMutex lock;        // for all below
    GPtrArray *incidents;
    GPtrArray *storage; // of those, and of any that an earlier one has replaced
    GArray *printings;
    Diagnostics *diagnostics;
    GString *text;
};

Journal *journal_new(Arch arch) {
    Journal *journal = g_new(Journal, 1);
    *journal = (Journal){.arch = arch,
                         .awaited = g_ptr_array_new(),
                         .incidents = g_ptr_array_new(),
                         .storage = g_ptr_array_new_with_free_func(g_free),
                         .printings = g_array_new(false, false, sizeof(Printing)),
                         .diagnostics = diagnostics_new(),
                         .text = g_string_new(NULL)};
    g_mutex_init(&journal->lock);
    return journal;
}

void journal_free(Journal *journal) {
    g_ptr_array_unref(journal->awaited);
    g_ptr_array_unref(journal->incidents);
    g_ptr_array_unref(journal->storage);
    g_array_unref(journal->printings);
    g_ptr_array_unref(journal->diagnostics);
    g_string_free(journal->text, true);
    g_mutex_clear(&journal->lock);
    g_free(journal);
}

static void add_incident(Journal *journal, Incident incident) {
    Incident *kept = g_memdup2(&incident, sizeof incident);
    g_ptr_array_add(journal->incidents, kept);
    g_ptr_array_add(journal->storage, kept);
}

// SMs are not in step, so an earlier fault, or an earlier overrun on the line, may be seen later.
static void note_fault(Journal *journal, const Issue *issue, Instant at) {
    const Executor *x = issue->executor;
    bool fatal = x->events & EVENT_FAULT;
    const Instruction *code = x->plan->kernel->code;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&journal->lock);
    for (unsigned i = 0; i < journal->incidents->len; i++) {
        const Incident *rival = journal->incidents->pdata[i];
        // Only CUDA kernels survive, and their jobs have one launch.
        if (rival->diagnostic->site.known || rival->fatal != fatal ||
            (!fatal && code[rival->site.pc].line != code[issue->pc].line))
            continue;
        if (instant_compare(rival->site.at, at) < 0)
            return;
        g_ptr_array_remove_index(journal->incidents, i);
        break;
    }
    unsigned said = journal->diagnostics->len;
    fault_diagnose(x->plan, &x->fault, journal->diagnostics);
    Incident incident = {site_of(issue, at, x->fault.thread - x->warp->first_thread, journal->arch),
                         journal->diagnostics->pdata[said], fatal};
    add_incident(journal, incident);
}

static void note_printing(Journal *journal, const Issue *issue, Instant at) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&journal->lock);
    size_t start = journal->text->len;
    if (start >= MOST_PRINTED_BYTES || journal->printings->len == MOST_PRINTINGS)
        return;
    remarks_take(issue->executor->plan->memory->remarks, journal->text, NULL);
    g_array_append_vals(journal->printings, &(Printing){at, start, journal->text->len - start}, 1);
}

void journal_await(Journal *journal, const Diagnostic *finding) {
    g_ptr_array_add(journal->awaited, (void *)finding);
}

static void note_findings(Journal *journal, const Issue *issue, Instant at) {
    const Executor *x = issue->executor;
    for (unsigned i = journal->awaited->len; i--;) {
        const Diagnostic *finding = journal->awaited->pdata[i];
        const DiagnosticSite *site = &finding->site;
        uint32_t lane = site->thread - x->warp->first_thread;
        if (site->block != x->block->index ||
            site->pc - issue->pc >= x->plan->ops[issue->pc].length ||
            plan_launch_index(x->plan) != site->launch || lane >= MAX_LANES ||
            !(issue->lanes >> lane & 1))
            continue;
        if (site->address && !(x->events & EVENT_ACCESSED && issue->mask >> lane & 1 &&
                               site->address - accessed_address(x, lane) < x->access.bytes))
            continue;
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&journal->lock);
        add_incident(journal, (Incident){site_of(issue, at, lane, journal->arch), finding, false});
        g_ptr_array_remove_index(journal->awaited, i);
    }
}

void journal_observe(Journal *journal, const Issue *issue) {
    const Executor *x = issue->executor;
    Instant at = instant_take(&journal->next, journal->arch, issue);
    at.phase = AT_ISSUE;
    if (x->events & (EVENT_FAULT | EVENT_OVERRUN))
        note_fault(journal, issue, at);
    if (journal->awaited->len && !(x->events & EVENT_FAULT))
        note_findings(journal, issue, at);
    if (x->plan->ops[issue->pc].instruction->opcode == OP_VPRINTF)
        note_printing(journal, issue, at);
}

const Incident *journal_next(Journal *journal, Instant after) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&journal->lock);
    const Incident *first = NULL;
    for (unsigned i = 0; i < journal->incidents->len; i++) {
        const Incident *each = journal->incidents->pdata[i];
        bool passed = instant_compare(each->site.at, after) <= 0;
        if (passed && each->fatal)
            return NULL;
        if (!passed && (!first || instant_compare(each->site.at, first->site.at) < 0))
            first = each;
    }
    return first;
}

static int compare_printings(const void *first, const void *second) {
    return instant_compare(((const Printing *)first)->at, ((const Printing *)second)->at);
}

void journal_printed(Journal *journal, Instant from, Instant to, GString *out) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&journal->lock);
    g_array_sort(journal->printings, compare_printings);
    for (unsigned i = 0; i < journal->printings->len; i++) {
        const Printing *printing = &g_array_index(journal->printings, Printing, i);
        if (instant_compare(printing->at, from) >= 0 && instant_compare(printing->at, to) < 0)
            g_string_append_len(out, journal->text->str + printing->start,
                                (gssize)printing->length);
    }
}

#include "sim/exec/team.h"

#include "sim/exec/control.h"
#include "sim/exec/divergence.h"
#include "sim/exec/scalar.h"

// Lanes of one warp that wait at one instruction.
typedef struct {
    Warp *warp;
    const Op *op;
    uint32_t lanes; // numbered as in the warp
    int shift;      // from there to their numbers in the team
} Party;

typedef struct {
    Party parties[MAX_LANES];
    unsigned party_count;
    uint32_t lanes; // numbered as in the team, like all that follows
    uint32_t values[MAX_LANES], selectors[MAX_LANES], votes;
    uint32_t results[MAX_LANES], flags;
} Meeting;

static uint32_t shifted(uint32_t lanes, int shift) {
    return shift >= 0 ? lanes << shift : lanes >> -shift;
}

static int team_shift(const Plan *plan, const Warp *warp, uint32_t team) {
    return (int)warp->first_thread - (int)(team * plan->warp_size);
}

// The lanes of a warp that belong to the team.
static uint32_t team_lanes(const Plan *plan, const Warp *warp, uint32_t team) {
    return shifted((uint32_t)low_bits(plan->warp_size), -team_shift(plan, warp, team));
}

// The warp may not be the selected one, so this reads the operand afresh.
static uint32_t source(const Plan *plan, const Party *party, unsigned index, size_t lane) {
    Row row = party->op->raw[index];
    const uint32_t *bank = row.bank == BANK_WARP ? warp_rows(plan, party->warp) : plan->literals;
    const Instruction *instruction = party->op->instruction;
    const Operand *operand = &instruction->src[index];
    if (!operand->negated && !operand->absolute)
        return bank[row.offset + lane];
    bool is_value = index == 0 && instruction->timing == TIMING_SHUFFLE;
    return (uint32_t)apply_sign(bank[row.offset + lane], is_value ? instruction->type : TYPE_U32,
                                operand);
}

// The mask is the last operand, and optional.
static int mask_operand(const Instruction *instruction) {
    int index = is_shuffle(instruction->opcode) ? 2 : instruction->opcode != OP_BAR_WARP;
    return instruction->src[index].kind == OPERAND_NONE ? -1 : index;
}

static uint32_t members(const Plan *plan, const Party *party, size_t lane) {
    int index = mask_operand(party->op->instruction);
    uint32_t all = (uint32_t)low_bits(plan->warp_size);
    return index < 0 ? all : source(plan, party, (unsigned)index, lane) & all;
}

static uint32_t lanes_with_members(const Plan *plan, const Party *party, uint32_t wanted) {
    int index = mask_operand(party->op->instruction);
    if (index < 0 || party->op->raw[index].bank == BANK_LITERALS)
        return members(plan, party, 0) == wanted ? party->lanes : 0;
    uint32_t lanes = 0;
    FOR_EACH_BIT (lane, party->lanes)
        lanes |= (uint32_t)(members(plan, party, lane) == wanted) << lane;
    return lanes;
}

// Lists everyone in the team who waits at a warp operation.
static void find_parties(const Executor *x, uint32_t team, Meeting *meeting) {
    const Plan *plan = x->plan;
    uint32_t first = team * plan->warp_size, end = MIN(first + plan->warp_size, plan->threads);
    meeting->party_count = 0;
    for (uint32_t thread = first; thread < end; thread += plan->lanes) {
        Warp *warp = block_warp(plan, x->block, thread / plan->lanes);
        for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
            uint32_t lanes = group->lanes & team_lanes(plan, warp, team);
            if (group->wait == WAIT_TEAM && lanes)
                meeting->parties[meeting->party_count++] =
                    (Party){warp, &plan->ops[group->pc], lanes, team_shift(plan, warp, team)};
        }
    }
}

// Keeps those at the same kind of operation, with the same mask, as the team's lane `leader`.
// Returns that mask.
static uint32_t keep_matching(const Plan *plan, Meeting *meeting, unsigned leader) {
    const Party *led = meeting->parties;
    g_assert(meeting->party_count > 0);
    while (led + 1 < meeting->parties + meeting->party_count &&
           !(shifted(led->lanes, led->shift) >> leader & 1))
        led++;
    Opcode opcode = led->op->instruction->opcode;
    uint32_t wanted = members(plan, led, (size_t)((int)leader - led->shift));
    unsigned kept = 0;
    meeting->lanes = 0;
    for (unsigned i = 0; i < meeting->party_count; i++) {
        Party party = meeting->parties[i];
        party.lanes = lanes_with_members(plan, &party, wanted);
        if (party.lanes && party.op->instruction->opcode == opcode) {
            meeting->parties[kept++] = party;
            meeting->lanes |= shifted(party.lanes, party.shift);
        }
    }
    meeting->party_count = kept;
    return wanted;
}

static void gather(const Plan *plan, Meeting *meeting, const Party *party) {
    meeting->votes |=
        shifted(warp_predicate(party->warp, party->op->flags[0]) & party->lanes, party->shift);
    if (party->op->timing == TIMING_SHUFFLE)
        FOR_EACH_BIT (lane, party->lanes) {
            meeting->values[(int)lane + party->shift] = source(plan, party, 0, lane);
            meeting->selectors[(int)lane + party->shift] = source(plan, party, 1, lane);
        }
}

// As on the card, only a selector's low five bits count. PTX's shuffle stays within a segment of
// the warp.
HOT_INLINE int source_lane(const Instruction *instruction, int own, uint32_t selector,
                           uint32_t warp_size) {
    bool bounded = instruction->bounded, up = instruction->opcode == OP_SHFL_UP;
    int by = (int)(selector % MAX_LANES), from;
    int segment = bounded ? (int)((selector >> 16) % MAX_LANES) : 0;
    int last = bounded ? (int)((selector >> 8) % MAX_LANES) : (up ? 0 : (int)warp_size - 1);
    int limit = (own & segment) | (last & ~segment);
    switch (instruction->opcode) {
    case OP_SHFL_UP: from = own - by; break;
    case OP_SHFL_DOWN: from = own + by; break;
    case OP_SHFL_BFLY: from = own ^ by; break;
    default: from = (own & segment) | (by & (bounded ? ~segment : last)); break;
    }
    return (up ? from >= limit : from <= limit) ? from : -1;
}

int team_shuffle_source(const Plan *plan, Warp *warp, const Op *op, unsigned lane) {
    uint32_t selector = source(plan, &(Party){.warp = warp, .op = op}, 1, lane);
    int own = (int)((warp->first_thread + lane) % plan->warp_size);
    return source_lane(op->instruction, own, selector, plan->warp_size);
}

// A lane that asks for one that is not there gets its own value.
static void shuffle(Meeting *meeting, const Instruction *instruction, uint32_t warp_size) {
    meeting->flags = 0;
    FOR_EACH_BIT (lane, meeting->lanes) {
        int from = source_lane(instruction, (int)lane, meeting->selectors[lane], warp_size);
        meeting->flags |= (uint32_t)(from >= 0) << lane;
        meeting->results[lane] =
            meeting->values[from >= 0 && meeting->lanes >> from & 1 ? from : (int)lane];
    }
}

static void match(Meeting *meeting) {
    FOR_EACH_BIT (lane, meeting->lanes) {
        meeting->results[lane] = 0;
        FOR_EACH_BIT (other, meeting->lanes)
            meeting->results[lane] |= (uint32_t)(meeting->values[other] == meeting->values[lane])
                                      << other;
    }
}

static uint32_t reduce_two(const Instruction *instruction, uint32_t a, uint32_t b) {
    bool less = instruction->type == TYPE_S32 ? (int32_t)a < (int32_t)b : a < b;
    switch (instruction->opcode) {
    case OP_REDUX_ADD: return a + b;
    case OP_REDUX_MIN: return less ? a : b;
    case OP_REDUX_MAX: return less ? b : a;
    case OP_REDUX_AND: return a & b;
    case OP_REDUX_OR: return a | b;
    default: return a ^ b;
    }
}

static void reduce(Meeting *meeting, const Instruction *instruction) {
    uint32_t total = meeting->values[lowest_bit(meeting->lanes)];
    FOR_EACH_BIT (lane, meeting->lanes & (meeting->lanes - 1))
        total = reduce_two(instruction, total, meeting->values[lane]);
    FOR_EACH_BIT (lane, meeting->lanes)
        meeting->results[lane] = total;
}

static void vote(Meeting *meeting, Opcode opcode) {
    bool all = meeting->votes == meeting->lanes, any = meeting->votes != 0;
    bool outcome = opcode == OP_VOTE_ALL ? all : (opcode == OP_VOTE_ANY ? any : all || !any);
    meeting->flags = outcome ? UINT32_MAX : 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        meeting->results[lane] = meeting->votes;
}

static void scatter(const Plan *plan, const Meeting *meeting, const Party *party) {
    const Op *op = party->op;
    OperandKind result = op->instruction->dst[0].kind;
    warp_set_predicate(party->warp, result == OPERAND_PREDICATE ? op->dst : op->second,
                       shifted(meeting->flags, -party->shift), party->lanes);
    if (result == OPERAND_REGISTER)
        FOR_EACH_BIT (lane, party->lanes)
            warp_rows(plan, party->warp)[op->dst + lane] =
                meeting->results[(int)lane + party->shift];
}

static void dismiss(Executor *x, const Party *party) {
    Warp *warp = party->warp;
    uint32_t pc = (uint32_t)(party->op - x->plan->ops);
    unsigned g = 0;
    while (warp->groups[g].pc != pc || warp->groups[g].wait != WAIT_TEAM)
        g++;
    warp_park(warp, pc, warp_take_group(warp, g).lanes & ~party->lanes, WAIT_TEAM);
    warp_park(warp, pc + party->op->length, party->lanes, WAIT_NONE);
    control_resume(x, warp);
}

static void compute_results(Executor *x, Meeting *meeting) {
    const Op *op = meeting->parties[0].op;
    if (x->sync_watcher)
        x->sync_watcher->lanes_meet(x->sync_watcher,
                                    shifted(meeting->lanes, -meeting->parties[0].shift));
    meeting->votes = meeting->flags = 0;
    for (unsigned i = 0; i < meeting->party_count; i++)
        gather(x->plan, meeting, &meeting->parties[i]);
    Opcode opcode = op->instruction->opcode;
    if (op->timing != TIMING_SHUFFLE)
        vote(meeting, opcode);
    else if (is_shuffle(opcode))
        shuffle(meeting, op->instruction, x->plan->warp_size);
    else if (opcode == OP_MATCH_ANY)
        match(meeting);
    else
        reduce(meeting, op->instruction);
}

static void hold(Executor *x, Meeting *meeting) {
    compute_results(x, meeting);
    for (unsigned i = 0; i < meeting->party_count; i++) {
        scatter(x->plan, meeting, &meeting->parties[i]);
        dismiss(x, &meeting->parties[i]);
    }
}

void team_meet_at_once(Executor *x, const Op *op, uint32_t mask) {
    Meeting meeting;
    meeting.party_count = 1;
    for (Party rest = {x->warp, op, mask, 0}; rest.lanes; rest.lanes &= ~meeting.lanes) {
        uint32_t wanted = members(x->plan, &rest, lowest_bit(rest.lanes));
        meeting.lanes = lanes_with_members(x->plan, &rest, wanted);
        meeting.parties[0] = (Party){x->warp, op, meeting.lanes, 0};
        compute_results(x, &meeting);
        scatter(x->plan, &meeting, meeting.parties);
    }
}

// Holds each meeting that one of the `candidates` is at and that has all its members.
static void hold_complete_meetings(Executor *x, uint32_t index, uint32_t candidates) {
    Team *team = &x->block->teams[index];
    while (candidates) {
        Meeting meeting;
        find_parties(x, index, &meeting);
        uint32_t wanted = keep_matching(x->plan, &meeting, lowest_bit(candidates));
        candidates &= ~meeting.lanes;
        if (!(wanted & team->live & ~meeting.lanes)) {
            team->waiting &= ~meeting.lanes;
            hold(x, &meeting);
        }
    }
}

static uint32_t team_of(const Executor *x, uint32_t lanes) {
    return (x->warp->first_thread + lowest_bit(lanes)) / x->plan->warp_size;
}

// Returns whether any of the party could now have all its members, or false after a fault.
static bool check_masks(Executor *x, const Party *party, const Team *team) {
    bool promising = false;
    for (Party rest = *party; rest.lanes;) {
        uint32_t wanted = members(x->plan, &rest, lowest_bit(rest.lanes));
        uint32_t alike = lanes_with_members(x->plan, &rest, wanted);
        uint32_t left_out = alike & ~shifted(wanted, -party->shift);
        if (left_out) {
            executor_fault(x, party->op, FAULT_NOT_IN_MASK, lowest_bit(left_out))->value = wanted;
            return false;
        }
        promising |= !(wanted & team->live & ~team->waiting);
        rest.lanes &= ~alike;
    }
    return promising;
}

void team_arrive(Executor *x, const Op *op, uint32_t lanes) {
    while (lanes && !(x->events & EVENT_FAULT)) {
        uint32_t index = team_of(x, lanes);
        Party party = {x->warp, op, lanes & team_lanes(x->plan, x->warp, index),
                       team_shift(x->plan, x->warp, index)};
        Team *team = &x->block->teams[index];
        team->waiting |= shifted(party.lanes, party.shift);
        if (check_masks(x, &party, team))
            hold_complete_meetings(x, index, shifted(party.lanes, party.shift));
        lanes &= ~party.lanes;
    }
}

void team_leave(Executor *x, uint32_t lanes) {
    while (lanes) {
        uint32_t index = team_of(x, lanes), own = lanes & team_lanes(x->plan, x->warp, index);
        Team *team = &x->block->teams[index];
        team->live &= ~shifted(own, team_shift(x->plan, x->warp, index));
        hold_complete_meetings(x, index, team->waiting);
        lanes &= ~own;
    }
}

void team_name_lanes(Executor *x, const Op *op, uint32_t mask) {
    FOR_EACH_BIT (lane, mask) {
        uint32_t team = team_of(x, 1U << lane), own = mask & team_lanes(x->plan, x->warp, team);
        x->banks[BANK_WARP][op->dst + lane] = shifted(own, team_shift(x->plan, x->warp, team));
    }
}

void team_release_gathered(Executor *x) {
    const Plan *plan = x->plan;
    uint32_t team = team_of(x, 1), first = team * plan->warp_size;
    for (uint32_t t = first; t < MIN(first + plan->warp_size, plan->threads); t += plan->lanes)
        if (block_warp(plan, x->block, t / plan->lanes)->active)
            return;
    Meeting meeting;
    find_parties(x, team, &meeting);
    const Party *end = meeting.parties + meeting.party_count;
    const Op *earliest = NULL;
    for (const Party *party = meeting.parties; party < end; party++)
        if (party->op->instruction->opcode == OP_ACTIVEMASK && (!earliest || party->op < earliest))
            earliest = party->op;
    if (!earliest)
        return;
    meeting.votes = meeting.lanes = 0;
    for (const Party *party = meeting.parties; party < end; party++)
        meeting.votes |= party->op == earliest ? shifted(party->lanes, party->shift) : 0;
    vote(&meeting, OP_VOTE_BALLOT);
    for (const Party *party = meeting.parties; party < end; party++)
        if (party->op == earliest) {
            scatter(plan, &meeting, party);
            dismiss(x, party);
        }
    warp_settle(plan, x->warp);
}

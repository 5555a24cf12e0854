#include "isa/flow_graph.h"

#define NONE UINT32_MAX

// Node `length` stands for the end of the thread. A guarded exit or return is no edge to it: lanes
// that leave need nobody to wait for them.
static unsigned successors(const Kernel *kernel, uint32_t pc, bool into_calls, uint32_t next[2]) {
    const Instruction *instruction = &kernel->code[pc];
    Opcode opcode = instruction->opcode;
    unsigned count = 0;
    if (opcode == OP_BRA || (opcode == OP_CALL && into_calls))
        next[count++] = instruction_target(instruction);
    if (!opcode_leaves(opcode) || instruction_is_guarded(instruction))
        next[count++] = pc + 1;
    else if (opcode != OP_BRA)
        next[count++] = kernel->length;
    return count;
}

// Edge 2 * pc + i leaves pc; the edges into a node form a linked list.
typedef struct {
    uint32_t *first, *next;
} Edges;

static void edges_clear(Edges *edges) {
    g_free(edges->first);
    g_free(edges->next);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edges, edges_clear)

static uint32_t *new_nones(size_t count) {
    uint32_t *numbers = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = NONE;
    return numbers;
}

static Edges list_edges(const Kernel *kernel, bool into_calls) {
    Edges edges = {new_nones(kernel->length + 1), new_nones(2 * (size_t)kernel->length)};
    for (uint32_t pc = 0; pc < kernel->length; pc++) {
        uint32_t next[2];
        for (unsigned i = successors(kernel, pc, into_calls, next); i--;) {
            edges.next[2 * pc + i] = edges.first[next[i]];
            edges.first[next[i]] = 2 * pc + i;
        }
    }
    return edges;
}

void flow_mark_leading(const Kernel *kernel, bool *marked) {
    g_auto(Edges) edges = list_edges(kernel, true);
    g_autofree uint32_t *stack = g_new(uint32_t, kernel->length);
    uint32_t depth = 0;
    for (uint32_t pc = 0; pc < kernel->length; pc++)
        if (marked[pc])
            stack[depth++] = pc;
    while (depth)
        for (uint32_t edge = edges.first[stack[--depth]]; edge != NONE; edge = edges.next[edge])
            if (!marked[edge / 2]) {
                marked[edge / 2] = true;
                stack[depth++] = edge / 2;
            }
}

// The rest is the simple form of Lengauer and Tarjan's "A Fast Algorithm for Finding Dominators in
// a Flowgraph" (1979), with the paper's names. Nodes are numbered in the order that a depth-first
// search from the end finds them, and every field but `pc` is such a number.
typedef struct {
    uint32_t pc, parent, semi, dominator;
    uint32_t ancestor, label;        // in the forest of the nodes that are done
    uint32_t bucket, next_in_bucket; // lists those whose `semi` this is
} Node;

static Node new_node(uint32_t number, uint32_t pc, uint32_t parent) {
    return (Node){.pc = pc,
                  .parent = parent,
                  .semi = number,
                  .ancestor = NONE,
                  .label = number,
                  .bucket = NONE};
}

// Returns how many nodes can reach the end.
static uint32_t search_from_end(const Kernel *kernel, Node *nodes, uint32_t *number_of) {
    g_auto(Edges) edges = list_edges(kernel, false);
    uint32_t count = 1;
    nodes[0] = new_node(0, kernel->length, NONE);
    number_of[kernel->length] = 0;
    for (uint32_t at = 0; at != NONE;) {
        uint32_t edge = edges.first[nodes[at].pc];
        if (edge == NONE) {
            at = nodes[at].parent;
            continue;
        }
        edges.first[nodes[at].pc] = edges.next[edge];
        if (number_of[edge / 2] == NONE) {
            nodes[count] = new_node(count, edge / 2, at);
            at = number_of[edge / 2] = count++;
        }
    }
    return count;
}

// The node with the least `semi` on the way up from `start` to its root. Shortens that way.
static uint32_t evaluate(Node *nodes, uint32_t start, uint32_t *stack) {
    uint32_t depth = 0;
    for (uint32_t at = start; nodes[at].ancestor != NONE; at = nodes[at].ancestor)
        stack[depth++] = at;
    for (; depth > 1; depth--) {
        Node *node = &nodes[stack[depth - 2]];
        const Node *above = &nodes[node->ancestor];
        if (nodes[above->label].semi < nodes[node->label].semi)
            node->label = above->label;
        node->ancestor = above->ancestor;
    }
    return nodes[start].label;
}

static void find_dominators(const Kernel *kernel, Node *nodes, uint32_t count,
                            const uint32_t *number_of) {
    g_autofree uint32_t *stack = g_new(uint32_t, count);
    for (uint32_t number = count - 1; number > 0; number--) {
        Node *node = &nodes[number], *parent = &nodes[node->parent];
        uint32_t next[2];
        for (unsigned i = successors(kernel, node->pc, false, next); i--;) {
            if (number_of[next[i]] == NONE)
                continue;
            uint32_t least = evaluate(nodes, number_of[next[i]], stack);
            node->semi = MIN(node->semi, nodes[least].semi);
        }
        node->next_in_bucket = nodes[node->semi].bucket;
        nodes[node->semi].bucket = number;
        node->ancestor = node->parent;
        for (uint32_t at = parent->bucket; at != NONE; at = nodes[at].next_in_bucket) {
            uint32_t least = evaluate(nodes, at, stack);
            nodes[at].dominator = nodes[least].semi < nodes[at].semi ? least : node->parent;
        }
        parent->bucket = NONE;
    }
    for (Node *node = nodes + 1; node < nodes + count; node++)
        if (node->dominator != node->semi)
            node->dominator = nodes[node->dominator].dominator;
}

uint32_t *flow_post_dominators(const Kernel *kernel) {
    g_autofree Node *nodes = g_new(Node, kernel->length + 1);
    g_autofree uint32_t *number_of = new_nones(kernel->length + 1);
    find_dominators(kernel, nodes, search_from_end(kernel, nodes, number_of), number_of);
    uint32_t *after = g_new(uint32_t, kernel->length);
    for (uint32_t pc = 0; pc < kernel->length; pc++)
        after[pc] = number_of[pc] == NONE ? NO_PC : nodes[nodes[number_of[pc]].dominator].pc;
    return after;
}

/*
 * What a mutator does, as a seeded series of steps that knows nothing of any heap. Recipe.java
 * gives the same series on a JVM.
 *
 * Each of a mutator's slots holds a graph, or nothing. A graph is a head, whose first reference is
 * to a leaf of data and whose others are to nodes. A node has two references and one value.
 */
#pragma once

#include "plugins/gc-scavenger/collector/settings.h"
#include "plugins/kit/graph_shapes.h"

/* In the order of FL_GRAPH_SHAPES. */
enum shape {
    SHAPE_LIST,
    SHAPE_TREE,
    SHAPE_RING,  /* Linked both ways. */
    SHAPE_MESH,  /* A list with shortcuts, so that many paths lead to a node. */
    SHAPE_ARRAY, /* The head refers to every node. */
    SHAPE_MIXED,
};

enum {
    GRAPH_NODES_MAX = 128,
    NODE_REFERENCES = 2,
    NO_NODE = -1,
};

enum action {
    ACTION_BUILD, /* Put a new graph in the slot. */
    ACTION_TOUCH, /* Give the slot's graph a new leaf. */
    ACTION_SHARE, /* Put the graph of `other_slot` in the slot too. */
};

/* Node or word number i holds `stamp` + i. */
struct graph_plan {
    enum shape shape;
    int nodes;
    uint64_t stamp;
};

struct leaf_plan {
    uint32_t words;
    uint64_t stamp;
};

struct step {
    enum action action;
    uint32_t slot;
    uint32_t other_slot;
    struct graph_plan graph;
    struct leaf_plan leaf;
    uint32_t garbage_words; /* Every step also allocates an object that nothing refers to. */
};

struct recipe {
    uint64_t random;
    enum shape shape;
    uint32_t slots; /* An even number. */
    int64_t steps;
};

struct recipe recipe_for(const struct settings *settings, int mutator);
struct step recipe_next(struct recipe *recipe);

/* How many nodes, from the first, the head refers to. */
int graph_entries(const struct graph_plan *graph);

/* The node that a node's reference leads to, or NO_NODE. */
int graph_edge(const struct graph_plan *graph, int node, int reference);

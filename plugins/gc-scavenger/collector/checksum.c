#include "plugins/gc-scavenger/collector/checksum.h"

#include "plugins/gc-scavenger/collector/random.h"

static uint64_t fold(uint64_t hash, uint64_t value)
{
    return mix(hash + 1) + value;
}

/* A node's value ends in its number within the graph. */
static uint64_t add_node(uint64_t hash, const struct object *node, bool *is_seen)
{
    uint64_t value = node ? *object_data(node) : 0;

    hash = fold(hash, value);
    if (!node || is_seen[value % GRAPH_NODES_MAX])
        return hash;
    is_seen[value % GRAPH_NODES_MAX] = true;
    return add_node(add_node(hash, node->slots[0], is_seen), node->slots[1], is_seen);
}

uint64_t checksum_add(uint64_t hash, const struct mutator *mutator)
{
    for (uint32_t slot = 0; slot < mutator->recipe.slots; slot++) {
        const struct object *head = *mutator_slot(mutator, slot);
        bool is_seen[GRAPH_NODES_MAX] = {0};

        hash = fold(hash, head ? head->references : 0);
        if (!head)
            continue;
        for (uint32_t i = 0; i < object_data_words(head->slots[0]); i++)
            hash = fold(hash, object_data(head->slots[0])[i]);
        for (uint32_t i = 1; i < head->references; i++)
            hash = add_node(hash, head->slots[i], is_seen);
    }
    return hash;
}

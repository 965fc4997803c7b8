import java.util.Arrays;

/** Carries out a recipe. A head is an Object[] of a long[] leaf and then nodes. */
final class Mutator extends Thread {
    private static final class Node {
        Node first;
        Node second;
        long value;
    }

    /** A field, so that the JIT cannot leave the allocation out. */
    long[] garbage;

    private final Recipe recipe;
    private final Object[][] slots;

    Mutator(Recipe recipe) {
        super("mutator");
        this.recipe = recipe;
        slots = new Object[recipe.slots][];
    }

    long steps() {
        return recipe.steps;
    }

    @Override
    public void run() {
        Node[] nodes = new Node[Recipe.GRAPH_NODES_MAX];
        for (long step = 0; step < recipe.steps; step++) {
            takeStep(nodes);
        }
    }

    private void takeStep(Node[] nodes) {
        recipe.advance();
        garbage = new long[recipe.garbageWords];
        if (recipe.action == Recipe.Action.BUILD) {
            slots[recipe.slot] = buildGraph(nodes);
        } else if (recipe.action == Recipe.Action.SHARE) {
            slots[recipe.slot] = slots[recipe.otherSlot];
        } else if (slots[recipe.slot] != null) {
            slots[recipe.slot][0] = buildLeaf();
        }
    }

    private long[] buildLeaf() {
        long[] leaf = new long[recipe.leafWords];
        for (int i = 0; i < leaf.length; i++) {
            leaf[i] = recipe.leafStamp + i;
        }
        return leaf;
    }

    private Object[] buildGraph(Node[] nodes) {
        Object[] head = new Object[1 + recipe.entries()];
        head[0] = buildLeaf();
        for (int i = 0; i < recipe.nodes; i++) {
            nodes[i] = new Node();
            nodes[i].value = recipe.stamp + i;
        }
        for (int i = 0; i < recipe.nodes; i++) {
            int first = recipe.edge(i, 0);
            int second = recipe.edge(i, 1);
            nodes[i].first = first == Recipe.NO_NODE ? null : nodes[first];
            nodes[i].second = second == Recipe.NO_NODE ? null : nodes[second];
        }
        System.arraycopy(nodes, 0, head, 1, recipe.entries());
        Arrays.fill(nodes, 0, recipe.nodes, null);
        return head;
    }

    private static long fold(long hash, long value) {
        return Recipe.mix(hash + 1) + value;
    }

    private static long addNode(long earlier, Node node, boolean[] isSeen) {
        long value = node == null ? 0 : node.value;
        long hash = fold(earlier, value);
        int number = (int) (value & Recipe.GRAPH_NODES_MAX - 1);
        if (node == null || isSeen[number]) {
            return hash;
        }
        isSeen[number] = true;
        return addNode(addNode(hash, node.first, isSeen), node.second, isSeen);
    }

    /** As the native collector's checksum.c. */
    long addToChecksum(long earlier) {
        long hash = earlier;
        boolean[] isSeen = new boolean[Recipe.GRAPH_NODES_MAX];
        for (Object[] head : slots) {
            hash = fold(hash, head == null ? 0 : head.length);
            if (head == null) {
                continue;
            }
            for (long word : (long[]) head[0]) {
                hash = fold(hash, word);
            }
            Arrays.fill(isSeen, false);
            for (int i = 1; i < head.length; i++) {
                hash = addNode(hash, (Node) head[i], isSeen);
            }
        }
        return hash;
    }
}

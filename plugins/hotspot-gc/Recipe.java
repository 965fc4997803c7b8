import java.util.Locale;
import java.util.Map;

/** The same seeded steps as the native collector's recipe.c. Equal checksums prove it. */
final class Recipe {
    enum Shape { LIST, TREE, RING, MESH, ARRAY, MIXED }

    enum Action { BUILD, TOUCH, SHARE }

    static final int GRAPH_NODES_MAX = 128;
    static final int NO_NODE = -1;

    private static final Shape[] SHAPES = Shape.values();
    private static final int MUTATORS_MAX = 64;
    private static final int LEAF_WORDS_MAX = 16;
    private static final int GARBAGE_WORDS_MAX = 1024;
    private static final int MESH_REACH = 8;
    private static final int ACTION_ODDS = 16;
    private static final int MEAN_GRAPH_BYTES = 2800;
    private static final int MEAN_STEP_BYTES = 6400;

    final int slots;
    final long steps;

    // The current step.
    Action action;
    int slot;
    int otherSlot;
    int nodes;
    long stamp;
    int leafWords;
    long leafStamp;
    int garbageWords;
    private Shape shape;

    private final Shape chosenShape;
    private long random;

    Recipe(Map<String, String> settings, int mutator) {
        long mutators = Long.parseLong(settings.get("mutators"));
        long liveBytes = Long.parseLong(settings.get("live")) / mutators;
        random = mix(Long.parseLong(settings.get("seed")) * MUTATORS_MAX + mutator);
        chosenShape = Shape.valueOf(settings.get("shape").toUpperCase(Locale.ROOT));
        slots = 2 * (int) (liveBytes / MEAN_GRAPH_BYTES / 2 + 1);
        steps = Long.parseLong(settings.get("allocate")) / mutators / MEAN_STEP_BYTES + 1;
    }

    static long mix(long value) {
        long first = (value ^ value >>> 30) * 0xbf58476d1ce4e5b9L;
        long second = (first ^ first >>> 27) * 0x94d049bb133111ebL;
        return second ^ second >>> 31;
    }

    private long draw() {
        random += 0x9e3779b97f4a7c15L;
        return mix(random);
    }

    private int drawBelow(int bound) {
        return (int) ((draw() >>> 32) * bound >>> 32);
    }

    void advance() {
        int odds = drawBelow(ACTION_ODDS);
        Shape drawnShape = SHAPES[drawBelow(Shape.MIXED.ordinal())];
        action = odds == 0 ? Action.SHARE : odds < 3 ? Action.TOUCH : Action.BUILD;
        slot = drawBelow(slots);
        otherSlot = drawBelow(slots);
        shape = chosenShape == Shape.MIXED ? drawnShape : chosenShape;
        nodes = 1 + drawBelow(GRAPH_NODES_MAX);
        stamp = draw() * GRAPH_NODES_MAX;
        leafWords = 1 + drawBelow(LEAF_WORDS_MAX);
        leafStamp = draw();
        garbageWords = drawBelow(GARBAGE_WORDS_MAX);
    }

    int entries() {
        return shape == Shape.ARRAY ? nodes : 1;
    }

    int edge(int node, int reference) {
        int target = NO_NODE;
        if (shape == Shape.LIST && reference == 0) {
            target = node + 1;
        } else if (shape == Shape.TREE) {
            target = 2 * node + 1 + reference;
        } else if (shape == Shape.RING) {
            target = (node + (reference == 0 ? 1 : nodes - 1)) % nodes;
        } else if (shape == Shape.MESH) {
            target = node + 1;
            if (reference == 1) {
                target += 1 + (int) (mix(stamp + node) & MESH_REACH - 1);
            }
        }
        return target < nodes ? target : NO_NODE;
    }
}

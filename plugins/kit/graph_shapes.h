/* The shapes of object graph that the native and the Java mutators both build. */
#pragma once

#define FL_GRAPH_SHAPES "list", "tree", "ring", "mesh", "array", "mixed"

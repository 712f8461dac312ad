/* YAML as a tree that knows its line numbers. Scalars stay text: their reader gives them a type. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum {
    DOCUMENT_MOST_BYTES = 2 << 20,
    DOCUMENT_MOST_DEPTH = 16,
    DOCUMENT_MOST_NODES = 200000, /* with every alias written out */
    DOCUMENT_MOST_ANCHORS = 1000,
    DOCUMENT_MOST_KEYS = 100, /* in one mapping */
};

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node {
    NodeKind kind;
    int count, capacity;
    int weight; /* nodes in this subtree */
    Place place;
    const char *text;
    struct Node **items; /* of a map: key, value, key, value...; `count` counts both */
} Node;

/* Lines are counted from origin.line, or not at all if that is 0. An empty document is an empty
 * scalar. `text`, if not NULL, receives the input as UTF-8. */
bool document_parse(Arena *arena, const char *bytes, size_t size, Place origin, Node **root,
                    const char **text, Error *error);

const char *document_emit(Arena *arena, const Node *root);

Node *node_create(Arena *arena, NodeKind kind, const char *text, Place place);
void node_append(Arena *arena, Node *parent, Node *item);
void node_remove(Node *parent, int first, int count);

/* It has a list of items of its own, but shares the items. */
Node *node_copy(Arena *arena, const Node *node);

/* Whether nothing was written, or YAML's null. */
bool node_is_blank(const Node *node);

/* The position of a key in `items`, in any letter case; or -1. */
int map_find(const Node *map, const char *key);
Node *map_get(const Node *map, const char *key);

/* A key that is already there keeps its position. */
void map_put(Arena *arena, Node *map, const char *key, Node *value);

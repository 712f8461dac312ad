#include "document/document.h"

#include <string.h>
#include <strings.h>

Node *node_create(Arena *arena, NodeKind kind, const char *text, Place place) {
    Node *node = ARENA_NEW(arena, Node, 1);
    *node = (Node){.kind = kind, .weight = 1, .place = place};
    node->text = text ? arena_format(arena, "%s", text) : "";
    return node;
}

void node_append(Arena *arena, Node *parent, Node *item) {
    if (parent->count == parent->capacity) {
        parent->capacity = 2 * parent->capacity + 2;
        Node **items = ARENA_NEW(arena, Node *, (size_t)parent->capacity);
        for (int i = 0; i < parent->count; i++)
            items[i] = parent->items[i];
        parent->items = items;
    }
    parent->items[parent->count++] = item;
    parent->weight += item->weight;
}

Node *node_copy(Arena *arena, const Node *node) {
    Node *copy = node_create(arena, node->kind, node->text, node->place);
    for (int i = 0; i < node->count; i++)
        node_append(arena, copy, node->items[i]);
    return copy;
}

void node_remove(Node *parent, int first, int count) {
    parent->count -= count;
    for (int i = first; i < parent->count; i++)
        parent->items[i] = parent->items[i + count];
}

bool node_is_blank(const Node *node) {
    return !node || (node->kind == NODE_SCALAR && (!*node->text || strcmp(node->text, "~") == 0 ||
                                                   strcasecmp(node->text, "null") == 0));
}

int map_find(const Node *map, const char *key) {
    if (map && map->kind == NODE_MAP)
        for (int i = 0; i + 1 < map->count; i += 2)
            if (strcasecmp(map->items[i]->text, key) == 0)
                return i;
    return -1;
}

Node *map_get(const Node *map, const char *key) {
    int position = map_find(map, key);
    return position < 0 ? NULL : map->items[position + 1];
}

void map_put(Arena *arena, Node *map, const char *key, Node *value) {
    int position = map_find(map, key);
    if (position >= 0) {
        map->items[position + 1] = value;
        return;
    }
    node_append(arena, map, node_create(arena, NODE_SCALAR, key, value->place));
    node_append(arena, map, value);
}

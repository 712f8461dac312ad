#include "experiment/read/mesh_formats.h"

#include "base/text.h"

#include <endian.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Bytes of the binary form. A triangle starts with its normal. */
enum { STL_TITLE = 80, STL_HEADER = 84, STL_TRIANGLE = 50, STL_VECTOR = 12 };

enum { LONGEST_NUMBER = 100 };

typedef struct {
    const char *next;
    Place place;
    const char *word; /* the latest, which has no NUL after it */
    int length;
    Arena *arena;
    Polygons *polygons;
    Error *error;
} Scanner;

static bool ends_line(char letter) {
    return letter == '\n' || letter == '\r' || letter == '\0';
}

static void skip_line(Scanner *scanner) {
    scanner->next += strcspn(scanner->next, "\r\n");
}

/* From anywhere in a line; false after the last. */
static bool next_line(Scanner *scanner) {
    skip_line(scanner);
    scanner->next += *scanner->next == '\r' && scanner->next[1] == '\n';
    if (!*scanner->next || !*++scanner->next)
        return false;
    scanner->place.line++;
    return true;
}

/* False at the end of the line, or at a comment. A backslash there joins the next line to it. */
static bool next_word(Scanner *scanner) {
    do {
        const char *at = scanner->next;
        while ((unsigned char)*at <= ' ' && !ends_line(*at))
            at++;
        scanner->word = at;
        while ((unsigned char)*at > ' ' && *scanner->word != '#' &&
               !(*at == '\\' && at > scanner->word))
            at++;
        scanner->next = at;
        scanner->length =
            at - scanner->word > LONGEST_NUMBER ? LONGEST_NUMBER : (int)(at - scanner->word);
    } while (scanner->length == 1 && *scanner->word == '\\' && next_line(scanner));
    return scanner->length > 0;
}

static bool word_is(const Scanner *scanner, const char *word) {
    return (size_t)scanner->length == strlen(word) &&
           strncasecmp(scanner->word, word, strlen(word)) == 0;
}

/* Its point may be a comma. */
static bool read_number(const Scanner *scanner, float *value) {
    char text[LONGEST_NUMBER + 1] = "", *end;
    memcpy(text, scanner->word, (size_t)scanner->length);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    *value = strtof(text, &end);
    return (end - text == scanner->next - scanner->word &&
            !text[strspn(text, "+-.0123456789eE")]) ||
           refuse(scanner->error, scanner->place,
                  "a vertex must be three finite numbers, but this one has '%.*s'", scanner->length,
                  scanner->word);
}

/* If the file `must_go_on` and ends here, its last number may have lost digits. */
static bool read_vertex(Scanner *scanner, bool must_go_on) {
    float parts[3];
    for (int i = 0; i < 3; i++) {
        if (!next_word(scanner) || (!*scanner->next && must_go_on))
            return refuse(scanner->error, scanner->place, "%s",
                          *scanner->next ? "a vertex needs three numbers"
                                         : "the file is cut short within a vertex");
        if (!read_number(scanner, &parts[i]))
            return false;
    }
    Polygons *polygons = scanner->polygons;
    (void)ARENA_PUSH(scanner->arena, polygons->vertices, polygons->vertex_count,
                     ((MeshVertex){parts[0], parts[1], parts[2]}));
    return true;
}

/* Of the latest three vertices. */
static void add_facet(Polygons *polygons, Arena *arena) {
    for (int i = polygons->vertex_count - 3; i < polygons->vertex_count; i++)
        (void)ARENA_PUSH(arena, polygons->corners, polygons->corner_count, i);
    (void)ARENA_PUSH(arena, polygons->face_sizes, polygons->face_count, 3);
}

/* Without a byte-order mark; NULL if it is not text. */
static const char *text_of(const Attachment *file, Arena *arena) {
    const char *text = file->bytes;
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0)
        return text_from(arena, "UTF-16", text, file->size);
    size_t length = strlen(text);
    for (size_t i = length; i < file->size; i++)
        if (text[i])
            return NULL;
    text_skip(&text, "\xef\xbb\xbf");
    return length > 0 ? text : NULL;
}

static Scanner scanner_begin(const char *text, const Attachment *file, Arena *arena,
                             Polygons *polygons, Error *error) {
    return (Scanner){.next = text,
                     .place = {file->path, 1},
                     .arena = arena,
                     .polygons = polygons,
                     .error = error};
}

static bool scan_stl(Scanner *scanner) {
    bool has_ended = false;
    int corner_count = 0;
    do {
        while (next_word(scanner)) {
            has_ended = word_is(scanner, "endsolid") ||
                        (has_ended && !word_is(scanner, "solid") && !word_is(scanner, "vertex"));
            if (word_is(scanner, "vertex")) {
                corner_count++;
                if (!read_vertex(scanner, true))
                    return false;
            } else if (word_is(scanner, "endfacet") || (has_ended && corner_count > 0)) {
                if (corner_count != 3)
                    return refuse(scanner->error, scanner->place,
                                  "a facet needs three vertices, but this one has %d",
                                  corner_count);
                add_facet(scanner->polygons, scanner->arena);
                corner_count = 0;
            } else if (has_ended || word_is(scanner, "solid")) {
                skip_line(scanner); /* its name */
            }
        }
    } while (next_line(scanner));
    return has_ended ||
           refuse(scanner->error, scanner->place, "the file is cut short: it has no 'endsolid'");
}

static uint32_t binary_word(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

static MeshVertex binary_vertex(const char *bytes) {
    const uint32_t words[] = {binary_word(bytes), binary_word(bytes + 4), binary_word(bytes + 8)};
    MeshVertex vertex;
    memcpy(&vertex, words, sizeof vertex);
    return vertex;
}

static void read_binary_stl(const char *triangle, long count, Arena *arena, Polygons *polygons) {
    polygons->vertices = ARENA_NEW(arena, MeshVertex, 3 * (size_t)count);
    for (long i = 0; i < count; i++, triangle += STL_TRIANGLE) {
        for (size_t corner = 1; corner <= 3; corner++)
            polygons->vertices[polygons->vertex_count++] =
                binary_vertex(triangle + corner * STL_VECTOR);
        add_facet(polygons, arena);
    }
}

/* The title of a binary file may start with "solid" too, so its size tells it from text. */
bool polygons_of_stl(const Attachment *file, Arena *arena, Polygons *polygons, Error *error) {
    long count = file->size < STL_HEADER ? -1 : (long)binary_word(file->bytes + STL_TITLE);
    long room = ((long)file->size - STL_HEADER) / STL_TRIANGLE;
    if (count >= 0 && count == room) {
        read_binary_stl(file->bytes + STL_HEADER, count, arena, polygons);
        return true;
    }
    const char *text = text_of(file, arena);
    if (!text && count < 0)
        return refuse_file(error, file->path, "the file is cut short within its header");
    if (!text)
        return refuse_file(
            error, file->path,
            "the file is %s, or is no STL: its header declares %ld triangles, but it "
            "has room for %ld",
            count > room ? "cut short" : "too long", count, room);
    Scanner scanner = scanner_begin(text, file, arena, polygons, error);
    while (!next_word(&scanner) && next_line(&scanner)) {
    }
    if (scanner.length > 0 && strncasecmp(scanner.word, "solid", strlen("solid")) != 0)
        return refuse(error, scanner.place,
                      "this is no STL file: as text, one starts with 'solid'");
    skip_line(&scanner);
    return scanner.length == 0 || scan_stl(&scanner);
}

/* The highest number that a face has named, since the vertex may come after the face. */
typedef struct {
    long number;
    Place place;
} Highest;

static bool read_face(Scanner *scanner, Highest *highest) {
    Polygons *polygons = scanner->polygons;
    int corner_count = 0;
    for (; next_word(scanner); corner_count++) {
        char *end;
        long number = strtol(scanner->word, &end, 10);
        if (number == 0 || number < -polygons->vertex_count ||
            (end != scanner->next && *end != '/'))
            return refuse(scanner->error, scanner->place,
                          "a face names the vertex '%.*s', but there is no such one",
                          scanner->length, scanner->word);
        if (number > highest->number)
            *highest = (Highest){number, scanner->place};
        (void)ARENA_PUSH(scanner->arena, polygons->corners, polygons->corner_count,
                         (int)(number < 0 ? polygons->vertex_count + number : number - 1));
    }
    (void)ARENA_PUSH(scanner->arena, polygons->face_sizes, polygons->face_count, corner_count);
    return (corner_count >= 3 && corner_count <= MOST_POLYGON_CORNERS) ||
           refuse(scanner->error, scanner->place,
                  "a face needs from 3 to %d vertices, but this one has %d", MOST_POLYGON_CORNERS,
                  corner_count);
}

bool polygons_of_obj(const Attachment *file, Arena *arena, Polygons *polygons, Error *error) {
    const char *text = text_of(file, arena);
    if (!text)
        return refuse_file(error, file->path, "this is no OBJ file: it is not text");
    Scanner scanner = scanner_begin(text, file, arena, polygons, error);
    Highest highest = {0};
    do {
        next_word(&scanner);
        if (word_is(&scanner, "surf"))
            return refuse(error, scanner.place,
                          "a free-form surface cannot be read; export it as polygons");
        if ((word_is(&scanner, "v") && !read_vertex(&scanner, false)) ||
            (word_is(&scanner, "f") && !read_face(&scanner, &highest)))
            return false;
    } while (next_line(&scanner));
    return highest.number <= polygons->vertex_count ||
           refuse(error, highest.place, "a face names vertex %ld, but the file has only %d",
                  highest.number, polygons->vertex_count);
}

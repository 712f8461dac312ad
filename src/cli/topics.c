#include "cli/topics.h"

#include "world/observers/observer.h"

#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 100, CELL_INDENT = 6 };

static void print_wrapped(int indent, const char *text) {
    while (*text) {
        size_t length = strlen(text), room = (size_t)(LINE_WIDTH - indent);
        if (length > room) {
            length = room;
            while (length > 0 && text[length] != ' ')
                length--;
            if (length == 0)
                length = strcspn(text, " ");
        }
        printf("%*s%.*s\n", indent, "", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

void print_heading(bool markdown, const char *heading) {
    printf(markdown ? "### %s\n" : "%s:\n", heading);
}

static void print_paragraph(bool markdown, const char *text) {
    putchar('\n');
    if (markdown)
        puts(text);
    else
        print_wrapped(0, text);
}

static void print_cells(bool markdown, const char *const *cells) {
    for (int i = 0; cells[i]; i++)
        if (markdown)
            printf("| %s %s", cells[i], cells[i + 1] ? "" : "|\n");
        else
            print_wrapped(i ? CELL_INDENT : 2, cells[i]);
}

static void print_column_names(bool markdown, const char *const *names) {
    putchar('\n');
    if (markdown)
        print_cells(true, names);
    for (int i = 0; names[i]; i++)
        if (markdown)
            printf("|---%s", names[i + 1] ? "" : "|\n");
        else
            printf("%s%s%s", i ? "; " : "  (", names[i], names[i + 1] ? "" : ")\n");
}

static void print_flag(bool markdown, NameAt *names, int value, const char *meaning) {
    printf(markdown ? "| %d | `%s` " : "  %d %s\n", value, names(value));
    if (markdown)
        printf("| %s |\n", meaning);
    else
        print_wrapped(CELL_INDENT, meaning);
}

#define FIRST_HEADING(text) print_heading(markdown, text);
#define HEADING(text) putchar('\n'), print_heading(markdown, text);
#define PARAGRAPH(text) print_paragraph(markdown, text);
#define COLUMNS(...) print_column_names(markdown, (const char *const[]){__VA_ARGS__, NULL});
#define ROW(...) print_cells(markdown, (const char *const[]){__VA_ARGS__, NULL});
#define FLAG(names, value, meaning) print_flag(markdown, names, value, meaning);

void print_flags_topic(bool markdown) {
    NameAt *why_moving = OBSERVER_WHY_MOVING.columns[0].flags;
    NameAt *step_basis = OBSERVER_STEP.columns[STEP_RESULT_BASIS].flags;
#include "cli/topics/flags.def"
}

void print_findings_topic(bool markdown) {
#include "cli/topics/findings.def"
}

void print_files_topic(bool markdown) {
#include "cli/topics/files.def"
}

void print_recordings_topic(bool markdown) {
#include "cli/topics/recordings.def"
}

void print_figures_topic(bool markdown) {
#include "cli/topics/figures.def"
}

void print_tables_topic(bool markdown) {
#include "cli/topics/tables.def"
}

void print_formulas_topic(bool markdown) {
#include "cli/topics/formulas.def"
}

void print_limits_topic(bool markdown) {
#include "cli/topics/limits.def"
}

void print_methods_topic(bool markdown) {
#include "cli/topics/methods.def"
}

void print_checks_topic(bool markdown) {
#include "cli/topics/checks.def"
}

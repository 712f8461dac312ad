#include "cli/typeset.h"

#include "base/files.h"

#include <string.h>

static DEFINE_NAMES(ending_name, "md", "tex")

Typeset typeset_of_path(const char *path) {
    return (Typeset)name_index(ending_name, path_extension(path));
}

static const char *latex_for(char letter) {
    static const char *const WORDS[] = {"\\textbackslash{}", "\\textasciicircum{}",
                                        "\\textasciitilde{}", "\\textless{}", "\\textgreater{}"};
    static const char SPECIAL[] = "\\^~<>";
    const char *found = strchr(SPECIAL, letter);
    return found ? WORDS[found - SPECIAL] : NULL;
}

/* A formula must stay text. */
static void put_text(FILE *stream, Typeset typeset, const char *text) {
    for (; *text; text++) {
        if (typeset == TYPESET_LATEX && latex_for(*text)) {
            fputs(latex_for(*text), stream);
            continue;
        }
        if (strchr(typeset == TYPESET_LATEX ? "%&_#${}" : "\\*_<>|[]^~&", *text))
            fputc('\\', stream);
        fputc(*text == '\n' ? ' ' : *text, stream);
    }
}

static void put_row(FILE *stream, Typeset typeset, const PaperTable *table, int row) {
    bool is_latex = typeset == TYPESET_LATEX;
    for (int i = 0; i < table->column_count; i++) {
        fputs(is_latex ? (i ? " & " : "") : (i ? " | " : "| "), stream);
        put_text(stream, typeset, table->cells[row * table->column_count + i]);
    }
    fputs(is_latex ? " \\\\\n" : " |\n", stream);
}

static void put_markdown(FILE *stream, const PaperTable *table) {
    fputc('\n', stream);
    put_text(stream, TYPESET_MARKDOWN, table->caption);
    fputs("\n\n", stream);
    for (int row = 0; row < table->row_count; row++) {
        put_row(stream, TYPESET_MARKDOWN, table, row);
        for (int i = 0; row == 0 && i < table->column_count; i++)
            fputs(i + 1 < table->column_count ? "|---:" : "|---:|\n", stream);
    }
    fputs(*table->remark ? "\n" : "", stream);
    put_text(stream, TYPESET_MARKDOWN, table->remark);
    fputs(*table->remark ? "\n" : "", stream);
}

static void put_latex(FILE *stream, const PaperTable *table) {
    fputs("\\begin{table}\n\\centering\n\\caption{", stream);
    put_text(stream, TYPESET_LATEX, table->caption);
    fputs(*table->remark ? ". " : ".", stream);
    put_text(stream, TYPESET_LATEX, table->remark);
    fprintf(stream, "}\n\\begin{tabular}{*{%d}{r}}\n", (int)larger_of(1, table->column_count));
    for (int row = 0; row < table->row_count; row++) {
        fputs(row < 2 ? "\\hline\n" : "", stream);
        put_row(stream, TYPESET_LATEX, table, row);
    }
    fputs("\\hline\n\\end{tabular}\n\\end{table}\n", stream);
}

void typeset_tables(FILE *stream, Typeset typeset, PaperTables tables) {
    for (int i = 0; i < tables.count; i++)
        (typeset == TYPESET_LATEX ? put_latex : put_markdown)(stream, &tables.items[i]);
}

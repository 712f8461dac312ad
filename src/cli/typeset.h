/* Tables for a paper, as the source of Markdown or LaTeX. */
#pragma once

#include "study/tables.h"

#include <stdio.h>

typedef enum { TYPESET_NONE = -1, TYPESET_MARKDOWN, TYPESET_LATEX } Typeset;

/* By the ending of a file's name. */
Typeset typeset_of_path(const char *path);

void typeset_tables(FILE *stream, Typeset typeset, PaperTables tables);

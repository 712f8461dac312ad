/* The topics of `rollsweep help` that are mostly text. Each prints for a terminal, or as Markdown.
 */
#pragma once

#include <stdbool.h>

void print_heading(bool markdown, const char *heading);

void print_flags_topic(bool markdown);
void print_findings_topic(bool markdown);
void print_files_topic(bool markdown);
void print_recordings_topic(bool markdown);
void print_figures_topic(bool markdown);
void print_tables_topic(bool markdown);
void print_formulas_topic(bool markdown);
void print_limits_topic(bool markdown);
void print_methods_topic(bool markdown);
void print_checks_topic(bool markdown);

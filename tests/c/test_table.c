/* Grids and named columns, from text in memory. */
#include "unit.h"

#include "table/grid.h"
#include "table/records.h"

#include <string.h>

static Table table_of(Arena *arena, const char *text) {
    Table table;
    Error error;
    assert_true(table_from_bytes(arena, "text", text, strlen(text), &table, &error));
    return table;
}

static void test_a_grid_in_any_form(void **state) {
    (void)state;
    const char *const forms[] = {
        "1,2.5,3\n4,5,-6",
        "\ufeffHeights of plot 7\r\n\r\n1;2,5;3\r\n4;5;-6\r\n",
        "# heights\n  1  2.5 3\n  4\t5   -6 \n",
        "1 2,5 3\n4 5 -6\n",
        "a\tb\tc\n1\t2.5\t3\n4\t5\t-6\n",
    };
    const double expected[] = {1, 2.5, 3, 4, 5, -6};
    for (int i = 0; i < COUNT_OF(forms); i++) {
        Arena arena = {0};
        Table table = table_of(&arena, forms[i]);
        Grid grid;
        Error error;
        assert_true(grid_read(&arena, &table, &grid, &error));
        assert_int_equal(grid.row_count, 2);
        assert_int_equal(grid.column_count, 3);
        assert_memory_equal(grid.values, expected, sizeof expected);
        arena_free(&arena);
    }
}

static void test_a_faulty_grid_names_its_line(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"1,2\n\n3\n", "text:3: this row has 1 cells, and line 1 has 2"},
        {"l,2,3\n4,5,6\n", "text:1: 'l' in column 1 is not a bare number"},
        {"1,2,3\n4,,6\n", "text:2: column 2 is empty; a grid needs a number in every cell"},
        {"1.5;2\n3;4,5\n", "text:2: '4,5' has another decimal mark than line 1"},
        {"words\n", "text:1: there is no row of numbers"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Arena arena = {0};
        Table table = table_of(&arena, cases[i][0]);
        Grid grid;
        Error error;
        assert_false(grid_read(&arena, &table, &grid, &error));
        assert_string_equal(error.message, cases[i][1]);
        arena_free(&arena);
    }
}

static bool is_mass(const Heading *heading) {
    return strcmp(heading->name, "ballmass") == 0;
}

static void test_named_columns(void **state) {
    (void)state;
    const char *const forms[] = {
        "Day 2;30;40\nshape;Ball_mass (g)\nhoop;2,5\n\nshell;1 kg\nsphere;\n",
        "\nshape,Ball_mass\n,(g)\nhoop,2.5\nshell,1kg\nsphere,NaN\n",
        "\n\nshape  Ball_mass [g]\nhoop   2.5\nshell  1kg\nsphere -\n",
    };
    for (int i = 0; i < COUNT_OF(forms); i++) {
        Arena arena = {0};
        Table table = table_of(&arena, forms[i]);
        Records records;
        Error error;
        assert_true(records_read(&arena, &table, is_mass, &records, &error));
        assert_int_equal(records.count, 3);
        assert_string_equal(records.header.headings[1].label, "Ball_mass");
        assert_string_equal(records_text(&records, 1, 0), "shell");
        assert_int_equal(records.rows[1].place.line, 5);
        double masses[3];
        for (int row = 0; row < 3; row++)
            assert_true(records_quantity(&records, row, 1, MASS, &masses[row], &error));
        assert_true(masses[0] == 0.0025 && masses[1] == 1 && isnan(masses[2]));
        assert_false(records_quantity(&records, 0, 1, LENGTH, masses, &error));
        assert_non_null(strstr(error.message, "wrong unit"));
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_grid_in_any_form),
        cmocka_unit_test(test_a_faulty_grid_names_its_line),
        cmocka_unit_test(test_named_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

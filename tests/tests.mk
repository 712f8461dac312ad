.PHONY: test test-long run-tests unit-tests sanitize test-slurm lint format

FUZZ_REPLAYS := $(patsubst tests/fuzz/fuzz_%.c,$(BUILD)/fuzz/replay_%,$(wildcard tests/fuzz/fuzz_*.c))
UNIT_TESTS := $(patsubst tests/c/%.c,$(BUILD)/tests/%,$(wildcard tests/c/test_*.c))
C_FILES := $(sort $(wildcard src/*/*.[ch] src/*/*/*.[ch] tests/*/*.[ch] tests/*/*.cpp))
SHELL_FILES := $(wildcard .ci/run src/packaging/*.sh tests/*/*.sh experiments/*/*.sh)
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
PYTEST = ROLLSWEEP_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -q -c tests/pytest.ini tests

$(BUILD)/tests/%: $(BUILD)/objects/tests/c/%.o $(call objects,tests/c/rig.c) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(SAY)$(COMPILE) -fopenmp $(LDFLAGS) $^ $(LIBRARIES) -lcmocka -o $@

unit-tests: $(UNIT_TESTS) $(FUZZ_REPLAYS)

# Which of the Python tests run, as an expression of the markers in pytest.ini.
MARKED ?= not long

test:
	$(call need,build figures test browser dem vtk octave)
	@$(SUBMAKE) all unit-tests
	@$(MAKE) --no-print-directory run-tests

run-tests:
	@for program in $(UNIT_TESTS); do $$program || exit 1; done
	$(PYTEST) -n $(JOBS) -m '$(MARKED)' $(PYTEST_FLAGS)

# One at a time, since each uses all the cores.
test-long:
	$(call need,build figures test engines dem)
	@$(SUBMAKE) all
	$(PYTEST) -m long $(PYTEST_FLAGS)

sanitize:
	$(call need,build figures test)
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)' \
	    MARKED='not long and not unsanitized'

test-slurm:
	$(call need,build slurm)
	@$(SUBMAKE) $(ROLLSWEEP)
	tests/slurm/run.sh $(abspath $(ROLLSWEEP))

lint:
	$(call need,build figures test lint)
	@$(SUBMAKE) all unit-tests BUILD=$(BUILD)/strict WERROR=-Werror
	@echo clang-format; clang-format --dry-run --Werror $(C_FILES)
	@echo clang-tidy; printf '%s\n' $(filter-out $(NEEDS_OTHER_ENGINES),$(filter %.c,$(C_FILES))) | xargs -P $(JOBS) -I FILE \
	    clang-tidy --quiet FILE -- $(LANGUAGE) -fno-caret-diagnostics -fopenmp $(INCLUDES) -I$(BUILD)/strict -Isrc/rolling
	$(PYTHON) -m black --quiet --check --diff --line-length 100 analysis tests
	$(PYTHON) -m flake8 --config analysis/setup.cfg analysis tests
	$(PYTHON) -m mypy --config-file analysis/setup.cfg --cache-dir $(BUILD)/mypy analysis
	shellcheck $(SHELL_FILES)

format:
	$(call need,lint)
	@clang-format -i $(C_FILES)
	$(PYTHON) -m black --quiet --line-length 100 analysis tests

.SECONDARY: $(call objects,$(wildcard tests/c/*.c tests/fuzz/*.c))
-include $(wildcard $(BUILD)/objects/tests/*/*.d)

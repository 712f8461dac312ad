# make           the program and the library, in build/; installs nothing
# make demo      the five-axis sweep and its figures
# make test      all tests but the long ones, which `make test-long` runs
# make validate  the comparisons with laboratories, and their page docs/validation.md; CASES chooses some
# make lint      formatters, linters and the type checker; `make format` applies the formatters
# make sanitize  the tests under ASan and UBSan
# make bench     speed and memory, as ratios; `make bench-engines` adds MuJoCo, Bullet and LIGGGHTS
# make bench-calibration  how often a fit of grains holds the truth, and how well it predicts
# make fuzz      libFuzzer on the parsers, for FUZZ_SECONDS each
# make test-slurm  the job-array script, on a one-node Slurm that it starts
# make figures   every experiment and its figures, and the copies in docs/
# make docs      docs/reference.md and gallery.md; `make scorecard` writes docs/scorecard.md
# make install   under PREFIX and DESTDIR, with the Python package; also `make uninstall`, `make dist` and `make deb`
#
# All but `make`, `install`, `uninstall` and `dist` first install the Debian packages that they
# lack, unless INSTALL_MISSING=no.

VERSION := 0.4.0
ABI := 0

BUILD ?= build
# Packing the parts of a Vec3 into vector registers stalls on the stores before it, and slows a step.
CFLAGS ?= -O3 -g -flto=auto -fno-plt -fno-tree-slp-vectorize
INSTALL_MISSING ?= yes
JOBS := $(shell getconf _NPROCESSORS_ONLN)

# Fused multiply-adds would make results depend on the optimiser.
LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wshadow $(WERROR)

PACKAGES := ode gsl hdf5 yaml-0.1 jansson zlib
INCLUDES = -Isrc -I$(BUILD) $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LIBRARIES = -Wl,--wrap=dRandInt $(ODE_LIBRARIES) $(shell pkg-config --libs $(filter-out ode,$(PACKAGES))) \
    -lhdf5_hl $(ICONV_LIBRARY) -lm

# A step makes many small calls within ODE, and they cost a tenth less when it is linked in.
STATIC_ODE = $(shell pkg-config --variable=libdir ode)/libode.a -l:libstdc++.so.6 -l:libccd.so.2
ODE_LIBRARIES = $(shell echo 'int dInitODE2(unsigned); int main(void) { return dInitODE2(0); }' | \
    $(CC) -x c - -x none $(STATIC_ODE) -lm -o /dev/null 2>/dev/null && echo '$(STATIC_ODE)' || \
    pkg-config --libs ode)

# conda's iconv.h is not the C library's.
ICONV_LIBRARY = $(shell echo | $(CC) $(INCLUDES) -include iconv.h -E - | grep -q libiconv_open && \
    echo -liconv)

COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)

# V=1 shows whole commands.
SAY = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '  $@';))

# The python3 on PATH may not see Debian's modules.
PYTHON ?= $(shell for python in python3 /usr/bin/python3; do \
    $$python -c 'import xarray, pytest' 2>/dev/null && break; done; echo $$python)

need = $(if $(filter yes,$(INSTALL_MISSING)),@src/packaging/need.sh $(1))
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

LIBRARY_SOURCES := $(sort $(wildcard src/rolling/*.c src/rolling/models/*.c))
CLI_SOURCES := $(sort $(wildcard src/cli/*.c))
CORE_SOURCES := $(sort $(wildcard $(foreach folder,base table document stats world experiment store study \
    track calibrate fit deck,src/$(folder)/*.c src/$(folder)/*/*.c)))
SOURCES := $(LIBRARY_SOURCES) $(CORE_SOURCES) $(CLI_SOURCES)
HEADERS := $(sort $(wildcard src/*/*.h src/*/*/*.h src/*/*.def src/*/*/*.def))
SCENE_FILES := $(sort $(wildcard src/world/scenes/*.yaml))
objects = $(1:%.c=$(BUILD)/objects/%.o)
CORE_OBJECTS := $(call objects,$(CORE_SOURCES) $(LIBRARY_SOURCES))

ROLLSWEEP := $(BUILD)/rollsweep

.PHONY: all library demo clean FORCE
.DELETE_ON_ERROR:

all: $(ROLLSWEEP) library
library: $(BUILD)/librollsweep.a $(BUILD)/librollsweep.so $(BUILD)/rollsweep.pc

# ---- The program

$(ROLLSWEEP): $(call objects,$(CLI_SOURCES)) $(CORE_OBJECTS)
	$(SAY)$(COMPILE) -fopenmp $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/objects/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(SAY)$(COMPILE) -fopenmp $(INCLUDES) -MMD -MP -c $< -o $@

$(BUILD)/flags: FORCE
	@pkg-config --exists --print-errors --short-errors $(PACKAGES) || \
	    { echo 'Libraries are missing. On Debian or Ubuntu, `make demo` installs them.' >&2; exit 1; }
	@mkdir -p $(@D)
	@echo '$(COMPILE)' | cmp -s - $@ || echo '$(COMPILE)' > $@

# Results files record the sources' checksum, so that work from another build is never mixed in.
$(BUILD)/build_info.h: $(SOURCES) $(HEADERS) $(SCENE_FILES) $(BUILD)/flags Makefile
	@{ echo '#define ROLLSWEEP_VERSION "$(VERSION)"'; \
	   echo '#define ROLLSWEEP_FLAGS "$(LANGUAGE) $(CFLAGS)"'; \
	   echo "#define ROLLSWEEP_SOURCE \"$$(cat $(SOURCES) $(HEADERS) $(SCENE_FILES) | sha256sum | cut -c1-16)\""; } > $@

$(call objects,src/store/provenance.c): $(BUILD)/build_info.h

# The file of a built-in scene, as a C string.
$(BUILD)/scenes/%.inc: src/world/scenes/%.yaml
	@mkdir -p $(@D)
	@sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' $< > $@

$(call objects,$(SCENE_FILES:.yaml=.c)): $(BUILD)/objects/src/world/scenes/%.o: $(BUILD)/scenes/%.inc

# ---- The library, which needs only ODE

PIC_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/pic/%.o)

$(BUILD)/pic/%.o: %.c $(wildcard src/rolling/*.h)
	@mkdir -p $(@D)
	$(SAY)$(COMPILE) -fno-lto -fPIC -fvisibility=hidden $(shell pkg-config --cflags ode) -c $< -o $@

$(BUILD)/librollsweep.a: $(PIC_OBJECTS)
	$(SAY)rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/librollsweep.so: $(PIC_OBJECTS)
	$(SAY)$(COMPILE) -shared -Wl,-soname,$(@F).$(ABI) $(LDFLAGS) $^ $(shell pkg-config --libs ode) -lm \
	    -o $@.$(ABI)
	@ln -sf $(@F).$(ABI) $@

pkg_config_file = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@INCLUDEDIR@|$(1)|' -e 's|@LIBDIR@|$(2)|' \
    src/packaging/rollsweep.pc.in

# For use straight from the build folder.
$(BUILD)/rollsweep.pc: src/packaging/rollsweep.pc.in src/rolling/rollsweep.h Makefile
	@mkdir -p $(@D)/include
	@cp src/rolling/rollsweep.h $(@D)/include
	$(SAY)$(call pkg_config_file,$${pcfiledir}/include,$${pcfiledir}) > $@

demo:
	$(call need,build figures)
	@$(SUBMAKE) $(ROLLSWEEP)
	$(ROLLSWEEP) run experiments/quickstart.yaml --force
	$(ROLLSWEEP) plot results/quickstart.h5

clean:
	rm -rf $(BUILD)

include src/packaging/install.mk tests/tests.mk tests/bench/bench.mk tests/fuzz/fuzz.mk docs/docs.mk
-include $(SOURCES:%.c=$(BUILD)/objects/%.d)

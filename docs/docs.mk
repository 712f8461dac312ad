.PHONY: figures draw-figures draw-rolling-figures draw-granular-figures docs scorecard

RESULTS ?= results
DOC_FIGURES ?= docs/figures
FORMATS ?= png,svg,pdf

EXPERIMENTS := $(patsubst experiments/%.yaml,%,$(wildcard experiments/*.yaml))
GRANULAR := $(filter heap% drum%,$(EXPERIMENTS))
ROLLING := $(filter-out $(GRANULAR),$(EXPERIMENTS))

# A page shows figure FIGURE of experiment NAME as figures/NAME-FIGURE.png.
SHOWN_FIGURES = $(notdir $(sort $(shell grep -oh 'figures/[a-z_]*-[a-z_]*\.png' README.md docs/*.md)))
copy_shown_figures = $(foreach figure,$(filter $(addsuffix -%,$1),$(SHOWN_FIGURES)), \
    cp $(RESULTS)/$(subst -,-figures/,$(figure)) $(DOC_FIGURES)/$(figure) &&) true

$(RESULTS)/%.h5: experiments/%.yaml $(ROLLSWEEP)
	$(ROLLSWEEP) run $< -o $@ --force --quiet

$(RESULTS)/putt.h5: experiments/green.csv

.SECONDARY: $(EXPERIMENTS:%=$(RESULTS)/%.h5)

plot-%: $(RESULTS)/%.h5
	$(ROLLSWEEP) plot $< --format $(FORMATS)

$(RESULTS)/drop-replay.gif: $(RESULTS)/drop.h5 FORCE
	$(ROLLSWEEP) replay $< --at model=none,clamped --to 10

$(RESULTS)/heap-replay.gif: $(RESULTS)/heap.h5 FORCE
	$(ROLLSWEEP) replay $< --at crr=0.05,0.4 seed=1 --to 1.2

figures:
	$(call need,build figures)
	@$(SUBMAKE) draw-figures

draw-figures: draw-rolling-figures draw-granular-figures

draw-granular-figures: $(RESULTS)/heap-replay.gif $(GRANULAR:%=plot-%)
	@mkdir -p $(DOC_FIGURES)
	cp $< $(DOC_FIGURES)/heap.gif
	$(call copy_shown_figures,$(GRANULAR))

draw-rolling-figures: $(RESULTS)/drop-replay.gif $(ROLLING:%=plot-%)
	@mkdir -p $(DOC_FIGURES)
	cp $< $(DOC_FIGURES)/drop.gif
	$(call copy_shown_figures,$(ROLLING))
	$(ROLLSWEEP) calibrate $(patsubst %,data/rolls/carom-%.csv,1 2 3 4) --radius 30.75mm \
	    $(patsubst %,--predict data/rolls/carom-%.csv,5 6 7 8) -o $(DOC_FIGURES)/calibration.png

docs:
	$(call need,build)
	@$(SUBMAKE) $(ROLLSWEEP)
	$(ROLLSWEEP) help --markdown > docs/reference.md

scorecard:
	$(call need,build figures)
	@$(SUBMAKE) $(RESULTS)/models.h5
	$(PYTHON) tests/bench/bench.py $(BUILD) models > $(BUILD)/costs.txt
	$(PYTHON) analysis/scorecard.py $(RESULTS)/models.h5 $(BUILD)/costs.txt > $(BUILD)/scorecard.md
	mv $(BUILD)/scorecard.md docs/scorecard.md

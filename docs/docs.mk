.PHONY: figures draw-figures docs scorecard

RESULTS ?= results
DOC_FIGURES ?= docs/figures

EXPERIMENTS := $(patsubst experiments/%.yaml,%,$(wildcard experiments/*.yaml))

# A page shows figure FIGURE of experiment NAME as figures/NAME-FIGURE.png.
SHOWN_FIGURES = $(notdir $(sort $(shell grep -oh 'figures/[a-z_]*-[a-z_]*\.png' README.md docs/*.md)))

$(RESULTS)/%.h5: experiments/%.yaml $(ROLLSWEEP)
	$(ROLLSWEEP) run $< -o $@ --force --quiet

.SECONDARY: $(EXPERIMENTS:%=$(RESULTS)/%.h5)

plot-%: $(RESULTS)/%.h5
	$(ROLLSWEEP) plot $<

$(RESULTS)/drop-replay.gif: $(RESULTS)/drop.h5 FORCE
	$(ROLLSWEEP) replay $< --at model=none,clamped --to 10

$(RESULTS)/heap-replay.gif: $(RESULTS)/heap.h5 FORCE
	$(ROLLSWEEP) replay $< --at crr=0.05,0.4 seed=1 --to 1.2

figures:
	$(call need,build figures)
	@$(SUBMAKE) draw-figures

draw-figures: $(RESULTS)/drop-replay.gif $(RESULTS)/heap-replay.gif $(EXPERIMENTS:%=plot-%)
	@mkdir -p $(DOC_FIGURES)
	cp $< $(DOC_FIGURES)/drop.gif
	cp $(RESULTS)/heap-replay.gif $(DOC_FIGURES)/heap.gif
	$(foreach figure,$(SHOWN_FIGURES), \
	    cp $(RESULTS)/$(subst -,-figures/,$(figure)) $(DOC_FIGURES)/$(figure) &&) true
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

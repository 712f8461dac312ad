.PHONY: figures draw-rolling-figures draw-granular-figures docs scorecard validate validation-page

RESULTS ?= results
DOC_FIGURES ?= docs/figures
DOC_DPI := 120

EXPERIMENTS := $(patsubst experiments/%.yaml,%,$(wildcard experiments/*.yaml))

# A page shows figure FIGURE of experiment NAME as figures/NAME-FIGURE.png.
SHOWN := $(basename $(notdir $(sort $(shell grep -oh 'figures/[a-z_]*-[a-z_]*\.png' README.md docs/*.md))))
SHOWN_EXPERIMENTS := $(sort $(foreach figure,$(SHOWN),$(firstword $(subst -, ,$(figure)))))
GRANULAR := $(filter heap% damp_heap drum% hopper jam_chance mixing_drum repose chute shear_cell silo_wall,$(SHOWN_EXPERIMENTS))
ROLLING := $(filter-out $(GRANULAR),$(SHOWN_EXPERIMENTS))
shown_of = $(patsubst $1-%,%,$(filter $1-%,$(SHOWN)))

$(RESULTS)/%.h5: experiments/%.yaml $(ROLLSWEEP)
	$(ROLLSWEEP) run $< -o $@ --force --quiet

$(RESULTS)/green.h5: experiments/green.csv
$(RESULTS)/chute.h5: experiments/chute.obj

.SECONDARY: $(EXPERIMENTS:%=$(RESULTS)/%.h5)

$(DOC_FIGURES):
	@mkdir -p $@

plot-%: $(RESULTS)/%.h5
	$(ROLLSWEEP) plot $<

show-%: $(RESULTS)/%.h5 | $(DOC_FIGURES)
	$(ROLLSWEEP) plot $< --format png --dpi $(DOC_DPI) -o $(RESULTS)/$*-manual $(addprefix --only ,$(call shown_of,$*))
	$(foreach figure,$(call shown_of,$*),cp $(RESULTS)/$*-manual/$(figure).png $(DOC_FIGURES)/$*-$(figure).png &&) true

$(RESULTS)/drop-replay.gif: $(RESULTS)/drop.h5 FORCE
	$(ROLLSWEEP) replay $< --at model=none,clamped --to 10

$(RESULTS)/heap-replay.gif: $(RESULTS)/heap.h5 FORCE
	$(ROLLSWEEP) replay $< --at crr=0.05,0.4 seed=1 --to 1.2

$(RESULTS)/hopper-replay.gif: $(RESULTS)/hopper.h5 FORCE
	$(ROLLSWEEP) replay $< --at outlet_radius=12mm,30mm seed=1

$(RESULTS)/mixing_drum-replay.gif: $(RESULTS)/mixing_drum.h5 FORCE
	$(ROLLSWEEP) replay $< --at shot_radius=4mm,2.5mm --to 4 --every 0.08s

figures:
	$(call need,build figures)
	@$(SUBMAKE) draw-rolling-figures draw-granular-figures $(EXPERIMENTS:%=plot-%)

draw-granular-figures: $(RESULTS)/heap-replay.gif $(RESULTS)/hopper-replay.gif $(RESULTS)/mixing_drum-replay.gif \
    $(GRANULAR:%=show-%)
	cp $(RESULTS)/heap-replay.gif $(DOC_FIGURES)/heap.gif
	cp $(RESULTS)/hopper-replay.gif $(DOC_FIGURES)/hopper.gif
	cp $(RESULTS)/mixing_drum-replay.gif $(DOC_FIGURES)/mixing_drum.gif
	$(ROLLSWEEP) fit experiments/pellets/rough_heap.yaml data/synthetic/pellet_rough_heaps.csv \
	    --set wall_crr=0.05 --set wall_friction=0.3 --figure $(DOC_FIGURES)/pellets.png
	rm -rf $(RESULTS)/rods
	ROLLSWEEP_PROGRAM=$(abspath $(ROLLSWEEP)) PYTHONPATH=analysis $(PYTHON) experiments/rods/study.py $(RESULTS)/rods
	cp $(RESULTS)/rods/rods.png $(DOC_FIGURES)/rods.png

$(RESULTS)/own_program/path.png: src/example/stop_a_ball.c $(RESULTS)/own_program.h5 $(BUILD)/librollsweep.a
	@mkdir -p $(@D)
	$(CC) -Isrc/rolling $< $(BUILD)/librollsweep.a $(shell pkg-config --cflags --libs ode) -lm -o $(@D)/example
	$(@D)/example $(@D)/mine.csv
	echo 'figures: [{name: path, kind: trajectory, y: x, data: mine.csv}]' > $(@D)/mine.yaml
	$(ROLLSWEEP) plot $(RESULTS)/own_program.h5 --config $(@D)/mine.yaml --format png --dpi $(DOC_DPI) -o $(@D)

draw-rolling-figures: $(RESULTS)/drop-replay.gif $(RESULTS)/own_program/path.png $(ROLLING:%=show-%)
	cp $< $(DOC_FIGURES)/drop.gif
	cp $(RESULTS)/own_program/path.png $(DOC_FIGURES)/library.png
	$(ROLLSWEEP) calibrate $(patsubst %,data/rolls/carom-%.csv,1 2 3 4) --radius 30.75mm \
	    --predict data/rolls/carom-5.csv -o $(DOC_FIGURES)/calibration.png
	$(ROLLSWEEP) fit experiments/stop_distances.yaml data/synthetic/stop_distances.csv \
	    --figure $(DOC_FIGURES)/fit.png

docs:
	$(call need,build)
	@$(SUBMAKE) $(ROLLSWEEP)
	$(ROLLSWEEP) help --markdown > docs/reference.md
	$(PYTHON) analysis/gallery.py experiments > docs/gallery.md

scorecard:
	$(call need,build figures)
	@$(SUBMAKE) $(RESULTS)/models.h5
	$(PYTHON) tests/bench/bench.py $(BUILD) models > $(BUILD)/costs.txt
	$(PYTHON) analysis/scorecard.py $(RESULTS)/models.h5 $(BUILD)/costs.txt > $(BUILD)/scorecard.md
	mv $(BUILD)/scorecard.md docs/scorecard.md

CASES ?= $(basename $(notdir $(wildcard experiments/validation/*.yaml)))
CASE_RESULTS := $(CASES:%=$(RESULTS)/validation/%.h5)
.SECONDARY: $(CASE_RESULTS)

# One at a time, since each uses all the cores.
validate:
	$(call need,build figures)
	@$(SUBMAKE) $(ROLLSWEEP)
	@mkdir -p $(RESULTS)
	@$(MAKE) --no-print-directory -j1 validation-page

validation-page: $(CASE_RESULTS)
	$(PYTHON) analysis/validation.py $(ROLLSWEEP) docs/validation.md $^

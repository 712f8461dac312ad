.PHONY: install uninstall dist deb

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

# Paths are quoted throughout, since a prefix may have a space in it.
ROOT = $(DESTDIR)$(PREFIX)
LIBRARY_ROOT = $(DESTDIR)$(LIBDIR)
DOC_ROOT = $(ROOT)/share/doc/rollsweep
MAN_PAGE = $(ROOT)/share/man/man1/rollsweep.1
COMPLETION = $(ROOT)/share/bash-completion/completions/rollsweep

PYTHON_FILES := $(wildcard analysis/rollsweep*/*.py analysis/rollsweep*/py.typed)

# Where a Python looks for packages under the prefix. A file there points it to ours.
PYTHON_SITE ?= $(shell for python in python3 /usr/bin/python3; do \
    $$python analysis/site_folder.py "$(PREFIX)" 2>/dev/null; done | sort | head -n 1 | cut -c3-)
PYTHON_LINK = $(ROOT)/$(PYTHON_SITE)/rollsweep.pth

# With their folders, so that the links between them hold.
DOC_FILES := README.md CHANGELOG.md LICENSE CITATION.cff $(wildcard docs/*.md docs/figures/*.* docs/figures/*/*/* experiments/*.yaml \
    experiments/*.csv experiments/*.obj experiments/*.ipynb experiments/*/* data/*.* data/*/* src/example/*) tests/bench/README.md src/rolling/rollsweep.h

install: all
	install -D -m 755 $(ROLLSWEEP) "$(ROOT)/bin/rollsweep"
	install -D -m 644 -t "$(ROOT)/include" src/rolling/rollsweep.h
	install -D -m 644 -t "$(LIBRARY_ROOT)" $(BUILD)/librollsweep.a $(BUILD)/librollsweep.so.$(ABI)
	ln -sf librollsweep.so.$(ABI) "$(LIBRARY_ROOT)/librollsweep.so"
	$(call pkg_config_file,$(PREFIX)/include,$(LIBDIR)) > $(BUILD)/installed.pc
	install -D -m 644 $(BUILD)/installed.pc "$(LIBRARY_ROOT)/pkgconfig/rollsweep.pc"
	$(ROLLSWEEP) help --man > $(BUILD)/rollsweep.1
	install -D -m 644 $(BUILD)/rollsweep.1 "$(MAN_PAGE)"
	$(ROLLSWEEP) help --bash > $(BUILD)/completion.bash
	install -D -m 644 $(BUILD)/completion.bash "$(COMPLETION)"
	@set -e; for file in $(PYTHON_FILES); do install -D -m 644 $$file "$(ROOT)/share/rollsweep/$$file"; done
	$(if $(PYTHON_SITE),echo ../../../share/rollsweep/analysis | install -D -m 644 /dev/stdin "$(PYTHON_LINK)")
	@set -e; for file in $(DOC_FILES); do install -D -m 644 $$file "$(DOC_ROOT)/$$file"; done
	chmod 755 "$(DOC_ROOT)/experiments/cluster/submit.sh"
	$(if $(DESTDIR),,@src/packaging/paths.sh "$(PREFIX)" "$(LIBDIR)")

uninstall:
	rm -f "$(ROOT)/bin/rollsweep" "$(ROOT)/include/rollsweep.h" "$(MAN_PAGE)" "$(COMPLETION)"
	rm -f "$(LIBRARY_ROOT)"/librollsweep.* "$(LIBRARY_ROOT)/pkgconfig/rollsweep.pc"
	@for file in $(PYTHON_FILES); do rm -f "$(ROOT)/share/rollsweep/$$file"; done
	rm -rf "$(PYTHON_LINK)" "$(ROOT)"/share/rollsweep/analysis/*/__pycache__
	@for file in $(DOC_FILES); do rm -f "$(DOC_ROOT)/$$file"; done
	@for folder in "$(ROOT)/share/rollsweep" "$(DOC_ROOT)"; do \
	    [ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done

# What is committed, not what lies in the working tree.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=rollsweep-$(VERSION)/ -o $(BUILD)/rollsweep-$(VERSION).tar.gz HEAD

deb:
	$(call need,build deb)
	@rm -rf $(BUILD)/deb
	@$(SUBMAKE) install DESTDIR=$(BUILD)/deb/root PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	src/packaging/deb.sh $(BUILD)/deb $(VERSION)

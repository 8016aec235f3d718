# See README.md. Tests, the rig and the linters have their rules in tests/tests.mk.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wcast-qual \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)

# Expanded late, so that "make deps run" finds what deps has just installed.
ALL_CPPFLAGS = -I. -I$(BUILD) -D_GNU_SOURCE \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags libcpuid jansson)) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(SANITIZERS) $(CFLAGS)
ALL_LDLIBS = $(shell $(PKG_CONFIG) --libs libcpuid jansson) $(LDLIBS)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^

objects = $(patsubst %,$(BUILD)/%.o,$(basename $(sort $(wildcard $(1)))))
LIBRARY_OBJECTS := $(call objects,base/*.c decode/*.c probes/*.c suites/*.[cS] suites/checks/*.c report/*.c)
CLI_OBJECTS := $(call objects,cli/*.c)
PROGRAM := $(BUILD)/hwtrace-check

# With -j too, "make deps GOAL" installs before it compiles.
PREREQUISITES := $(filter deps,$(MAKECMDGOALS)) libraries

.PHONY: all run install uninstall deps libraries bench clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAM)

$(PROGRAM): $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) $(ALL_LDLIBS)

$(BUILD)/%.o: %.c | $(PREREQUISITES)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.o: %.S | $(PREREQUISITES)
	@mkdir -p $(@D)
	$(CC) -I. $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/report/render_html.o: $(BUILD)/page.css.inc
$(BUILD)/page.css.inc: report/page.css
	@mkdir -p $(@D)
	sed 's/["\\]/\\&/g; s/.*/"&\\n",/' $< >$@

libraries: | $(filter deps,$(MAKECMDGOALS))
	@$(PKG_CONFIG) --exists libcpuid jansson || { \
		echo 'libcpuid, jansson or pkg-config is missing. On Debian or Ubuntu: make deps' >&2; \
		exit 1; }

run: $(PROGRAM)
	@$(PROGRAM) $(ARGS)

install: $(PROGRAM)
	install -D -m 755 $(PROGRAM) '$(DESTDIR)$(BINDIR)/hwtrace-check'

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/hwtrace-check'

# Installs what the other goals on the command line need.
deps:
	@scripts/install-deps.sh $(filter-out deps,$(MAKECMDGOALS))

bench: $(PROGRAM)
	bench/run.sh $(PROGRAM)

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(shell find $(BUILD) -maxdepth 4 -name '*.d' -not -path '$(BUILD)/rig/*' 2>/dev/null)

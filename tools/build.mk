# SPDX-License-Identifier: GPL-2.0
#
# Building and installing the xpmu command and libxpmu; included by the Makefile.

include tools/sources.mk

BUILD := build
# Table files to build in, besides those under events/.
TABLES :=
CFLAGS ?= -O2 -g
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
JANSSON_LIBS ?= -ljansson

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man

VERSION := $(shell sed -n 's/^.define XPMU_VERSION\s*"\(.*\)"/\1/p' tools/lib/xpmu.h)
SONAME := libxpmu.so.0

objects_of = $(addprefix $(BUILD)/objects,$(patsubst $(CURDIR)/%,/%,$(abspath $(1:.c=.o))))
LIBRARY_SOURCES := $(XPMU_SOURCES) $(TABLES)
COMMAND_SOURCES := $(filter-out tools/lib/%,$(wildcard tools/*/*.c))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES))
COMMAND_OBJECTS := $(call objects_of,$(COMMAND_SOURCES))

.PHONY: all install uninstall have-jansson FORCE
all: $(BUILD)/xpmu $(BUILD)/libxpmu.a $(BUILD)/libxpmu.so

define compile
$(call objects_of,$(1)): $(1)
	@mkdir -p $$(@D)
	$$(CC) $$(XPMU_CFLAGS) $$(CPPFLAGS) $$(CFLAGS) -fPIC -MMD -MP -c -o $$@ $$<
endef
$(foreach source,$(LIBRARY_SOURCES) $(COMMAND_SOURCES),$(eval $(call compile,$(source))))
-include $(LIBRARY_OBJECTS:.o=.d) $(COMMAND_OBJECTS:.o=.d)

$(COMMAND_OBJECTS): | have-jansson
have-jansson:
	@$(CC) $(CPPFLAGS) -E -include jansson.h -x c /dev/null >/dev/null 2>&1 || { \
		echo 'xpmu needs a C compiler and jansson; on Debian: gcc libjansson-dev' >&2; exit 1; }

# This changes when a table is taken away, which no other file's time would show.
$(BUILD)/sources: FORCE
	@mkdir -p $(@D)
	@echo $(LIBRARY_SOURCES) | cmp -s - $@ || echo $(LIBRARY_SOURCES) >$@

# Nothing refers to a table by name, so the linker must get all of them or none.
$(BUILD)/libxpmu.o: $(LIBRARY_OBJECTS) $(BUILD)/sources
	$(CC) -r -nostdlib -o $@ $(LIBRARY_OBJECTS)

$(BUILD)/libxpmu.a: $(BUILD)/libxpmu.o tools/lib/libxpmu.map
	$(OBJCOPY) $$(sed -n 's/^\s*\(xpmu_\w*\);/-G \1/p' tools/lib/libxpmu.map) $< $(BUILD)/public.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/public.o

$(BUILD)/$(SONAME): $(BUILD)/libxpmu.o tools/lib/libxpmu.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) \
		-Wl,--version-script,tools/lib/libxpmu.map -o $@ $<

$(BUILD)/libxpmu.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/xpmu: $(COMMAND_OBJECTS) $(BUILD)/libxpmu.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(JANSSON_LIBS)

# The loader finds a library in /usr/local/lib only through its cache, which is root's.
LDCONFIG ?= $(if $(filter 0,$(shell id -u)),$(wildcard /sbin/ldconfig))
update_loader_cache = $(if $(DESTDIR),,$(LDCONFIG))

install: all
	install -D $(BUILD)/xpmu '$(DESTDIR)$(BINDIR)/xpmu'
	install -D -m 644 tools/xpmu.1 '$(DESTDIR)$(MANDIR)/man1/xpmu.1'
	install -D -m 644 tools/lib/xpmu.h '$(DESTDIR)$(INCLUDEDIR)/xpmu.h'
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libxpmu.a $(BUILD)/$(SONAME)
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libxpmu.so'
	sed -e 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
		-e '/dir=/s/ /\\ /g' tools/lib/xpmu.pc.in | \
		install -D -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/pkgconfig/xpmu.pc'
	-$(update_loader_cache)

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/xpmu' '$(DESTDIR)$(MANDIR)/man1/xpmu.1' \
		'$(DESTDIR)$(INCLUDEDIR)/xpmu.h' '$(DESTDIR)$(LIBDIR)/pkgconfig/xpmu.pc' \
		$(foreach file,libxpmu.a libxpmu.so $(SONAME),'$(DESTDIR)$(LIBDIR)/$(file)')
	-$(update_loader_cache)

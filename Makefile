# make            build build/faultlab, its plugins and scenarios, and what outside plugins need
# make demo       install what is missing, build, and reproduce an incident
# make test       install what is missing, build, and run the tests
# make install    install under PREFIX, /usr/local by default, and DESTDIR; `make uninstall` undoes it
# make deb        build a Debian package, as build/faultlab_VERSION_ARCHITECTURE.deb
# make test-install  test the package, an install and the README in minimal Debian roots
# make test-guest run them on each kind of host, in QEMU
# make image      build an OCI image, as build/faultlab-image.tar
# make test-cluster  test the image and the Kubernetes manifests against a real control plane
# make reproduce  run each shipped scenario N times; takes N=10 SCENARIOS="a b" ARGS="--jdk 8"
# make bench      run the benchmarks; takes ONLY="cost load"
# make fuzz       fuzz each parser; takes SECONDS_EACH=60 ONLY="scenario result"
# make jdks       install older and newer JDKs, where micromamba is present
# make lint       check the formatting, and run the linters and the warnings-as-errors builds
# make format     reformat the C code
# make docs       regenerate docs/reference.md
# make matrix     run the catalogue on each JDK, and regenerate its table in docs/incidents/README.md

BUILD ?= build
PREFIX ?= /usr/local
export PREFIX DESTDIR UNITDIR
# Binding at once hardens the program, and spares each forked process the look-ups.
CFLAGS ?= -O2 -g -fstack-protector-strong
LDFLAGS ?= -Wl,-z,relro,-z,now
JAVAC ?= javac
JAR ?= jar
JOBS := $(shell nproc)
SUBMAKE = $(MAKE) --no-print-directory -j$(JOBS)

# Expanded late, so that `make demo` can install these libraries first.
LIBRARIES := glib-2.0 libcjson libseccomp mount libcurl numa yaml-0.1
LIBRARY_CFLAGS = $(eval LIBRARY_CFLAGS := \
	$$(patsubst -I%,-isystem %,$$(shell pkg-config --cflags $(LIBRARIES))))$(LIBRARY_CFLAGS)
CORE_LIBS = $(shell pkg-config --libs glib-2.0 libcjson libseccomp mount yaml-0.1) -lm -ldl
PLUGIN_LIBS = $(shell pkg-config --libs glib-2.0 libcjson libcurl) -lm
COLLECTOR_LIBS = $(shell pkg-config --libs numa) -lm -pthread

SOURCE_FLAGS = -std=gnu17 -D_GNU_SOURCE -I. -Icore/include $(LIBRARY_CFLAGS) \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# SANITIZE takes what -fsanitize does.
SANITIZERS := -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
MODE_FLAGS := $(if $(SANITIZE),$(SANITIZERS)) $(if $(WERROR),-Werror)
COMPILE = $(CC) $(SOURCE_FLAGS) -fPIC -fvisibility=hidden $(MODE_FLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(MODE_FLAGS) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed

# Workloads must run on JDK 8, whose own javac has no --release.
JAVAC_FLAGS = $(shell $(JAVAC) --release 8 -version >/dev/null 2>&1 && echo --release 8) \
	$(if $(WERROR),-Xlint:all -Werror) -Xlint:-options
space := $() $()
CLASS_PATH := $(subst $(space),:,$(patsubst %,/usr/share/java/%.jar,\
	asm HikariCP $(addprefix netty-,buffer codec codec-http common resolver transport) \
	$(addprefix tomcat9-,annotations-api api catalina coyote jaspic-api juli servlet-api util \
	util-scan)))

objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard $(1)))
LIB_OBJECTS := $(call objects,lib/*.c lib/*/*.c)
KIT_OBJECTS := $(call objects,plugins/kit/*.c)
CLI_OBJECTS := $(call objects,core/cli/*.c)
CORE_OBJECTS := $(filter-out $(CLI_OBJECTS),$(call objects,core/*/*.c containers/*.c reports/*.c \
	reports/*/*.c))
COLLECTOR := $(BUILD)/plugins/gc-scavenger/collector
COLLECTOR_MAIN := $(call objects,plugins/gc-scavenger/collector/main.c)
COLLECTOR_OBJECTS := $(filter-out $(COLLECTOR_MAIN),$(call objects,plugins/gc-scavenger/collector/*.c))
PLUGINS := $(filter-out kit,$(notdir $(wildcard plugins/*)))

ifndef V
.SILENT:
say = echo "  $(1) $@"
endif
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
.PHONY: all demo install uninstall deb image jdks clean

all: $(BUILD)/faultlab $(PLUGINS:%=$(BUILD)/plugins/%.so) $(COLLECTOR) \
	$(patsubst %/,$(BUILD)/%.jar,$(sort $(dir $(wildcard plugins/*/*.java)))) \
	$(BUILD)/plugins/workloads.jar $(BUILD)/plugins/kit/status.jar \
	$(addprefix $(BUILD)/plugins/zip-open/,app.jar server.xml web.xml) \
	$(patsubst %,$(BUILD)/%,$(wildcard scenarios/*.json)) \
	$(BUILD)/faultlab.pc $(BUILD)/include/faultlab/plugin.h

$(BUILD)/objects/%.o: %.c Makefile
	$(call say,CC)
	mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/objects/reports/html/page.o: reports/html/style.css

$(BUILD)/objects/lib.a: $(LIB_OBJECTS)
$(BUILD)/objects/kit.a: $(KIT_OBJECTS)
$(BUILD)/objects/core.a: $(CORE_OBJECTS)
$(BUILD)/objects/collector.a: $(COLLECTOR_OBJECTS)
$(BUILD)/objects/%.a:
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/faultlab: $(CLI_OBJECTS) $(BUILD)/objects/core.a $(BUILD)/objects/lib.a
	$(call say,LINK)
	$(LINK) -o $@ $^ $(CORE_LIBS)

$(BUILD)/plugins/%.so: $$(call objects,plugins/$$*/*.c) $(BUILD)/objects/kit.a $(BUILD)/objects/lib.a
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -shared -o $@ $^ $(PLUGIN_LIBS)

$(COLLECTOR): $(COLLECTOR_MAIN) $(BUILD)/objects/collector.a
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -o $@ $^ $(COLLECTOR_LIBS)

$(BUILD)/plugins/workloads.jar: $(wildcard scenarios/workloads/*.java)
$(BUILD)/plugins/jdbc-pool.jar: $(BUILD)/plugins/kit/status.jar

# A jar holds a folder's classes, with its manifest.txt and its META-INF if it has them.
$(BUILD)/plugins/%.jar: $$(wildcard $$(addprefix plugins/$$*/,*.java manifest.txt META-INF/*/*))
	$(call say,JAVAC)
	rm -rf $(BUILD)/classes/$*
	mkdir -p $(@D) $(BUILD)/classes/$*
	$(JAVAC) $(JAVAC_FLAGS) -cp $(CLASS_PATH)$(addprefix :,$(filter %.jar,$^)) \
		-d $(BUILD)/classes/$* $(filter %.java,$^)
	$(JAR) cf$(if $(filter %.txt,$^),m) $@ $(filter %.txt,$^) -C $(BUILD)/classes/$* . \
		$(if $(wildcard plugins/$*/META-INF),-C plugins/$* META-INF)

$(BUILD)/%.xml: %.xml
	mkdir -p $(@D)
	cp $< $@

$(BUILD)/scenarios/%: scenarios/%
	mkdir -p $(@D)
	cp $< $@

$(BUILD)/include/%: core/include/%
	mkdir -p $(@D)
	cp $< $@

$(BUILD)/faultlab.pc: core/include/faultlab.pc.in lib/result.h
	mkdir -p $(@D)
	sed "s/@VERSION@/$$(sed -n 's/^#define FL_VERSION "\(.*\)"/\1/p' lib/result.h)/" $< >$@

demo:
	packaging/install-packages build
	$(SUBMAKE) all
	packaging/demo $(BUILD)/faultlab

install:
	packaging/install-packages build
	$(SUBMAKE) all
	packaging/install $(BUILD)

uninstall:
	packaging/install --undo

deb:
	packaging/install-packages build deb
	packaging/debian/build $(BUILD)

image:
	packaging/install-packages build image
	$(SUBMAKE) all
	packaging/image/build $(BUILD)

jdks:
	packaging/install-jdks

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*.d $(BUILD)/objects/*/*/*/*.d)

.PHONY: test test-guest test-cluster test-install test-programs bench fuzz reproduce lint check-code format docs matrix

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
FIXTURE_PLUGINS := $(patsubst %.c,$(BUILD)/%.so,$(wildcard tests/fixtures/*.c))
# A test builds the examples as a user would. Here they only meet our warnings.
EXAMPLE_OBJECTS := $(call objects,examples/*.c)
HTTP_SERVER := $(BUILD)/tests/fixtures/http-server
BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/tests/fixtures/%,$(wildcard tests/bench/*.c))
C_FILES := $(wildcard $(foreach folder,lib containers core core/include reports plugins examples tests,\
	$(folder)/*.[ch] $(folder)/*/*.[ch]) plugins/*/*/*.[ch])
FORMATTED_FILES := $(C_FILES) $(wildcard tests/*/*.js)
JAVA_FILES := $(wildcard plugins/*/*.java plugins/*/*/*.java scenarios/*/*.java tests/*/*.java)
SHELL_FILES := .ci/run tests/run tests/reproduce tests/tap.bash tests/fuzz/run \
	tests/released/names tests/promtool \
	tests/node-exporter tests/registry tests/jre-image tests/browser/inspect \
	$(shell find packaging tests/guest tests/cluster tests/install \
	tests/e2e tests/bench -type f \( -executable ! -name rules -o -name '*.bash' -o -name '*.bats' \))

$(BUILD)/tests/unit/%: $(BUILD)/objects/tests/unit/%.o \
		$(addprefix $(BUILD)/objects/,core.a kit.a collector.a lib.a)
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -o $@ $^ $(CORE_LIBS) $(PLUGIN_LIBS) $(COLLECTOR_LIBS) -lcmocka

# It is also built under ThreadSanitizer, where nothing else is needed.
$(BUILD)/tests/unit/collector: $(addprefix $(BUILD)/objects/,tests/unit/collector.o collector.a lib.a)
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -o $@ $^ $(CORE_LIBS) $(COLLECTOR_LIBS) -lcmocka

$(BUILD)/tests/fixtures/%.so: $(BUILD)/objects/tests/fixtures/%.o
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -shared -o $@ $^

# The other fixtures show that a plugin needs nothing but the public header.
$(BUILD)/tests/fixtures/load.so: $(addprefix $(BUILD)/objects/,tests/fixtures/load.o kit.a lib.a)
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -shared -o $@ $^ $(PLUGIN_LIBS)

$(HTTP_SERVER): $(BUILD)/objects/tests/servers/http-server.o
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -o $@ $^

$(BENCH_PROGRAMS): $(BUILD)/tests/fixtures/%: $(BUILD)/objects/tests/bench/%.o
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -o $@ $^

FUZZ_OBJECTS := $(call objects,tests/fuzz/targets.c tests/fuzz/harmless.c) \
	$(filter-out %/main.o,$(CLI_OBJECTS)) $(addprefix $(BUILD)/objects/,core.a lib.a)
WRAPPED := fl_undo_path fl_undo_cgroup fl_tenancy_undo_leaf fl_tenancy_undo_controller \
	fl_loop_device_remove fl_write_kernel_file fl_state_tidy
$(BUILD)/tests/fuzz/fuzzer: FUZZ_LIBS := -fsanitize=fuzzer
$(BUILD)/tests/fuzz/replay: FUZZ_LIBS := -lcmocka
$(BUILD)/tests/fuzz/%: $(BUILD)/objects/tests/fuzz/%.o $(FUZZ_OBJECTS)
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) $(WRAPPED:%=-Wl,--wrap=%) -o $@ $^ $(CORE_LIBS) $(FUZZ_LIBS)

test-programs: all $(BUILD)/tests/fuzz/replay $(UNIT_TESTS) $(FIXTURE_PLUGINS) $(HTTP_SERVER) $(BENCH_PROGRAMS) $(EXAMPLE_OBJECTS)

test:
	packaging/install-packages build test guest
	packaging/install-jdks
	$(SUBMAKE) test-programs
	$(SUBMAKE) test-programs BUILD=$(BUILD)/sanitized SANITIZE=address,undefined CFLAGS="-O1 -g"
	$(SUBMAKE) $(BUILD)/races/tests/unit/collector BUILD=$(BUILD)/races SANITIZE=thread
	tests/run $(BUILD) $(BUILD)/sanitized $(BUILD)/races

test-guest:
	packaging/install-packages build test guest
	packaging/install-jdks
	$(SUBMAKE) test-programs
	tests/guest/suite $(BUILD)

test-cluster: image
	packaging/install-packages test guest cluster
	$(SUBMAKE) $(HTTP_SERVER)
	tests/cluster/suite $(BUILD)

test-install: deb
	packaging/install-packages install
	packaging/as-root tests/install/suite $(BUILD)

bench:
	packaging/install-packages build test
	$(SUBMAKE) all $(BUILD)/tests/fixtures/load.so $(HTTP_SERVER) $(BENCH_PROGRAMS)
	tests/e2e/run $(BUILD) $(if $(ONLY),$(ONLY:%=tests/bench/%.bats),tests/bench)

SECONDS_EACH ?= 600
fuzz:
	packaging/install-packages build fuzz
	$(SUBMAKE) all $(BUILD)/fuzz/tests/fuzz/fuzzer BUILD=$(BUILD)/fuzz CC=clang CFLAGS="-O1 -g" \
		SANITIZE=address,undefined,fuzzer-no-link
	tests/fuzz/run $(BUILD)/fuzz $(SECONDS_EACH) $(ONLY)

N ?= 3
reproduce:
	packaging/install-packages build $(if $(filter database-%,$(or $(SCENARIOS),database-stall)),database)
	$(SUBMAKE) all
	tests/reproduce $(BUILD)/faultlab $(N) "$(SCENARIOS)" $(ARGS)

# The distribution's own flags, with all its hardening, but without the time that -g takes.
STRICT = WERROR=1 $(shell DEB_BUILD_MAINT_OPTIONS=hardening=+all DEB_CFLAGS_STRIP=-g \
	dpkg-buildflags --export=cmdline)
lint:
	packaging/install-packages build test lint
	$(MAKE) --no-print-directory check-code

check-code:
	clang-format --dry-run -Werror $(FORMATTED_FILES)
	shellcheck -x $(SHELL_FILES)
	checkstyle -c .ci/checkstyle.xml $(JAVA_FILES)
	$(SUBMAKE) test-programs BUILD=$(BUILD)/strict CC=gcc $(STRICT)
	$(SUBMAKE) all BUILD=$(BUILD)/strict-clang CC=clang $(STRICT)
	$(SUBMAKE) $(patsubst %,tidy/%,$(filter %.c,$(C_FILES)))

# The analyzer's steps for each function. `make lint TIDY_NODES=225000` is its own, slower default.
TIDY_NODES ?= 50000
tidy/%:
	clang-tidy --quiet $* -- $(SOURCE_FLAGS) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)

format:
	clang-format -i $(FORMATTED_FILES)

docs: all
	packaging/reference $(BUILD)/faultlab >docs/reference.md

matrix: all jdks
	packaging/matrix $(BUILD)/faultlab docs/incidents/README.md

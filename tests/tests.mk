.PHONY: test test-programs lint format docs

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
FIXTURE_PLUGINS := $(patsubst %.c,$(BUILD)/%.so,$(wildcard tests/fixtures/*.c))
C_FILES := $(wildcard $(foreach folder,lib containers core core/include reports plugins tests,\
	$(folder)/*.[ch] $(folder)/*/*.[ch]))
SHELL_FILES := .ci/run $(wildcard packaging/* tests/guest/* tests/e2e/*) tests/run

$(BUILD)/tests/unit/%: $(BUILD)/objects/tests/unit/%.o \
		$(addprefix $(BUILD)/objects/,core.a kit.a lib.a)
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -o $@ $^ $(CORE_LIBS) -lcmocka

$(BUILD)/tests/fixtures/%.so: $(BUILD)/objects/tests/fixtures/%.o
	$(call say,LINK)
	mkdir -p $(@D)
	$(LINK) -shared -o $@ $^

test-programs: all $(UNIT_TESTS) $(FIXTURE_PLUGINS)

test:
	packaging/install-packages build test guest
	packaging/install-jdks
	$(SUBMAKE) test-programs
	$(SUBMAKE) test-programs BUILD=$(BUILD)/sanitized SANITIZE=1
	tests/run $(BUILD) $(BUILD)/sanitized

lint:
	packaging/install-packages build test lint
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
	checkstyle -c .ci/checkstyle.xml $(wildcard plugins/*/*.java)
	$(SUBMAKE) test-programs BUILD=$(BUILD)/strict WERROR=1
	$(SUBMAKE) $(patsubst %,tidy/%,$(filter %.c,$(C_FILES)))

tidy/%:
	clang-tidy --quiet $* -- $(SOURCE_FLAGS) -fno-caret-diagnostics

format:
	clang-format -i $(C_FILES)

docs: all
	packaging/reference $(BUILD)/faultlab >docs/reference.md

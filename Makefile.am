# Each folder lists its own files in local.am.

AM_CPPFLAGS = -I$(top_srcdir)/src -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 $(DEPS_CFLAGS) \
	-DSYSCONFDIR='"$(sysconfdir)"'
AM_CFLAGS = -std=c11 -pthread $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
AM_CXXFLAGS = -std=c++17 $(WARNINGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

# One archive serves every program; each links only the objects and libraries that it uses.
noinst_LIBRARIES = libclbugd.a
libclbugd_a_SOURCES =
PROGRAM_LIBS = libclbugd.a $(DEPS_LIBS) -lstdc++ -lm
UNIT_LIBS = $(PROGRAM_LIBS) $(CMOCKA_LIBS)
# Most programs are unit tests, which then need no rule: NAME is made from NAME.c and these.
LDADD = $(UNIT_LIBS)

bin_PROGRAMS =
pkglibexec_PROGRAMS =
check_PROGRAMS =
bugctl_sources =
UNIT_TESTS =
E2E_TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md LICENSE docs .ci .clang-format .clang-tidy

include src/base/local.am
include src/lang/local.am
include src/case/local.am
include src/driver/local.am
include src/culprit/local.am
include src/check/local.am
include src/judge/local.am
include src/blame/local.am
include src/guess/local.am
include src/versions/local.am
include src/capture/local.am
include src/reduce/local.am
include src/fuzz/sources/builtins/local.am
include src/fuzz/sources/generator/local.am
include src/store/local.am
include src/report/local.am
include src/http/local.am
include src/fuzz/local.am
include src/languages/local.am
include src/work/local.am
include src/triage/local.am
include src/daemon/local.am
include src/cli/local.am
include contrib/local.am
include tests/bench/local.am
include tests/fuzz/local.am
include tests/reference/local.am
include tests/perverse/local.am
include tests/local.am

# These hold installation paths, which change when configure is run with another prefix.
src/base/paths.$(OBJEXT) src/work/places.$(OBJEXT): config.status

# For .ci/tidy, quoted for the shell.
TIDY_FLAGS = $(DEFS) -I. $(AM_CPPFLAGS) $(CPPFLAGS)
.PHONY: print-tidy-cflags print-tidy-cxxflags
print-tidy-cflags: $(BUILT_SOURCES)
	@:$(info -std=c11 $(TIDY_FLAGS) $(OPENCL_CFLAGS) $(CLANG_CFLAGS) $(CMOCKA_CFLAGS) -DFAULTY_DIR='"."')
print-tidy-cxxflags:
	@:$(info -std=c++17 $(TIDY_FLAGS) $(LLVM_CFLAGS))

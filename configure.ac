AC_PREREQ([2.69])
AC_INIT([clbugd], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_SRCDIR([src/base/mem.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg.m4 is missing: install pkg-config])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config was not found: install it])])

AC_MSG_CHECKING([for the cleanup attribute])
AC_COMPILE_IFELSE(
    [AC_LANG_PROGRAM([[#if !__has_attribute(cleanup)
#error no cleanup
#endif]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_ERROR([the compiler lacks the cleanup attribute: use GCC or Clang])])

dnl NEED_LIBRARY(MODULE, DEBIAN-PACKAGE): all that are missing are named in one message.
missing_libraries=
m4_define([NEED_LIBRARY],
    [PKG_CHECK_EXISTS([$1], [], [missing_libraries="$missing_libraries
    $1 (Debian: $2)"])])
NEED_LIBRARY([OpenCL], [ocl-icd-opencl-dev])
NEED_LIBRARY([sqlite3 >= 3.38], [libsqlite3-dev])
NEED_LIBRARY([jansson], [libjansson-dev])
NEED_LIBRARY([libcurl], [libcurl4-openssl-dev])
NEED_LIBRARY([libmicrohttpd], [libmicrohttpd-dev])
NEED_LIBRARY([inih], [libinih-dev])
NEED_LIBRARY([smartcols], [libsmartcols-dev])
NEED_LIBRARY([libcrypto], [libssl-dev])
NEED_LIBRARY([libsystemd], [libsystemd-dev])
AS_IF([test -n "$missing_libraries" && test -z "$OPENCL_LIBS$DEPS_LIBS"],
    [AC_MSG_ERROR([pkg-config does not find these libraries:$missing_libraries
On Debian, contrib/install-packages installs them.])])
PKG_CHECK_MODULES([OPENCL], [OpenCL])
PKG_CHECK_MODULES([DEPS], [sqlite3 jansson smartcols libcurl libmicrohttpd inih libcrypto libsystemd])

AC_LANG_PUSH([C++])
AC_CHECK_HEADER([dtl/dtl.hpp], [], [AC_MSG_ERROR([dtl was not found (Debian: libdtl-dev)])])
AC_LANG_POP([C++])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test $have_cmocka = yes])

CLBUGD_LIBCLANG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wformat=2"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

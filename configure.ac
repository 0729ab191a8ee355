AC_INIT([clbugd], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/base/mem.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_REQUIRE_AUX_FILE([tap-driver.sh])
PKG_PROG_PKG_CONFIG

AC_MSG_CHECKING([for the cleanup attribute])
AC_COMPILE_IFELSE(
    [AC_LANG_PROGRAM([[#if !__has_attribute(cleanup)
#error no cleanup
#endif]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_ERROR([the compiler lacks the cleanup attribute: use GCC or Clang])])

PKG_CHECK_MODULES([OPENCL], [OpenCL])
PKG_CHECK_MODULES([DEPS], [sqlite3 jansson libcurl inih libcrypto])
PKG_CHECK_MODULES([CMOCKA], [cmocka])
AC_CHECK_DECLS([ini_max_line], [], [], [[#include <ini.h>]])

dnl libclang has no pkg-config file. Oclgrind's plugin needs the LLVM that Oclgrind was built with.
AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-14 llvm-config])
CLANG_CFLAGS="-isystem $($LLVM_CONFIG --includedir)"
CLANG_LIBS="-L$($LLVM_CONFIG --libdir) -lclang"
CHECKER_CFLAGS="-isystem $($LLVM_CONFIG --includedir)"
CHECKER_LIBS="-loclgrind -L$($LLVM_CONFIG --libdir) $($LLVM_CONFIG --libs)"
AC_SUBST([CLANG_CFLAGS])
AC_SUBST([CLANG_LIBS])
AC_SUBST([CHECKER_CFLAGS])
AC_SUBST([CHECKER_LIBS])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wformat=2"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

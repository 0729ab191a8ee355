dnl CLBUGD_LIBCLANG sets CLANG_CFLAGS and CLANG_LIBS for a libclang of version 14 or later, or
dnl stops. libclang has no pkg-config file and needs no llvm-config, so each prefix is just tried.

dnl _CLBUGD_TRY_LIBCLANG(PREFIX): an empty one stands for the compiler's own search paths.
AC_DEFUN([_CLBUGD_TRY_LIBCLANG], [
AS_CASE([$1],
    [''], [CLANG_CFLAGS= CLANG_LIBS=-lclang],
    [/usr/lib/llvm-*], [CLANG_CFLAGS="-isystem $1/include" CLANG_LIBS="-L$1/lib -lclang"],
    [CLANG_CFLAGS="-isystem $1/include" CLANG_LIBS="-L$1/lib -Wl,-rpath,$1/lib -lclang"])
saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
CPPFLAGS="$CPPFLAGS $CLANG_CFLAGS" LIBS="$CLANG_LIBS $LIBS"
dnl The interface's version is the same in 13 and 14; this cursor is new in 14.
AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <clang-c/Index.h>]],
                     [[return clang_isStatement(CXCursor_OMPGenericLoopDirective);]])],
    [have_libclang=yes])
CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS
])

AC_DEFUN([CLBUGD_LIBCLANG], [
AC_ARG_WITH([libclang],
    [AS_HELP_STRING([--with-libclang=PREFIX], [use the libclang under PREFIX, 14 or later])])
AC_MSG_CHECKING([for libclang 14 or later])
AS_CASE([$with_libclang],
    ['' | yes], [clang_prefixes="/usr/lib/llvm-* default $(llvm-config --prefix 2>/dev/null)"],
    [clang_prefixes=$with_libclang])
have_libclang=no
for clang_prefix in $clang_prefixes; do
    AS_IF([test "$clang_prefix" = default], [clang_prefix=],
          [test ! -r "$clang_prefix/include/clang-c/Index.h"], [continue])
    _CLBUGD_TRY_LIBCLANG([$clang_prefix])
    AS_IF([test $have_libclang = yes], [break])
done
AS_IF([test $have_libclang = no], [
    AC_MSG_RESULT([no])
    AC_MSG_ERROR([libclang 14 or later was not found. Install libclang-dev (Debian) or
clang-devel (Fedora), or give --with-libclang=PREFIX.])])
AC_MSG_RESULT([${clang_prefix:-yes}])
AC_SUBST([CLANG_CFLAGS])
AC_SUBST([CLANG_LIBS])
])

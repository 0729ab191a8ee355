dnl CLBUGD_CHECKER sets CHECKER_CFLAGS, CHECKER_LIBS and the conditional HAVE_CHECKER. The plugin
dnl shares LLVM's objects with Oclgrind, so it must be built against the very LLVM that liboclgrind
dnl loads, whichever one libclang is from. Each step sets checker_missing if it fails.

dnl Sets oclgrind_llvm to a major version.
AC_DEFUN([_CLBUGD_OCLGRIND_LLVM], [
AC_MSG_CHECKING([for liboclgrind and its LLVM])
saved_LIBS=$LIBS
LIBS="-Wl,--no-as-needed -loclgrind $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM()],
    [oclgrind_llvm=$(ldd ./conftest$EXEEXT |
        sed -n -E 's/^[[[:space:]]]*libLLVM(-|\.so\.)([[0-9]]+).*/\2/p' | sed 1q)],
    [checker_missing="liboclgrind or a C++ compiler was not found (Debian: liboclgrind-dev, g++)"])
LIBS=$saved_LIBS
AC_MSG_RESULT([${oclgrind_llvm:-no}])
AS_IF([test -z "$checker_missing$oclgrind_llvm$OCLGRIND_LLVM_CONFIG"],
    [checker_missing="liboclgrind names no shared LLVM; set OCLGRIND_LLVM_CONFIG"])
])

AC_DEFUN([_CLBUGD_OCLGRIND_LLVM_CONFIG], [
AC_MSG_CHECKING([for the llvm-config of that LLVM])
for candidate in "llvm-config-$oclgrind_llvm" "/usr/lib/llvm-$oclgrind_llvm/bin/llvm-config" \
    llvm-config; do
    AS_IF([test -n "$OCLGRIND_LLVM_CONFIG"], [break])
    AS_CASE([$("$candidate" --version 2>/dev/null)],
        ["$oclgrind_llvm".*], [OCLGRIND_LLVM_CONFIG=$candidate])
done
AC_MSG_RESULT([${OCLGRIND_LLVM_CONFIG:-no}])
AS_IF([test -z "$OCLGRIND_LLVM_CONFIG"], [checker_missing="Oclgrind uses LLVM $oclgrind_llvm, \
whose llvm-config was not found (Debian: llvm-$oclgrind_llvm-dev)"])
])

AC_DEFUN([_CLBUGD_OCLGRIND_HEADERS], [
AC_MSG_CHECKING([whether an Oclgrind plugin builds])
CHECKER_CFLAGS="-isystem $("$OCLGRIND_LLVM_CONFIG" --includedir)"
CHECKER_LIBS="-loclgrind -L$("$OCLGRIND_LLVM_CONFIG" --libdir) $("$OCLGRIND_LLVM_CONFIG" --libs)"
saved_CXXFLAGS=$CXXFLAGS saved_LIBS=$LIBS
CXXFLAGS="-std=c++17 $CHECKER_CFLAGS $CXXFLAGS" LIBS="$CHECKER_LIBS $LIBS"
AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <llvm/Config/abi-breaking.h>
                       #include <oclgrind/Plugin.h>]], [[oclgrind::Plugin plugin(nullptr);]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     checker_missing="the headers of Oclgrind or its LLVM are missing or unusable \
(Debian: liboclgrind-dev, llvm-$oclgrind_llvm-dev); see config.log"])
CXXFLAGS=$saved_CXXFLAGS LIBS=$saved_LIBS
])

AC_DEFUN([CLBUGD_CHECKER], [
AC_ARG_WITH([checker],
    [AS_HELP_STRING([--with-checker], [insist on the Oclgrind plugin; --without leaves it out])])
AC_ARG_VAR([OCLGRIND_LLVM_CONFIG], [the llvm-config of the LLVM that Oclgrind was built with])
checker_missing=
AS_IF([test "$with_checker" = no], [checker_missing="--without-checker was given"])
AC_LANG_PUSH([C++])
AS_IF([test -z "$checker_missing"], [_CLBUGD_OCLGRIND_LLVM])
AS_IF([test -z "$checker_missing"], [_CLBUGD_OCLGRIND_LLVM_CONFIG])
AS_IF([test -z "$checker_missing"], [_CLBUGD_OCLGRIND_HEADERS])
AC_LANG_POP([C++])
AS_IF([test -n "$checker_missing" && test "$with_checker" = yes],
    [AC_MSG_ERROR([cannot build the checker: $checker_missing])])
AC_SUBST([CHECKER_CFLAGS])
AC_SUBST([CHECKER_LIBS])
AM_CONDITIONAL([HAVE_CHECKER], [test -z "$checker_missing"])
])

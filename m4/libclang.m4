dnl CLBUGD_LIBCLANG finds clang and LLVM 16, or stops. Their C++ interface changes with every
dnl version, so no other will do. It sets
dnl   CLANG_CFLAGS, CLANG_LIBS    for libclang, the C interface
dnl   LLVM_CFLAGS, LLVM_LIBS      for the C++ headers of both, and the shared LLVM
dnl   CLANG_CPP_LIBS              for libclang-cpp; it goes before LLVM_LIBS
dnl   CLANG_HEADERS               the folder of opencl-c-base.h

AC_DEFUN([CLBUGD_LIBCLANG], [
AC_ARG_WITH([libclang],
    [AS_HELP_STRING([--with-libclang=PREFIX], [use the clang and LLVM 16 under PREFIX])])
AS_CASE([$with_libclang],
    ['' | yes], [clang_prefix=$(llvm-config-16 --prefix 2>/dev/null || echo /usr/lib/llvm-16)],
    [clang_prefix=$with_libclang])
clang_lib=$clang_prefix/lib
AS_IF([test -d "$clang_prefix/lib64/clang"], [clang_lib=$clang_prefix/lib64])
clang_link="-L$clang_lib"
AS_CASE([$clang_prefix], [/usr | /usr/lib/llvm-*], [],
    [clang_link="$clang_link -Wl,-rpath,$clang_lib"])
AS_IF([test "$clang_prefix" != /usr], [CLANG_CFLAGS="-isystem $clang_prefix/include"])
AC_SUBST([CLANG_CFLAGS])
AC_SUBST([CLANG_LIBS], ["$clang_link -lclang"])
AC_SUBST([LLVM_CFLAGS], ["$CLANG_CFLAGS"])
AC_SUBST([LLVM_LIBS], ["$clang_link -lLLVM-16"])
AC_SUBST([CLANG_CPP_LIBS], ["$clang_link -lclang-cpp"])
AC_SUBST([CLANG_HEADERS], ["$clang_lib/clang/16/include"])

AC_MSG_CHECKING([for clang and LLVM 16 under $clang_prefix])
AC_LANG_PUSH([C++])
saved_CXXFLAGS=$CXXFLAGS saved_LIBS=$LIBS
CXXFLAGS="-std=c++17 $LLVM_CFLAGS $CXXFLAGS" LIBS="$CLANG_LIBS $CLANG_CPP_LIBS $LLVM_LIBS $LIBS"
AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <clang-c/Index.h>
                       #include <clang/Basic/Version.h>
                       static_assert(CLANG_VERSION_MAJOR == 16);]],
                     [[return !clang_createIndex(0, 0) || clang::getClangFullVersion().empty();]])],
    [have_libclang=yes], [have_libclang=no])
CXXFLAGS=$saved_CXXFLAGS LIBS=$saved_LIBS
AC_LANG_POP([C++])
AS_IF([test ! -r "$CLANG_HEADERS/opencl-c-base.h"], [have_libclang=no])
AC_MSG_RESULT([$have_libclang])
AS_IF([test $have_libclang = no], [
    AC_MSG_ERROR([clang and LLVM 16 were not found. Install g++, libclang-16-dev,
libclang-cpp16-dev and llvm-16-dev (Debian, Ubuntu), or give --with-libclang=PREFIX.])])
])

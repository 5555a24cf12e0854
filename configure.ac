AC_INIT([gpusim], [0.1.0])
AC_CONFIG_SRCDIR([isa/opcodes.def])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])
m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([pkg-config is missing (Debian and Homebrew: pkg-config)])])

AC_ARG_WITH([viz],
    [AS_HELP_STRING([--without-viz], [no window or pictures: needs no SDL, Cairo or Pango])])
AC_ARG_ENABLE([avx], [AS_HELP_STRING([--disable-avx], [builds sooner, and simulates more slowly])])
AC_ARG_VAR([NVCC], [the CUDA compiler, for the twins that 'gpusim compare' runs on a card])

dnl The compiler. Makefile.am sets each part's optimisation level, which autoconf's default -O2
dnl would override.

: ${CFLAGS=-g}
: ${ARFLAGS=cr}
AC_SUBST([ARFLAGS])
AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_CANONICAL_HOST
AM_CONDITIONAL([NATIVE], [test "$cross_compiling" != yes])

AC_CHECK_TYPE([__int128], [], [AC_MSG_ERROR([gpusim needs gcc or clang, for a 64-bit processor])])
AS_IF([test "$host_cpu" != x86_64 || test "$enable_avx" = no],
    [vectors=no; AC_DEFINE([BASELINE_VECTORS])], [vectors=yes])
AM_CONDITIONAL([AVX], [test $vectors = yes])
AM_CONDITIONAL([X86], [test "$host_cpu" = x86_64])

dnl The system. docs/install.md says what is lost where one of these is absent.

AS_CASE([$host_os], [darwin*], [mach_o=yes; AC_DEFINE([MACH_O])], [mach_o=no])
AM_CONDITIONAL([MACH_O], [test $mach_o = yes])
AC_SEARCH_LIBS([openpty], [util])
AC_SEARCH_LIBS([dlopen], [dl])
AC_CHECK_HEADERS([pty.h])
AC_CHECK_FUNCS([dladdr1 memfd_create prctl])
AC_CHECK_MEMBER([struct stat.st_mtimespec],
    [AC_DEFINE([st_mtim], [st_mtimespec]) AC_DEFINE([st_ctim], [st_ctimespec])])

dnl The libraries. All that are missing are named at once.

dnl MISSING(WHAT, DEBIAN PACKAGE, HOMEBREW FORMULA)
AC_DEFUN([MISSING], [AS_VAR_APPEND([missing], ["
  $1"]); AS_VAR_APPEND([debian], [" $2"]); AS_VAR_APPEND([homebrew], [" $3"])])
dnl NEED(VARIABLE, MODULES, WHAT, DEBIAN PACKAGE, HOMEBREW FORMULA)
AC_DEFUN([NEED], [PKG_CHECK_MODULES([$1], [$2], [], [MISSING([$3], [$4], [$5])])])
missing= debian= homebrew=

PKG_PROG_PKG_CONFIG([], [:])
AS_IF([test -z "$PKG_CONFIG"],
    [MISSING([pkg-config, without which no library is found], [pkg-config], [pkg-config])])
NEED([GLIB], [gio-2.0 >= 2.70], [GLib 2.70 or later], [libglib2.0-dev], [glib])
AC_ARG_VAR([GLIB_COMPILE_RESOURCES], [GLib's tool that embeds files])
AC_PATH_PROG([GLIB_COMPILE_RESOURCES], [glib-compile-resources], [],
    [$PATH$PATH_SEPARATOR$($PKG_CONFIG --variable=bindir gio-2.0 2>/dev/null)])
AS_IF([test -n "$GLIB_LIBS" && test -z "$GLIB_COMPILE_RESOURCES"],
    [MISSING([glib-compile-resources], [libglib2.0-dev-bin], [glib])])
NEED([JANSSON], [jansson >= 2.11], [Jansson 2.11 or later], [libjansson-dev], [jansson])
NEED([PNG], [libpng >= 1.6], [libpng 1.6 or later], [libpng-dev], [libpng])
NEED([EDIT], [libedit], [libedit], [libedit-dev], [libedit])
AC_CHECK_LIB([csv], [csv_init], [], [MISSING([libcsv], [libcsv-dev], [libcsv])])

dnl The lines of a CUDA program's host code come from libdw, and its files from dladdr1().
AS_IF([test "$ac_cv_func_dladdr1" = yes],
    [NEED([DW], [libdw >= 0.171], [libdw 0.171 or later], [libdw-dev], [elfutils])
     AC_DEFINE([HAVE_LIBDW])])

dnl The C++ library demangles kernels' names. By the first of these names, it needs no C++ compiler.
libraries=$LIBS
AC_SEARCH_LIBS([__cxa_demangle], [:libstdc++.so.6 c++ stdc++], [],
    [MISSING([the C++ library], [libstdc++6], [llvm])])
AC_SUBST([DEMANGLE_LIBS], [${LIBS%"$libraries"}])
LIBS=$libraries

AS_IF([test "$with_viz" != no], [
    with_viz=yes
    NEED([VIZ], [cairo >= 1.16 cairo-pdf cairo-svg pangocairo >= 1.44],
        [Pango 1.44 with Cairo 1.16, or later (or configure --without-viz)], [libpango1.0-dev], [pango])
    NEED([SDL], [sdl2 >= 2.0.16], [SDL 2.0.16 or later (or configure --without-viz)], [libsdl2-dev], [sdl2])
    AC_DEFINE([HAVE_VIZ])])
AM_CONDITIONAL([HAVE_VIZ], [test $with_viz = yes])

AS_IF([test $mach_o = yes], [remedy="brew install$homebrew"], [remedy="sudo apt install$debian"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these are missing:$missing
With Debian, Ubuntu or Homebrew, ./quickstart installs them, or:
  $remedy])])

dnl What gpusim can do without.

PKG_CHECK_MODULES([CUNIT], [cunit], [tests=yes],
    [tests='no: CUnit is missing (Debian: libcunit1-dev; Homebrew: cunit)'])
AM_CONDITIONAL([HAVE_CUNIT], [test "$tests" = yes])

dnl An nvcc that refuses the host's compiler is as good as none. NVCC=/bin/false does without.
AC_PATH_PROG([NVCC], [nvcc], [false], [$PATH$PATH_SEPARATOR/usr/local/cuda/bin])
AS_IF(["$NVCC" -ptx -x cu /dev/null -o conftest.ptx 2>&AS_MESSAGE_LOG_FD],
    [twins=yes], [twins='no: there is no working nvcc'])
AM_CONDITIONAL([HAVE_NVCC], [test "$twins" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([$PACKAGE_STRING, for $host
  Compiler                     $CC $CFLAGS
  Installs in                  $prefix
  Window and pictures          $with_viz
  AVX2 and AVX-512             $vectors
  Lines of CUDA host code      $ac_cv_func_dladdr1
  CUDA twins, for a real card  $twins
  Tests                        $tests
To run CUDA programs, gpusim needs clang or nvcc, which can be installed at any time.])

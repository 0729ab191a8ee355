#!/bin/bash
# Unpacks the OpenCL part of Debian's piglit package into DIR, unless it is there, and prints its root.
set -eu
root=$1/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)/piglit
if [ ! -x "$root/bin/cl-program-tester" ]; then
    mkdir -p "$1"
    (cd "$1" && apt-get download piglit >&2)
    dpkg-deb --fsys-tarfile "$1"/piglit_*.deb |
        tar -x -C "$1" --wildcards '*/bin/cl-program-tester' '*/lib/libpiglitutil.so*' \
            '*/lib/libpiglitutil_cl.so*' '*/piglit/tests/cl/*' '*/generated_tests/cl/*'
    rm "$1"/piglit_*.deb
fi
realpath "$root"

#!/bin/sh
# Prints a C file in which the array NAME holds the given files, in order, as strings.
#
#     db/embed.sh NAME FILE...
set -eu

name=$1
shift
printf '#include "store/private.h"\n\nconst char *const %s[] = {\n' "$name"
for file; do
    sed -e 's/[\\"?]/\\&/g' -e 's/.*/    "&\\n"/' "$file"
    printf '    ,\n'
done
printf '};\nconst size_t n_%s = %d;\n' "$name" $#

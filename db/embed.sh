#!/bin/sh
# Prints a C file that holds the given migrations, in order, as strings.
set -eu

printf '#include "store/private.h"\n\nconst char *const migrations[] = {\n'
for file; do
    sed -e 's/[\\"?]/\\&/g' -e 's/.*/    "&\\n"/' "$file"
    printf '    ,\n'
done
printf '};\nconst size_t n_migrations = %d;\n' $#

#!/bin/bash
# The checker's speed and memory, and how they grow. Run it from the build folder. With
# BASELINE=path/to/bugctl, the same checks are timed on that too.
#
#     checker.sh [kernels|launch|source|generated]...
set -eu
here=$(cd "$(dirname "$0")" && pwd)
bugctl=$PWD/bugctl
[ $# -gt 0 ] || set -- kernels launch source generated
mkdir -p bench/checker && cd bench/checker

descendants() {
    local child
    for child in $(cat /proc/"$1"/task/*/children 2>/dev/null || true); do
        echo "$child"
        descendants "$child"
    done
}

# seconds COMMAND...: which must succeed.
seconds() {
    local start=$EPOCHREALTIME
    "$@" >log 2>&1 || { cat log >&2 && return 1; }
    awk "BEGIN { printf \"%.2f\", $EPOCHREALTIME - $start }"
}

# megabytes COMMAND...: the peak of the proportional set size of all its processes.
megabytes() {
    local peak=0 now pid
    "$@" >log 2>&1 &
    while kill -0 $! 2>/dev/null; do
        now=$(for pid in $! $(descendants $!); do grep '^Pss:' "/proc/$pid/smaps_rollup" || true; done 2>/dev/null |
            awk '{ sum += $2 } END { print sum + 0 }')
        peak=$((now > peak ? now : peak))
    done
    echo $((peak / 1024))
}

bench_kernels() {
    local file ours theirs
    echo "On one core, in seconds:"
    for file in "$here"/checker/*.cl; do
        ours=$(seconds taskset -c 0 "$bugctl" check "$file")
        theirs=$([ -z "${BASELINE:-}" ] || seconds taskset -c 0 "$BASELINE" check --steps 4000000000 "$file")
        echo "$(basename "$file" .cl) $ours $theirs"
    done | awk '{ printf "%-8s %6.2f", $1, $2 } $3 { printf " %7.2f %6.1f times", $3, $3 / $2; sum += log($3 / $2) }
                { print "" } END { if (sum) printf "geometric mean: %.1f times\n", exp(sum / NR) }'
}

# stencil ROWS: of 1024 work-items each.
stencil() {
    cat <<END
/*!
[config]
[test]
kernel_name: k
dimensions: 2
global_size: 1024 $1 0
local_size: 16 16 0
arg_in: 0 buffer float[$((1024 * $1))] repeat 0
arg_in: 1 buffer float[$((1024 * $1))] random
#@ compare: 0
!*/
kernel void k(global float *out, global const float *in)
{
    int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0), at = y * w + x;
    if (x > 0 && y > 0 && x < w - 1 && y < get_global_size(1) - 1)
        out[at] = 0.6f * in[at] + (in[at - 1] + in[at + 1] + in[at - w] + in[at + w]) / 10;
}
END
}

bench_launch() {
    local rows
    printf '[driver checker]\ndisabled = yes\n' >alone.conf
    printf '[driver %s]\ndisabled = yes\n' rusticl clover oclgrind >>alone.conf
    for rows in 1024 10240; do
        stencil $rows >stencil.cl
        # Without the checker, `run` on one driver has nothing to compare with, and says so.
        printf 'stencil of %8d work-items, %2d MB of buffers: %s s, %s MB; PoCL %s s\n' $((1024 * rows)) \
            $((rows / 128)) "$(seconds "$bugctl" check stencil.cl)" "$(megabytes "$bugctl" check stencil.cl)" \
            "$(seconds "$bugctl" run --config alone.conf --driver pocl stencil.cl)"
    done
}

# long_function BYTES
long_function() {
    printf '/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 4 0 0\nlocal_size: 4 0 0\n'
    printf 'arg_in: 0 buffer uint[4] 1 2 3 4\n#@ compare: 0\n!*/\n'
    awk -v bytes="$1" 'BEGIN {
        print "kernel void k(global uint *out) {\nuint x = out[get_global_id(0)], a[4] = { 0 };"
        for (i = 0; size < bytes; i++) {
            line = sprintf("{ uint t%d = x * %du + a[%d]; if (t%d & 4) a[x %% 4] ^= t%d; x += t%d >> 3; }", i, i, i % 4, i, i, i)
            size += length(line) + 1
            print line
        }
        print "out[get_global_id(0)] = x;\n}" }'
}

bench_source() {
    local bytes
    for bytes in 100000 1000000; do
        long_function $bytes >long.cl
        printf 'one function of %4d KB: %s s, %s MB\n' $((bytes / 1000)) \
            "$(seconds "$bugctl" check long.cl)" "$(megabytes "$bugctl" check long.cl)"
    done
}

check_all() {
    local file
    for file in generated-*.cl; do
        taskset -c 0 "$1" check --config none.conf "$file"
    done
}

bench_generated() {
    local seed
    printf '[driver %s]\ndisabled = yes\n' pocl rusticl clover oclgrind >none.conf
    for seed in {1..20}; do
        "$bugctl" generate --seed "$seed" >"generated-$seed.cl"
    done
    echo "20 generated kernels on one core: $(seconds check_all "$bugctl") s${BASELINE:+; baseline $(seconds check_all "$BASELINE") s}"
}

for part; do
    "bench_$part"
done

#!/bin/bash
# Follows the README in a bare Debian 12 root, from a clone of this repository's HEAD, as a user
# who has only sudo. Then installs by `make install` and from the .deb, removes the source, and runs
# the main job as a user with no rights. Optional: it needs root, debootstrap, a Debian mirror, 4 GB
# and a quarter of an hour.
#
#     sudo [MIRROR=URL] tests/clean-root.sh ROOT [STEP...]
#
# ROOT is made if it does not exist, and is kept. The steps, in order:
steps=(prepare quickstart run_tests make_install deb remove_source from_prefix from_deb)
set -euo pipefail

die() {
    echo "clean-root: $*" >&2
    exit 1
}

[[ $# -gt 0 && $(id -u) == 0 ]] || die "usage, as root: $0 ROOT [STEP...]"
# Mounts made in a namespace of our own go away with it, however the script ends.
[ -n "${IN_NAMESPACE:-}" ] || IN_NAMESPACE=1 exec unshare --mount --propagation private "$0" "$@"

source_dir=$(cd "$(dirname "$0")/.." && pwd)
root=$(realpath -m "$1")
shift
[ $# = 0 ] || steps=("$@")

# as USER COMMAND: a shell command in the root, in that user's home, with a clean environment.
as() {
    env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin chroot "$root" \
        runuser --login "$1" --shell /bin/bash --session-command "$2"
}

enter_root() {
    if [ ! -e "$root" ]; then
        debootstrap --variant=minbase bookworm "$root" "${MIRROR:-http://deb.debian.org/debian}"
        touch "$root/.clbugd-clean-root"
    fi
    [ -e "$root/.clbugd-clean-root" ] || die "$root exists, and this script did not make it"
    mount -t proc proc "$root/proc"
    mount -t sysfs -o ro sysfs "$root/sys"
}

step_prepare() {
    # No package may start a service on the host.
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
    chmod +x "$root/usr/sbin/policy-rc.d"
    as root 'apt-get update -q && apt-get install -qy --no-install-recommends git sudo'
    as root 'useradd -m builder && useradd -m visitor'
    echo 'builder ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/builder"
    git clone -q --bare --no-local "$source_dir" "$root/srv/clbugd.git"
    as root 'chown -R builder /srv/clbugd.git'
    as builder 'git clone -q file:///srv/clbugd.git clbugd'
}

step_quickstart() {
    as builder 'clbugd/contrib/quickstart'
    local seconds=$(($(date +%s) - $(stat -c %Y "$root/home/builder/clbugd/build/clbugd")))
    echo "clean-root: quickstart ended $seconds s after the build"
    as builder 'clbugd/build/bugctl list --json' | jq -e '.bugs | length >= 3'
}

step_run_tests() {
    as builder 'clbugd/contrib/run-tests'
}

step_make_install() {
    as builder 'sudo make -s -C clbugd/build install'
}

step_deb() {
    as builder 'clbugd/contrib/build-deb ~'
}

step_remove_source() {
    as root 'rm -rf /home/builder/clbugd'
}

# main_job USER PREFIX [FLAG...]: finds and reduces a real bug, with nothing but what is installed.
main_job() {
    as "$1" "set -e
        cd \$(mktemp -d)
        cp $2/share/clbugd/kernels/{vector-add,mesa-sext-of-trunc}.cl .
        $2/bin/bugctl doctor ${*:3}
        $2/bin/clbugd --once --kernels . --driver rusticl ${*:3}
        $2/bin/bugctl list ${*:3}
        $2/bin/bugctl export 1 bug ${*:3}
        test \$(wc -c <bug/case.cl) -lt \$(wc -c <mesa-sext-of-trunc.cl)"
}

step_from_prefix() {
    main_job visitor /usr/local
}

step_from_deb() {
    as root 'rm -rf /usr/local/{bin,libexec,share,lib}/*'
    as root 'apt-get install -qy --no-install-recommends systemd /home/builder/*.deb'
    as root 'systemd-analyze verify --recursive-errors=no --man=no clbugd.service'
    # No systemd runs here, so do as the unit does.
    as root 'install -d -o clbugd -g clbugd -m 2770 /var/lib/clbugd'
    main_job clbugd /usr
    as root 'usermod -aG clbugd visitor'
    as visitor 'bugctl ignore 1 && bugctl list --json --state-dir /var/lib/clbugd' |
        grep -q '"status": "ignored"'
}

enter_root
for step in "${steps[@]}"; do
    start=$SECONDS
    echo "clean-root: $step"
    "step_$step"
    echo "clean-root: $step passed in $((SECONDS - start)) s"
done

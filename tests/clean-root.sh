#!/bin/bash
# Follows the README in a bare Debian 12 root, from a clone of this repository's HEAD, as a user
# who has only sudo. Then installs by `make install` and from the .deb, removes the source, and runs
# the main job as a user with no rights, and as the service in a container that has no network.
# Optional: it needs root, debootstrap, systemd-container, a Debian mirror, 4 GB and a quarter of an hour.
#
#     sudo [MIRROR=URL] tests/clean-root.sh ROOT [STEP...]
#
# ROOT is made if it does not exist, and is kept. The steps, in order:
steps=(prepare quickstart run_tests make_install deb remove_source from_prefix from_deb
    under_systemd)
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

# Runs in the container, whose exit status it becomes.
check_service() {
    set -eux
    trap 'journalctl --no-pager -u clbugd' EXIT
    rm -rf /var/lib/clbugd
    mkdir -p /etc/clbugd /srv/kernels
    cp /usr/share/clbugd/kernels/{mesa-sext-of-trunc,pocl-cond-barrier-tail}.cl /srv/kernels
    printf '[daemon]\nkernels = /srv/kernels\ndriver = pocl\ndriver = rusticl\n' >/etc/clbugd/clbugd.conf
    systemd-sysusers clbugd.conf
    systemctl enable --now clbugd
    # Longer than the watchdog waits.
    sleep 70
    systemctl reload clbugd
    timeout 300 sh -c 'until systemctl show -P StatusText clbugd | grep ^idle; do sleep 1; done'
    test "$(systemctl show -P NRestarts clbugd)" = 0
    test "$(runuser -u visitor -- bugctl list | grep -c 'open.*wrong result from')" = 2
    runuser -u clbugd -- bugctl doctor
    systemctl stop clbugd
    test "$(systemctl show -P Result clbugd)" = success
}

step_under_systemd() {
    printf '#!/bin/bash\n%s\ncheck_service\n' "$(declare -f check_service)" >"$root/root/check-service"
    chmod +x "$root/root/check-service"
    umount "$root/proc" "$root/sys"
    systemd-nspawn --quiet --directory "$root" --register=no --keep-unit --private-network \
        --system-call-filter='landlock_create_ruleset landlock_add_rule landlock_restrict_self' \
        --console=read-only --boot -- systemd.run=/root/check-service systemd.show_status=false
}

enter_root
for step in "${steps[@]}"; do
    start=$SECONDS
    echo "clean-root: $step"
    "step_$step"
    echo "clean-root: $step passed in $((SECONDS - start)) s"
done

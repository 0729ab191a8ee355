#!/bin/bash
# Delivery to a real Gitea, started on loopback with SQLite. $GITEA names the program.
# shellcheck source=report-lib.sh
. "$(dirname "$0")/report-lib.sh"

GITEA=$(command -v "${GITEA:-gitea}") || fail "no gitea: see docs/testing.md"
PASSWORD=only-for-this-test

# Gitea refuses to run as root.
run_gitea() {
    local as=()
    [ "$(id -u)" != 0 ] || as=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    cd server
    exec "${as[@]}" env HOME="$PWD" USER=nobody PATH="$(dirname "$GITEA"):$PATH" \
        "$GITEA" --work-path "$PWD" --config "$PWD/app.ini" "$@"
}

# api USER METHOD PATH [JSON]
api() {
    python3 - "$TRACKER_URL/api/v1$3" "$1:$PASSWORD" "$2" "${4:-}" <<'PYTHON'
import base64, sys, urllib.request
url, login, method, body = sys.argv[1:]
headers = {"Authorization": b"Basic " + base64.b64encode(login.encode()), "Content-Type": "application/json"}
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
print(opener.open(urllib.request.Request(url, body.encode() or None, headers, method=method)).read().decode())
PYTHON
}

is_up() {
    api team GET /version >version.json 2>/dev/null
}

start_gitea() {
    local port user
    port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    TRACKER_URL=http://127.0.0.1:$port
    mkdir server
    printf '%s\n' '[server]' 'HTTP_ADDR = 127.0.0.1' "HTTP_PORT = $port" "ROOT_URL = $TRACKER_URL/" \
        'DISABLE_SSH = true' 'OFFLINE_MODE = true' '[database]' 'DB_TYPE = sqlite3' \
        '[security]' 'INSTALL_LOCK = true' 'PASSWORD_HASH_ALGO = pbkdf2_v1' '[cron.update_checker]' 'ENABLED = false' \
        '[api]' 'MAX_RESPONSE_ITEMS = 2' >server/app.ini
    if [ "$(id -u)" = 0 ]; then
        chmod a+x "$SUITE_DIR"
        chown -R nobody server
    fi
    (run_gitea migrate) >gitea.log
    for user in team victim; do
        (run_gitea admin user create --username "$user" --password "$PASSWORD" \
            --email "$user@example.org" --must-change-password=false)
    done
    run_gitea web >>gitea.log 2>&1 &
    wait_for 120 is_up
    api team POST /user/repos '{"name": "bugs"}' >/dev/null
    api team POST /repos/team/bugs/labels '{"name": "opencl", "color": "#336699"}' >/dev/null
    TOKEN=$(api team POST /users/team/tokens \
        '{"name": "clbugd", "scopes": ["write:issue", "read:repository"]}' | jq -r .sha1)
}

# expect_api USER PATH FILTER
expect_api() {
    api "$1" GET "$2" >reply.json
    expect_json reply.json "$3"
}

notified_of() {
    api victim GET /notifications >notifications.json
    jq -e --arg title "$1" 'any(.subject.title == $title)' notifications.json >/dev/null
}

test_a_real_gitea_files_comments_closes_and_reopens() {
    only_drivers oclgrind
    start_gitea
    local issues=/repos/team/bugs/issues
    add_tracker team gitea 'label = opencl'
    expect_status 0 bugctl tracker test team
    stage 1
    stage_hostile
    stage 3
    deliver
    expect_api team $issues/1 '.title == "demo: bug 1" and .state == "open" and .labels[0].name == "opencl"'

    fix 1 2.0
    deliver
    expect_api team $issues/1 '.state == "closed" and .comments == 1'
    regress 1 3.0
    deliver
    expect_api team $issues/1 '.state == "open" and .comments == 2'
    expect_api team $issues/1/comments '(.[0].body | test("Fixed.*2.0")) and (.[1].body | test("Regressed.*3.0"))'

    # As if every reply had been lost; and then a second machine.
    sqlite3 "$STATE_DIRECTORY"/*.db "UPDATE outbox SET state = 'pending', issue = NULL"
    deliver
    expect_outbox 'all(.state == "sent")'
    expect_api team $issues/1 '.state == "open" and .comments == 2'
    use_machine second
    stage 1 '{version: "1.1"}'
    deliver
    expect_api team $issues/1 '.comments == 3'
    expect_api team "$issues?state=all" '.[0].number == 3'

    # Gitea's own view of the hostile report. A real mention shows that it would have acted on one.
    expect_api team $issues/1/timeline 'all(.type != "issue_ref")'
    api team POST $issues '{"title": "control", "body": "@victim #1"}' >/dev/null
    wait_for 60 notified_of control
    expect_json notifications.json 'length == 1'
    expect_api team $issues/1/timeline 'any(.type == "issue_ref")'
    expect_api team $issues/2 '.state == "open"'
    api team POST /markdown "$(jq '{Text: .body, Mode: "comment", Context: "/team/bugs"}' reply.json)" >issue.html
    expect_inert issue.html
    echo "# Gitea $(jq -r .version version.json)" >&3
}

run_tests 3>&1

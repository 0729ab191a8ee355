# shellcheck shell=bash
# A dashboard on loopback, and requests to it. Source this after lib.sh.

# find_url LOG: sets URL and PORT to where the server last said that it listens.
find_url() {
    wait_for 120 grep -qs 'the dashboard is at' "$1"
    PORT=$(sed -n 's|.*the dashboard is at .*:\([0-9]*\)/$|\1|p' "$1" | tail -n 1)
    export URL=http://127.0.0.1:$PORT
}

# start_serve [FLAG...]: `bugctl serve` on a free port. Sets SERVER too, and logs to serve.log.
start_serve() {
    bugctl serve --listen 127.0.0.1:0 "$@" 2>serve.log &
    export SERVER=$!
    find_url serve.log
}

# fetch PATH [CURL_FLAG...]: prints the status, and leaves the files `headers` and `body`.
fetch() {
    curl -q -s -g --noproxy '*' --path-as-is --max-time 60 -D headers -o body -w '%{http_code}' \
        "${@:2}" "$URL$1" || true
}

# expect_http STATUS PATH [CURL_FLAG...]
expect_http() {
    local got
    got=$(fetch "${@:2}")
    [ "$got" = "$1" ] || fail "${2:0:200} gave $got, not $1: $(head -c 2000 body)"
}

# expect_api PATH FILTER: jq's FILTER must be true of the answer at /api/v1/PATH.
expect_api() {
    expect_http 200 "/api/v1/$1"
    expect_json body "$2"
}

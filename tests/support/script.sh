# Sourced by the tests' scripts, which stop at the first command that fails.
set -e
trap 'for job in $(jobs -p); do kill "$job"; done 2>/dev/null; wait' EXIT

# Repeats a command until it succeeds, for a minute at most.
await() {
    local deadline=$((SECONDS + 60))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { echo "never came true: $*" >&2 && exit 1; }
        sleep 0.02
    done
}

# A zombie counts as gone: in a container nothing may be there to reap it.
gone() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }

# Prints the exit status of a background job.
status_of() { wait "$1" && echo "status 0" || echo "status $?"; }

#!/bin/sh
# Install, upgrade or uninstall claude-mem. See docs/install.md.
set -eu

# Installed hooks and service files hold this path, so it never changes.
environment="$HOME/.local/share/claude-mem-env"
python="$environment/bin/python"
program="$environment/bin/claude-mem"
link="$HOME/.local/bin/claude-mem"
tools="$HOME/.local/share/claude-mem-tools" # uv and Python, if we had to fetch them

USAGE='Usage: install.sh [--torch WHEEL] [SOURCE]   install or upgrade, then run `claude-mem init`
       install.sh --uninstall                remove everything but your data

SOURCE is a clone, a wheel or a git+ URL; by default, the clone that holds this script.
WHEEL is a CPU build of torch, for a machine that cannot reach the index of PyTorch.'

# Those for which torch and onnxruntime have builds on every system that we accept. An
# environment that has 3.14 already is kept.
PYTHONS='>=3.11,<3.14'
PYTHON_CHECK='
import os, platform, sqlite3, sys, sysconfig
assert (3, 11) <= sys.version_info < (3, 15)
assert platform.machine() == sys.argv[1]
assert os.path.isdir(sysconfig.get_path("purelib"))  # not after the system changed its Python
assert sqlite3.sqlite_version_info >= (3, 35)
sqlite3.connect(":memory:").execute("CREATE VIRTUAL TABLE words USING fts5(word)")
'
REMOVE_WORKING_FILES='
import contextlib, shutil
from claude_mem.client.paths import Paths
paths = Paths.find()
shutil.rmtree(paths.models, ignore_errors=True)
for file in (paths.socket, paths.lock, paths.logs / "launchd.log", *paths.logs.glob("daemon.log*")):
    file.unlink(missing_ok=True)
for folder in (paths.models.parent, paths.logs, paths.socket.parent):
    with contextlib.suppress(OSError):  # one that holds something else stays
        folder.rmdir()
for kept in (paths.data, paths.config):
    if kept.exists():
        print(f"Yours, and kept: {kept}")
'

usage() { printf '%s\n' "$USAGE"; }

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "Error: $*"
    exit 1
}

# step TITLE COMMAND...: run it, with a sign of life every five seconds.
step() {
    say "$1"
    shift
    (
        seconds=0
        while sleep 5 2>/dev/null && kill -0 $$ 2>/dev/null; do
            say "  still at it, $((seconds += 5)) s"
        done
    ) >/dev/null &
    ticker=$! status=0
    "$@" || status=$?
    kill "$ticker"
    wait "$ticker" 2>/dev/null || true
    return "$status"
}

# At a terminal, uv draws progress bars, which our lines would tear.
uv_step() {
    title=$1
    shift
    if [ -t 2 ]; then say "$title" && uv "$@"; else step "$title" uv "$@"; fi
}

refuse() { fail "claude-mem cannot run on $1: it needs torch and onnxruntime, which have no builds for it. $2"; }

check_machine() {
    case "$(uname -s) $(uname -m)" in
    "Darwin arm64")
        case $(sw_vers -productVersion) in
        1[0-2].*) refuse "this release of macOS" "It needs macOS 13 or later." ;;
        esac
        ;;
    "Darwin x86_64")
        [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" != 1 ] ||
            fail "This shell runs under Rosetta. Run \`arch -arm64 sh $0\` instead."
        refuse "an Intel Mac" "It runs on Apple silicon and on Linux."
        ;;
    "Linux x86_64" | "Linux aarch64")
        case $(getconf GNU_LIBC_VERSION 2>/dev/null) in
        "glibc 2."1? | "glibc 2."2[0-7]) refuse "a Linux this old" "It needs glibc 2.28 or later." ;;
        glibc*) ;;
        *) refuse "Alpine or another Linux without glibc" "Use one with glibc, such as Debian." ;;
        esac
        ;;
    MINGW* | MSYS* | CYGWIN*) fail "claude-mem does not run on Windows itself. Install it in WSL." ;;
    *) refuse "$(uname -s) on $(uname -m)" "It runs on Apple silicon, and on Linux on x86_64 or aarch64." ;;
    esac
}

is_our_link() { [ "$(readlink "$link")" = "$program" ]; }

has_recent_uv() { uv venv --help 2>/dev/null | grep -q -e --clear; }

fetch_uv_by_pip() {
    python3 -m pip --version >/dev/null 2>&1 &&
        PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_USER=0 python3 -m pip install \
            --quiet --no-cache-dir --only-binary :all: --upgrade --target "$tools" uv
}

# By pip first, since it knows the user's mirror.
fetch_uv() {
    fetch_uv_by_pip || curl -LsSf https://astral.sh/uv/install.sh | UV_UNMANAGED_INSTALL="$tools/bin" sh
    hash -r
    has_recent_uv
}

has_good_python() { "$python" -I -c "$PYTHON_CHECK" "$(uname -m)" 2>/dev/null; }

make_environment() {
    old_libraries=$(ls "$environment/lib" 2>/dev/null || true)
    rm -rf "$environment"
    uv venv --quiet --no-project --no-python-downloads --python "${UV_PYTHON:-$PYTHONS}" \
        "$environment" 2>/dev/null || true
    has_good_python ||
        uv_step "Fetching Python: none here will do" \
            venv --clear --no-project --managed-python --python "$PYTHONS" "$environment" ||
        fail "Cannot fetch Python. Install one of $PYTHONS with SQLite 3.35 or later, and try again."
    # Installed hooks name the old Python's folder.
    library=$(ls "$environment/lib")
    for old in $old_libraries; do
        [ -e "$environment/lib/$old" ] || ln -s "$library" "$environment/lib/$old"
    done
}

pip_setting() { python3 -m pip config list 2>/dev/null | sed -n "s/^[^.]*\.$1='\(.*\)'\$/\1/p" | head -n 1; }

# uv does not read pip's settings, where users keep their mirror and their folders of wheels.
follow_pip() {
    mirror=${UV_DEFAULT_INDEX:-${UV_INDEX_URL:-$(pip_setting index-url)}}
    [ -z "$mirror" ] || export UV_DEFAULT_INDEX="$mirror"
    [ -z "$torch" ] || return 0
    tag=$("$python" -I -c 'import sys; print("cp%d%d" % sys.version_info[:2])')
    for folder in $(pip_setting find-links); do
        for wheel in "${folder#file://}"/torch-*+cpu-"$tag"-*"$(uname -m)".whl; do
            [ ! -f "$wheel" ] || torch=$wheel
        done
    done
    [ -z "$torch" ] || say "Taking torch from $torch"
}

# So that init does not talk to the old release.
end_old_daemon() {
    if [ -e "${XDG_CONFIG_HOME:-$HOME/.config}/systemd/user/claude-mem.service" ]; then
        systemctl --user restart claude-mem.service && return
    elif [ -e "$HOME/Library/LaunchAgents/claude-mem.plist" ]; then
        launchctl kickstart -k "gui/$(id -u)/claude-mem" && return
    fi
    "$program" daemon stop >/dev/null
}

install() {
    check_machine
    [ ! -e "$link" ] || is_our_link ||
        fail "$link was not put there by this script. Uninstall that program or move it, and try again."
    [ -z "$torch" ] || [ -f "$torch" ] || fail "There is no file $torch."
    source=${source:-$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)}
    path=${source%\[*\]} # without extras, such as [llm]
    case $source in
    *://*) ;;
    *.whl | *.whl\[*\] | *.tar.gz) [ -f "$path" ] || fail "There is no file $path." ;;
    *)
        [ -f "$path/client/launcher.py" ] ||
            fail "$path is not a clone of claude-mem. Name a clone, a wheel or a git+ URL."
        rm -rf "$path/build/lib/claude_mem" # setuptools would ship an older release's files too
        ;;
    esac
    case $source in /* | *://*) ;; *) source="./$source" ;; esac # a bare name would be looked up

    users_path=$PATH
    PATH="$tools/bin:$PATH"
    export UV_PYTHON_INSTALL_DIR="$tools/python" UV_CACHE_DIR="${UV_CACHE_DIR:-$tools/cache}"
    has_recent_uv || step "Fetching uv, which installs the rest" fetch_uv ||
        fail "Cannot fetch uv. Check the network, or install uv yourself, and try again."
    has_good_python || make_environment
    follow_pip
    uv_step "Installing claude-mem, with the CPU build of torch" \
        pip install --python "$python" --torch-backend cpu --reinstall-package claude-memd \
        "$source" ${torch:+"$torch"} ||
        fail "uv could not install it, for the reason above. Running this again goes on where it stopped." \
            "If the index of PyTorch is out of reach, give a CPU wheel with --torch."
    step "Tidying up" rm -rf "$tools/cache"
    PATH=$users_path

    mkdir -p "$(dirname "$link")"
    ln -sf "$program" "$link"
    step "Stopping any older daemon" end_old_daemon
    say "Installed: $link"
    [ "$(command -v claude-mem)" = "$link" ] || say "To run it by name, put ~/.local/bin first in your PATH."
    exec "$program" init
}

undo_setup() {
    "$program" disconnect --yes && "$program" service uninstall --yes && "$program" daemon stop &&
        "$python" -I -c "$REMOVE_WORKING_FILES"
}

uninstall() {
    [ ! -e "$program" ] || step "Removing the hooks, the service and the models" undo_setup ||
        fail "claude-mem is still installed. Mend the fault above and try again." \
            "If claude-mem itself does not start, installing it again mends that."
    ! is_our_link || rm "$link"
    step "Removing the program" rm -rf "$environment" "$tools"
    say "claude-mem is uninstalled."
}

action=install source='' torch=''
while [ $# -gt 0 ]; do
    case $1 in
    -h | --help) action=usage ;;
    --uninstall) action=uninstall ;;
    --torch)
        [ $# -gt 1 ] || fail "--torch needs a wheel."
        torch=$2
        shift
        ;;
    -*) fail "There is no option $1. See --help." ;;
    *)
        [ -z "$source" ] || fail "Name one source. See --help."
        source=$1
        ;;
    esac
    shift
done
"$action"

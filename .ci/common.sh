# What the scripts in this folder share. Each starts in the root, with an empty $scratch.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
unset PYTHONDONTWRITEBYTECODE  # setuptools warns of it
unset PYTHONPATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export MELTHOEN_HOME=$scratch/home  # so that nothing sees the mods of whoever runs this

step() { echo "== [${SECONDS}s] $*"; }

apt_install() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$@" >/dev/null
}

# conda_create FOLDER PACKAGE...
conda_create() {
    if ! command -v micromamba >/dev/null; then
        echo "$0 needs micromamba, to install from conda-forge." >&2
        exit 1
    fi
    timeout 600 micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# copy_source FOLDER: what a fresh clone would hold, with any edits.
copy_source() {
    mkdir -p "$1"
    git ls-files -z | xargs -0 cp --parents -t "$1"
}

# Builds $scratch/wheel/*.whl, and installs it for this machine's Python in $scratch/venv.
install_wheel() {
    copy_source "$scratch/source"
    python3 -m venv "$scratch/venv"
    if ! "$scratch/venv/bin/pip" wheel --verbose --no-deps --wheel-dir "$scratch/wheel" \
        "$scratch/source" >"$scratch/build.log" 2>&1; then
        cat "$scratch/build.log"
        exit 1
    fi
    "$scratch/venv/bin/pip" install --quiet --quiet "$scratch"/wheel/*.whl
}

# Plays the games that another system must match, and keeps their files in $scratch/reference.
play_reference() {
    timeout 600 "$scratch/venv/bin/python" .ci/same_games.py record "$scratch/reference"
}

# shellcheck shell=bash
# What the shell scripts share. Written for Bash 3.2, which macOS ships.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck disable=SC2034 # The scripts that source this file use it.
cache_dir=${XDG_CACHE_HOME:-$HOME/.cache}/tactus
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

have() { command -v "$1" >/dev/null; }

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
    say "$@"
    exit 1
}

usage_error() {
    say "$* (see --help)"
    exit 2
}

# A script's help is its opening comment.
answer_help() {
    case ${1-} in
    -h | --help)
        sed -n -e 1d -e '/^#/!q' -e 's/^# \{0,1\}//p' "$0"
        exit 0
        ;;
    esac
}

# conda_program PREFIX PROGRAM prints the path of a program that scripts/setup has taken from conda-forge.
conda_program() {
    [[ -x $cache_dir/conda/$1/bin/$2 ]] || die "$2 is missing: it comes from conda-forge, which needs micromamba"
    echo "$cache_dir/conda/$1/bin/$2"
}

# configure_preset PRESET [CMAKE_ARGUMENT...] configures build/PRESET. It does so every time, so that packages
# installed since the last run are found.
configure_preset() {
    local preset=$1
    shift
    if have ninja; then
        export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    fi
    # mold links the many test programs five times as fast. The presets that are measured keep the usual linker.
    if [[ $preset =~ ^(test|sanitize|coverage)$ ]] && have mold; then
        set -- -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold "$@"
    fi
    cmake -S "$root" --preset "$preset" "$@" | sed -n '/^-- Tactus: /s/^-- //p' >&2
}

# build_preset PRESET [TARGET...]
build_preset() {
    local preset=$1
    shift
    cmake --build "$root/build/$preset" --parallel "$cores" ${1+--target} "$@"
}

# test_preset PRESET [CTEST_ARGUMENT...]
test_preset() {
    local preset=$1
    shift
    local ctest=(ctest)
    # Older sanitizer runtimes crash at start-up on kernels that randomise addresses widely.
    if [[ $preset == sanitize || $preset == thread ]] && setarch -R true 2>/dev/null; then
        ctest=(setarch -R ctest)
    fi
    (cd "$root" && "${ctest[@]}" --preset "$preset" --parallel "$cores" "$@")
}

# Prints the files of the current folder that Git tracks or would track, each ended by a NUL.
project_files() {
    local file
    git ls-files -z --cached --others --exclude-standard | while IFS= read -r -d '' file; do
        [[ ! -f $file ]] || printf '%s\0' "$file"
    done
}

# copy_project FOLDER copies the working tree, with its uncommitted changes.
copy_project() {
    mkdir "$1"
    (cd "$root" && project_files | tar --null --files-from - -cf -) | tar -xf - -C "$1"
}

project_version() {
    sed -n 's/^#define TACTUS_VERSION_[A-Z]* \([0-9]*\)$/\1/p' "$root/include/tactus/version.hpp" | paste -sd . -
}

# Sets `work` to a folder that goes when the script ends.
make_work_folder() {
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
}

# Shows a command's output only if it fails. It stays in $work/log.
quietly() {
    "$@" >"$work/log" 2>&1 && return
    cat "$work/log" >&2
    die "failed: $*"
}

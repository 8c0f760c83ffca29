# What tools/run, tools/test, tools/lint and .ci/run share: packages and the build.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}

build_packages=(
  g++ cmake ninja-build libopenmpi-dev openmpi-bin libhdf5-openmpi-dev libp4est-dev
  libtomlplusplus-dev libcli11-dev libfmt-dev nlohmann-json3-dev zlib1g-dev
)
unit_test_packages=(libgtest-dev libgmock-dev)

say() { printf '==> %s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }

# Prints the comment at the head of the calling script.
print_usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

# Installs those of the Debian packages that are missing, and never removes one.
install_packages() {
  [[ -z ${SQUALL_NO_INSTALL:-} ]] || return 0
  if ! command -v apt-get >/dev/null; then
    say "No apt here, so these are taken to be present (by their Debian names): $*"
    return 0
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  # One unreachable source fails the update, yet the install may not need it.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" ||
    fail "Could not install ${missing[*]}. Have them installed, or set SQUALL_NO_INSTALL=1 if" \
      "they come from elsewhere (modules, Spack)."
}

# Prints the first nvcc of CUDA 12 or later; earlier ones lack C++20.
find_nvcc() {
  local nvcc release
  for nvcc in "${CUDACXX:-nvcc}" /usr/local/cuda/bin/nvcc; do
    release=$("$nvcc" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\).*/\1/p') || continue
    ((${release:-0} >= 12)) && command -v "$nvcc" && return 0
  done
  return 1
}

configure() {
  local cuda=OFF log
  if CUDACXX=$(find_nvcc); then
    export CUDACXX
    cuda=ON
  fi
  # Unlike -G, the variable leaves an existing build folder's generator alone.
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  log=$(cmake -S "$root" -B "$build" -DSQUALL_CUDA="${SQUALL_CUDA:-$cuda}" 2>&1) ||
    fail "CMake failed:"$'\n'"$log"
  sed -n 's/^-- \(Squall: building.*\)/==> \1/p' <<<"$log" >&2
}

build_targets() { cmake --build "$build" --parallel "$jobs" --target "$@" >&2; }

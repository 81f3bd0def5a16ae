#!/usr/bin/env bash
# Installs Meltemi's dependencies with apt-get. Run it, or source it for its functions.

# Outside the checkout, so that an installed Meltemi outlives it.
dependency_home=${XDG_DATA_HOME:-$HOME/.local/share}/meltemi

# install_packages NAME...: installs those that are missing.
install_packages() {
  local missing=() name sudo=()
  for name in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  [[ $(id -u) -eq 0 ]] || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >/dev/null
}

may_install() { [[ -z ${MELTEMI_NO_INSTALL:-} ]] && command -v apt-get >/dev/null; }

install_build_packages() {
  check_system || return
  if ! may_install; then
    echo "Installing nothing: CMake must find the libraries listed in docs/installing.md."
    return 0
  fi
  install_packages g++ cmake ninja-build python3 libnetcdf-dev libyaml-cpp-dev libtomlplusplus-dev \
    libcli11-dev libfmt-dev nlohmann-json3-dev libgtest-dev libgmock-dev libbenchmark-dev libopenmpi-dev openmpi-bin
}

# Leaves what CMake said in kokkos_probe_output.
cmake_finds_kokkos() {
  local probe status=0
  probe=$(mktemp -d)
  # shellcheck disable=SC2016
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(probe CXX)' \
    'find_package(Kokkos REQUIRED)' 'if(Kokkos_VERSION VERSION_LESS 4.7.1)' \
    'message(FATAL_ERROR "${Kokkos_DIR} holds Kokkos ${Kokkos_VERSION}")' 'endif()' >"$probe/CMakeLists.txt"
  kokkos_probe_output=$(cmake -S "$probe" -B "$probe/build" -G Ninja 2>&1 >/dev/null) || status=1
  rm -rf "$probe"
  return $status
}

report_no_kokkos() {
  printf '%s\n' "Meltemi needs CMake 3.25, Ninja, a C++ compiler and Kokkos 4.7.01 or later. The search for them failed:" \
    "$kokkos_probe_output" "Install what is missing, and name the folder of your Kokkos in CMAKE_PREFIX_PATH." >&2
}

is_debian() { grep -qsx 'ID=debian' /etc/os-release; }

# Stops before anything is installed, if that would be in vain.
check_system() {
  if ! may_install || is_debian || [[ -n ${CMAKE_PREFIX_PATH:-}${Kokkos_ROOT:-} ]] || cmake_finds_kokkos; then return 0; fi
  echo "This script can supply Kokkos only on Debian. Nothing was installed." >&2
  echo "Build Kokkos 4.7.01 or later, name its folder in CMAKE_PREFIX_PATH, and run this again." >&2
  return 4
}

# least_versions DEB: each package that it depends on, with the oldest version that will do.
least_versions() {
  dpkg-deb -f "$1" Depends | tr ',' '\n' | sed -E 's/\|.*//; s/^ *([^ :]+)[^(]*(\(>= ([^)]+)\))?.*/\1 \3/'
}

# open_debian_archive ARCHITECTURE: lists Debian's unstable and trixie in the working folder, without touching the
# system's sources. Leaves the options that have apt-get use them in `archive`.
open_debian_archive() {
  local keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror
  mkdir -p lists/partial cache/archives/partial empty
  archive=("-oDir::State::Lists=$PWD/lists" "-oDir::Cache=$PWD/cache" "-oAPT::Sandbox::User=$(id -un)")
  apt-get "${archive[@]}" update -qq
  # shellcheck disable=SC2016
  mirror=$(apt-get "${archive[@]}" indextargets --format '$(REPO_URI) $(ORIGIN)' |
    awk '$2 == "Debian" && $1 !~ /security/ && !found { print $1; found = 1 }')
  if [[ -z $mirror ]]; then
    echo "No Debian mirror is configured. Install Kokkos 4.7.01 or later and name it in CMAKE_PREFIX_PATH." >&2
    return 4
  fi
  printf 'deb [signed-by=%s] %s %s main\n' "$keyring" "$mirror" unstable "$keyring" "$mirror" trixie >sources.list
  archive+=("-oDir::Etc::SourceList=$PWD/sources.list" "-oDir::Etc::SourceParts=$PWD/empty")
  archive+=("-oAPT::Architecture=$1" "-oAPT::Architectures=$1")
  apt-get "${archive[@]}" update -qq
}

# Leaves the name of the package with its shared libraries in `runtime`.
download_kokkos() {
  apt-get "${archive[@]}" -qq download libkokkos-dev/unstable
  runtime=$(dpkg-deb -f libkokkos-dev_*.deb Depends | grep -oE 'libkokkos[0-9][0-9.a-z]*')
  apt-get "${archive[@]}" -qq download "$runtime/unstable"
}

# unpack_debian_kokkos PREFIX
unpack_debian_kokkos() (
  local prefix=$1 work package lib
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" || exit
  open_debian_archive "$(dpkg --print-architecture)"
  download_kokkos

  # What this system has too old, or not at all, is unpacked beside Kokkos.
  local name least installed suite
  while read -r name least; do
    installed=$(dpkg-query -W -f '${Version}' "$name:$(dpkg --print-architecture)" 2>/dev/null) || installed=
    if [[ -n $installed ]] && dpkg --compare-versions "$installed" ge "$least"; then continue; fi
    for suite in trixie unstable; do
      rm -f "$name"_*.deb
      apt-get "${archive[@]}" -qq download "$name/$suite" || continue
      if dpkg --compare-versions "$(dpkg-deb -f "$name"_*.deb Version)" ge "$least"; then break; fi
    done
  done < <(least_versions "$runtime"_*.deb)

  rm -rf "$prefix"
  mkdir -p "$prefix"
  for package in *.deb; do dpkg -x "$package" "$prefix"; done
  lib=$prefix/usr/lib/$(g++ -print-multiarch)
  sed -i "s|\"/usr/include|\"$prefix/usr/include|" "$lib/cmake/Kokkos/KokkosTargets.cmake"
  # The package names these two archives but does not ship them; both libraries are header-only.
  ar rc "$lib/libkokkosalgorithms.a"
  ar rc "$lib/libkokkossimd.a"
  local loader=("$lib"/ld-linux*.so.*) options="-rpath,$lib,--disable-new-dtags,--allow-shlib-undefined"
  if [[ -e ${loader[0]} ]]; then options="--dynamic-linker=${loader[0]},$options"; fi
  echo "set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS \"LINKER:$options\")" \
    >>"$lib/cmake/Kokkos/KokkosTargets.cmake"
  touch "$prefix/complete"
)

# Leaves CMAKE_PREFIX_PATH so that CMake finds a Kokkos: the user's own if there is one.
provide_kokkos() {
  local prefix=$dependency_home/kokkos
  cmake_finds_kokkos && return 0
  if [[ ! -e $prefix/complete ]]; then
    if ! may_install || ! is_debian; then
      report_no_kokkos
      return 4
    fi
    echo "Unpacking Kokkos into $prefix"
    unpack_debian_kokkos "$prefix"
  fi
  export CMAKE_PREFIX_PATH=$prefix/usr${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  cmake_finds_kokkos && return 0
  report_no_kokkos
  return 4
}

# provide_radiation_tables: gets RRTMGP's tables from conda-forge, into one of the places where a run looks.
provide_radiation_tables() {
  local tool
  [[ -z ${MELTEMI_NO_INSTALL:-} ]] || return 0
  for tool in micromamba mamba conda; do
    command -v "$tool" >/dev/null || continue
    echo "Installing the RRTMGP tables into $dependency_home/rrtmgp"
    "$tool" create --yes --quiet --no-deps --prefix "$dependency_home/rrtmgp" --override-channels --channel conda-forge \
      rte_rrtmgp=v1.9.0 >/dev/null
    return
  done
}

# provide_python_tools FOLDER REQUIREMENTS: makes a virtual environment, or brings it up to date.
provide_python_tools() {
  if [[ ! -x $1/bin/pip ]]; then
    may_install && install_packages python3-venv
    python3 -m venv "$1"
  fi
  "$1/bin/pip" install --quiet --disable-pip-version-check -r "$2"
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
  set -euo pipefail
  install_build_packages
  provide_kokkos
fi

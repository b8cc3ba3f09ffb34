#!/usr/bin/env bash
# usage: tools/toolchain.sh FOLDER
# Installs from conda-forge what builds a manylinux_2_28 wheel. tools/manylinux.cmake uses it.
set -euo pipefail

case $(uname -m) in
  x86_64) platform=linux-64 ;;
  *) platform=linux-$(uname -m) ;;
esac
packages=("gxx_impl_$platform=14" "sysroot_$platform=2.28" eigen libboost-headers yaml-cpp-static)
packages+=(tbb-devel=2021.4) # the last to be built with a GCC whose output runs on RHEL 8's libstdc++

[[ $(cat "$1/installed.txt" 2>/dev/null) == "${packages[*]}" ]] && exit
micromamba create -q -y -p "$1" --override-channels -c conda-forge "${packages[@]}"
echo "${packages[*]}" >"$1/installed.txt"

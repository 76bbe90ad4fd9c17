# shellcheck shell=bash
# Installing and building, for the scripts that source this file from the top of the repository.

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the Debian packages named that are missing, through sudo unless we are root.
install_packages() {
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Adds the programs of a Debian package to PATH without installing it, which may start a service.
unpack_package() {
  local directory=${XDG_CACHE_HOME:-$HOME/.cache}/tripod/$1
  if [ ! -e "$directory/complete" ]; then
    mkdir -p "$directory"
    apt-get download --print-uris "$1" >/dev/null 2>&1 || as_root apt-get update -qq
    (cd "$directory" && apt-get download -qq "$1" && dpkg-deb -x "$1"_*.deb . && rm "$1"_*.deb)
    touch "$directory/complete"
  fi
  PATH=$PATH:$directory/usr/bin
}

install_build_packages() {
  install_packages ca-certificates ccache cmake g++ mold ninja-build pkg-config protobuf-compiler \
    cppzmq-dev libcli11-dev libcurl4-openssl-dev libdeflate-dev libexpected-dev libfaiss-dev \
    libfmt-dev libopenblas-dev libprotobuf-dev libpsl-dev libre2-dev librocksdb-dev libseccomp-dev \
    libspdlog-dev libssl-dev libyaml-cpp-dev libzip-dev libzmq3-dev nlohmann-json3-dev \
    libcpp-httplib-dev libidn2-dev libunistring-dev libxxhash-dev libyara-dev zlib1g-dev \
    libcapstone-dev liblz4-dev libzstd-dev llvm-19-dev libmd4c-dev
}

# What tests/fixtures/build_app.sh runs.
install_fixture_packages() {
  install_packages aapt android-framework-res default-jdk-headless libsmali-java zipalign
}

# Puts first in PATH a Python environment that holds the requirements in the file named.
use_python() {
  local environment
  environment=${XDG_CACHE_HOME:-$HOME/.cache}/tripod/python-$(sha256sum <"$1" | cut -c1-12)
  install_packages python3-venv
  if [ ! -e "$environment/complete" ]; then
    /usr/bin/python3 -m venv "$environment"
    "$environment/bin/pip" install --quiet --requirement "$1"
    touch "$environment/complete"
  fi
  PATH=$environment/bin:$PATH
}

# build_into DIRECTORY [CMAKE OPTION...]
build_into() {
  cmake -S . -B "$1" -G Ninja --log-level=WARNING "${@:2}"
  cmake --build "$1" --parallel "$(nproc)"
}

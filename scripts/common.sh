# shellcheck shell=bash
# shellcheck disable=SC2034 # the variables are for the scripts that read this file
# What the scripts share: installing what is missing, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${EDGEKIT_BUILD:-$root/build}")

# All that the build looks for is here, so it does not matter which script sets it up.
build_packages=(gcc g++ libc6-dev meson pkg-config libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev
  python3-dev gstreamer1.0-tools gstreamer1.0-plugins-base gstreamer1.0-plugins-good)
# Where there is a CUDA toolkit, the plugin also takes GStreamer's CUDA memory.
if command -v nvcc >/dev/null; then
  build_packages+=(libgstreamer-plugins-bad1.0-dev libgl-dev)
fi
test_packages=(gstreamer1.0-plugins-bad gstreamer1.0-plugins-ugly gstreamer1.0-x xvfb xauth
  gstreamer1.0-libav python3-gst-1.0 python3-numpy python3-pil gir1.2-gst-rtsp-server-1.0)

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

have() {
  command -v "$1" >/dev/null
}

# The CPUs that have VBMI2 have all else that the avx512 back end needs.
cpu_has_avx512() {
  grep -qsw avx512_vbmi2 /proc/cpuinfo
}

# Installs those of the named Debian packages that are missing. Other systems get the list.
need_packages() {
  if ! have apt-get; then
    echo "This needs your system's equivalents of the Debian packages: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing with apt-get: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get -qq update >&2 || echo "Going on with the old package lists." >&2
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -y -o DPkg::Lock::Timeout=300 --no-install-recommends install "${missing[@]}" ||
    die "could not install ${missing[*]}"
}

# Makes $1 a virtual environment that has the PyPI packages named after it. With
# `with_system=1` it also has the system's, such as PyGObject.
need_python_packages() {
  local venv=$1
  shift
  [[ -f $venv/installed && $(<"$venv/installed") == "$*" ]] && return
  need_packages python3-venv
  echo "Installing into $venv: $*" >&2
  "${with_system:+/usr/bin/}python3" -m venv ${with_system:+--system-site-packages} "$venv"
  quietly "$venv/bin/pip" install "$@"
  echo "$*" >"$venv/installed"
}

# Shows a command's output only if it fails.
quietly() {
  local output status=0
  output=$("$@" 2>&1) || status=$?
  ((status == 0)) || echo "$output" >&2
  return "$status"
}

# Sets up the build directory $1 with the Meson options after it, unless it is there already.
configure() {
  [[ -f $1/build.ninja ]] || quietly meson setup "$1" "$root" "${@:2}"
}

# Builds the targets named after the directory $1, or everything.
compile() {
  echo "Building in $1" >&2
  quietly ninja -C "$@"
}

# Makes GStreamer find the plugin and the presets of the build directory $1.
use_plugin_of() {
  export GST_PLUGIN_PATH=$1/gst GST_PRESET_PATH=$root/data/presets GST_REGISTRY=$1/registry.bin
}

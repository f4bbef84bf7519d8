# Sourced. Installs conda environments under .conda/, with no root and no activation.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$root/build${KINESCOPE_SANITIZE:+/${KINESCOPE_SANITIZE//,/-}}

micromamba_version=2.9.0-0
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

say() { echo "kinescope: $*" >&2; }
fail() { say "$*"; exit 1; }

# Prints the package manager to use, fetching one if the machine has none.
package_manager() {
  local fetched=$root/.conda/micromamba name
  for name in micromamba mamba conda "$fetched"; do
    type -P "$name" && return
  done
  local url=https://github.com/mamba-org/micromamba-releases/releases/download
  url+=/$micromamba_version/micromamba-linux-64
  say "fetching micromamba $micromamba_version"
  if type -P curl >/dev/null; then
    curl -fsSL "$url" -o "$fetched.part"
  else
    wget -q "$url" -O "$fetched.part"
  fi || fail "could not download $url. Check the network, or install micromamba, mamba or conda."
  sha256sum --check --status <<<"$micromamba_sha256  $fetched.part" ||
    fail "the download from $url has the wrong checksum, and was not run."
  chmod +x "$fetched.part"
  mv "$fetched.part" "$fetched"
  echo "$fetched"
}

# What an environment was made from. It holds its own path, so moving the checkout outdates it.
environment_stamp() { echo "$(realpath -m "$root/.conda/$1")"; cat "$2"; }

# install_environment NAME FILE: makes .conda/NAME match FILE. Returns at once if it does.
install_environment() {
  local prefix=$root/.conda/$1 manager
  [[ -e $prefix/installed && $(<"$prefix/installed") == "$(environment_stamp "$@")" ]] && return
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "Linux on x86-64 is needed; this is $(uname -sm)."
  mkdir -p "$root/.conda"
  manager=$(package_manager) || exit
  say "installing ${2#"$root"/} into $prefix"
  rm -rf "$prefix"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env create --prefix "$prefix" --file "$2" >&2 ||
    fail "$manager could not install $2."
  environment_stamp "$@" >"$prefix/installed"
}

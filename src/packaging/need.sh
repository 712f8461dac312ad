#!/bin/sh
# Installs the Debian packages of the named groups, if they are missing.
# Usage: need.sh GROUP...
set -eu

packages_of() {
    case $1 in
    build) echo gcc libc6-dev make pkg-config libode-dev libgsl-dev libhdf5-dev libyaml-dev \
        libjansson-dev zlib1g-dev ;;
    figures) echo python3 python3-xarray python3-netcdf4 python3-matplotlib ;;
    test) echo libcmocka-dev python3-pytest python3-pytest-xdist python3-h5py python3-h5netcdf python3-scipy \
        hdf5-tools netcdf-bin git dpkg-dev man-db parallel python3-venv python3-nbclient python3-ipykernel ;;
    browser) grep -qs '^ID=ubuntu' /etc/os-release || echo chromium ;; # there it is a snap
    octave) echo octave octave-netcdf ;;
    vtk) echo python3-vtk9 ;;
    lint) echo clang-format clang-tidy libomp-dev black flake8 mypy shellcheck ;;
    deb) echo dpkg-dev ;;
    bench) echo time python3-numpy ;;
    engines) echo g++ libmujoco-dev libbullet-dev ;;
    dem) echo liggghts python3-numpy ;;
    fuzz) echo clang libclang-rt-dev ;;
    slurm) echo slurmctld slurmd slurm-client munge ;;
    *) echo "need.sh: unknown group '$1'" >&2 && exit 2 ;;
    esac
}

wanted=$(for group; do packages_of "$group"; done)

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Install your system's equivalents of:" >&2
    echo "$wanted" >&2
    echo "Then run the same command with INSTALL_MISSING=no." >&2
    exit 1
fi

missing=
for package in $wanted; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=sudo
[ "$(id -u)" != 0 ] || sudo=
echo "Installing with ${sudo:+sudo }apt-get:$missing" >&2
$sudo apt-get update -qq
# shellcheck disable=SC2086 # a list of words
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing

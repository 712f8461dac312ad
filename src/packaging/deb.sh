#!/bin/sh
# Packs the tree installed in WORK/root as a Debian package, beside WORK.
# Usage: deb.sh WORK VERSION
set -eu
umask 022
cd "$1"
architecture=$(dpkg --print-architecture)
set -- "$2" root/usr/bin/rollsweep root/usr/lib/*/librollsweep.so.*
version=$1
shift

strip --strip-unneeded "$@"
gzip -9n root/usr/share/man/man1/rollsweep.1
{
    cat <<END
The program /usr/bin/rollsweep links the GNU Scientific Library, so it is
distributed under the GNU General Public License, version 3 or (at your option)
any later version (GPL-3.0-or-later), without any warranty. The text is in
/usr/share/common-licenses/GPL-3. Its source is rollsweep-$version.tar.gz.

The files in data/rolls are under the GPL-3.0; see data/README.md.

The library librollsweep does not link the GNU Scientific Library. It, the
program's own source and all other files are under these terms:

END
    cat root/usr/share/doc/rollsweep/LICENSE
    printf '\nThe program may contain ODE, under these terms:\n\n'
    cat /usr/share/doc/libode-dev/copyright 2>/dev/null || echo 'See the package libode-dev.'
} >root/usr/share/doc/rollsweep/copyright

mkdir -p debian root/DEBIAN
: >debian/control # dpkg-shlibdeps will not start without one
libraries=$(dpkg-shlibdeps -O "$@" 2>shlibdeps.log | sed 's/^shlibs:Depends=//')
[ -n "$libraries" ] || { cat shlibdeps.log >&2 && exit 1; }

# Python leaves compiled modules beside the package.
printf '#!/bin/sh\nrm -rf /usr/share/rollsweep/analysis/*/__pycache__\n' >root/DEBIAN/prerm
chmod 755 root/DEBIAN/prerm
echo 'activate-noawait ldconfig' >root/DEBIAN/triggers
cat >root/DEBIAN/control <<END
Package: rollsweep
Version: $version
Architecture: $architecture
Maintainer: The rollsweep authors
Section: science
Priority: optional
Installed-Size: $(du -sk root/usr | cut -f1)
Depends: $libraries, python3, python3-xarray, python3-netcdf4, python3-matplotlib, python3-pil
Suggests: libode-dev
Description: sweeps of rolling friction in the Open Dynamics Engine
 Runs many ODE worlds in parallel, fits their deceleration and writes HDF5.
 It comes with a library of the rolling models for other ODE programs.
END
chmod -R u=rwX,go=rX root
dpkg-deb --root-owner-group --build root "../rollsweep_${version}_$architecture.deb"

/* The terms of the built program, for --version and the man page. docs/install.md explains them. */
#pragma once

#define LICENCE_NOTICE                                                                             \
    "Copyright (c) 2026 The rollsweep authors.\n"                                                  \
    "This program links the GNU Scientific Library, so it is distributed under\n"                  \
    "GPL-3.0-or-later <https://www.gnu.org/licenses/gpl-3.0.html>.\n"                              \
    "You may change and redistribute it under those terms. There is no warranty.\n"                \
    "Its own source, and the library librollsweep, are under the MIT licence."

#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# Usage: embed.sh PAGE.html STYLE.css... SCRIPT.js...
#
# Prints a C file that holds the page, with the style and the scripts in place of their marks.
set -eu

html=$1
shift

# with_suffix SUFFIX FILE...
with_suffix() {
    suffix=$1
    shift
    for file; do
        case $file in *"$suffix") cat "$file" ;; esac
    done
}

echo 'const unsigned char page_template[] = {'
while IFS= read -r line; do
    case $line in
    @STYLE@) with_suffix .css "$@" ;;
    @SCRIPT@) with_suffix .js "$@" ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$html" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
echo '0};'

#!/bin/sh
# Put this bundle in the user's menu, and have it open cases and galleries. Undo it with --remove.
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/fingerclass.desktop
types=$data/mime/packages/fingerclass.xml
icon=$data/icons/hicolor/scalable/apps/fingerclass.svg

mkdir -p "${entry%/*}" "${types%/*}" "${icon%/*}"
case ${1:-} in
"")
    # An Exec line is unescaped twice: as a value, and then as a quoted argument.
    program=$(printf %s "${here%/*}/fingerclass" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/fingerclass.desktop"; printf 'Exec="%s" %%F\n' "$program"; } >"$entry"
    cp "$here/fingerclass.xml" "$types"
    cp "$here/fingerclass.svg" "$icon"
    echo "FingerClass is in your menu. If you move its folder, run this again."
    ;;
--remove)
    rm -f "$entry" "$types" "$icon"
    echo "FingerClass is no longer in your menu. Its folder and your cases are untouched."
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
update-mime-database "$data/mime" || echo "Cases will open only from within FingerClass." >&2
update-desktop-database "$data/applications" || true

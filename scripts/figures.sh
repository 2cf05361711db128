#!/usr/bin/env bash
# What scripts/gallery and scripts/classic-figures share: a work folder, and labelled sheets of pictures.
# They need ImageMagick, and the programs on the PATH or in build/bin.
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
PATH=$PATH:$checkout/build/bin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tiles=()

# tile LABEL RENDER-ARGUMENT...: renders one picture of the next sheet.
tile() {
  local file=$work/tile${#tiles[@]}.png
  patina render -o "$file" --quiet "${@:2}"
  tiles+=(-label "$1" "$file")
}

# sheet COLUMNS FILE: gathers the pictures since the last sheet.
sheet() {
  montage -background '#222' -fill '#ddd' -font DejaVu-Sans -pointsize 15 "${tiles[@]}" -tile "$1x" -geometry +3+3 \
    -quality 88 -sampling-factor 4:4:4 "$2"
  tiles=()
}

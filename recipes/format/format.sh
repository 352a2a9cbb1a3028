# Formats the file that was just written, with the formatter that the project has. It installs nothing.
file=$HOOKRUN_FILE

skip() {
  printf '{"summary":"Not formatted: %s"}\n' "$1"
  exit 0
}

has() { command -v "$1" >/dev/null 2>&1; }

# The path of the nearest file of this name, from the file's folder up to the project's.
nearest() {
  folder=${file%/*}
  until [ -e "$folder/$1" ]; do
    [ "${#folder}" -gt "${#project}" ] || return 1
    folder=${folder%/*}
  done
  printf '%s\n' "$folder/$1"
}

[ -f "$file" ] || skip "there is no such file"
project=$(cd "$HOOKRUN_PROJECT_DIR" && pwd -P)
file=$(cd "${file%/*}/" && pwd -P)/${file##*/}
case $file in "$project"/*) ;; *) skip "it is outside the project" ;; esac
cd "${file%/*}" || exit 1

case $file in
  *.py | *.pyi)
    if tool=$(nearest .venv/bin/ruff || command -v ruff); then
      set -- "$tool" format --quiet --force-exclude
    elif tool=$(nearest .venv/bin/black || command -v black); then
      set -- "$tool" --quiet
    fi
    ;;
  *.go) has gofmt && set -- gofmt -w ;;
  *.rs)
    edition=$(manifest=$(nearest Cargo.toml) && sed -n 's/^edition *= *"\([0-9]*\)".*/\1/p' "$manifest")
    has rustfmt && set -- rustfmt --edition "${edition:-2021}"
    ;;
  *.c | *.h | *.cc | *.cpp | *.hpp) nearest .clang-format >/dev/null && has clang-format && set -- clang-format -i ;;
  *)
    # Both read their ignore files from the folder of the package.
    if tool=$(nearest node_modules/.bin/biome); then
      set -- "$tool" format --write --no-errors-on-unmatched
    elif tool=$(nearest node_modules/.bin/prettier); then
      set -- "$tool" --write --ignore-unknown --log-level warn
    fi
    [ $# -eq 0 ] || cd "${tool%/node_modules/*}" || exit 1
    ;;
esac
[ $# -gt 0 ] || skip "no formatter was found"

# A formatter may exit 2 on a syntax error, which hookrun would take for a denial.
"$@" "$file" >&2 || exit 1
echo '{"summary":"Formatted"}'

# Tells the model where the repository stands. Outside a repository it prints nothing.

# It takes no lock from the git that the user runs, and starts no file system monitor.
git() { command git --no-optional-locks -c core.fsmonitor=false -c color.ui=false -c color.status=false "$@"; }

git rev-parse --is-inside-work-tree >/dev/null 2>&1 || exit 0

echo "Git status at the start of this session:"
status=$(git status --short --branch)
printf '%s\n' "$status" | head -n 31
more=$(($(printf '%s\n' "$status" | wc -l) - 31))
[ "$more" -le 0 ] || echo "... and $more more"
commits=$(git log --oneline --no-decorate --no-show-signature -5 2>/dev/null) && printf '\nLatest commits:\n%s\n' "$commits"
exit 0

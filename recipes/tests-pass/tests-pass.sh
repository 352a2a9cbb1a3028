# Runs the project's tests: $TEST_COMMAND if it is set, else the arguments, else what the project's files suggest.
# With `output: check`, a failure keeps the agent working and gives it the end of the output.

if [ -n "$TEST_COMMAND" ]; then
  set -- sh -c "$TEST_COMMAND"
elif [ $# -gt 0 ]; then
  :
elif grep -qs '"test" *:' package.json && ! grep -q 'no test specified' package.json; then
  set -- npm test
  [ -f pnpm-lock.yaml ] && set -- pnpm test
  [ -f yarn.lock ] && set -- yarn test
  { [ -f bun.lock ] || [ -f bun.lockb ]; } && set -- bun run test
elif [ -f Cargo.toml ]; then
  set -- cargo test --quiet
elif [ -f go.mod ]; then
  set -- go test ./...
elif [ -f pytest.ini ] || [ -f conftest.py ] || grep -qs pytest pyproject.toml setup.cfg tox.ini; then
  set -- python3 -m pytest -q
  [ -x .venv/bin/python ] && set -- .venv/bin/python -m pytest -q
elif grep -qs '^test *:' Makefile; then
  set -- make test
else
  echo "No test command was found. Add one to the end of the command of this hook." >&2
  exit 0
fi

# CI keeps test runners from watching for changes.
CI=true "$@" </dev/null && exit 0
echo "The tests fail with exit code $?. Fix them before you stop."
exit 1

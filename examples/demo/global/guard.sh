#!/bin/sh
# A guard as people write them for Claude Code: the payload on stdin, and exit 2 to deny.
if grep -q 'git push.*--force'; then
  echo "No force pushes. Open a pull request." >&2
  exit 2
fi

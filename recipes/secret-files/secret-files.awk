# Refuses a tool call or a shell command that names a secret file. SECRET_FILES lists the files: each pattern is
# matched against the end of a path, and one that starts with `!` makes an exception. It reads the call's text, so it
# is no sandbox: `grep -r` or a script can still reach a file that it never names. Needs payload.awk and shell.awk.

END {
  CWD = PAYLOAD["cwd"]
  PATTERNS = split(ENVIRON["SECRET_FILES"], PATTERN, " ")
  for (n = 1; n <= PATTERNS; n++) EXPRESSION[n] = "/" expression(substr(PATTERN[n], PATTERN[n] ~ /^!/ ? 2 : 1)) "$"
  if (PAYLOAD["tool_name"] == "Bash") read_shell(PAYLOAD["tool_input.command"])
  split("file_path notebook_path path glob", keys, " ")
  for (n in keys) check_path(PAYLOAD["tool_input." keys[n]])
}

function on_command(program, args, count,    i, at, wants_pattern) {
  # These show or change no content.
  if (program ~ /^(ls|stat|test|\[\[?|echo|printf|touch|chmod|mkdir|cd|pushd|basename|dirname|realpath|ssh-add)$/) return
  if (program == "find" && join(args, 1, count) !~ /-(exec|ok|delete)/) return
  if (program == "git" && args[1] ~ /^(check-ignore|ls-files|status|rm)$/) return
  wants_pattern = program ~ /^([ef]?grep|rg|ag|sed|g?awk|jq)$/
  for (i = 1; i <= count; i++) if (args[i] ~ /^(-[ef]|--regexp|--file)(=|$)/) wants_pattern = 0
  for (i = 1; i <= count; i++) {
    if (args[i] ~ /^--(env-file|exclude|exclude-dir|message|title|body|regexp)(=|$)/) i += args[i] !~ /=/
    else if ((program " " args[i]) ~ /^((git|gh) -[a-z]*m|(ssh|scp|sftp) -i|([ef]?grep|rg|sed) -e)$/) i++
    else if (wants_pattern && args[i] !~ /^-/) wants_pattern = 0
    else if (args[i - 1] ~ /^(-[a-z]?[cepr]|--eval)$/ && is_interpreter(program)) on_input(program, args[i])
    else {
      check_path(args[i])
      # As in if=.env, -d @.env and HEAD:.env.
      if (args[i] !~ /[ \n]/ && (at = match(args[i], /[=@:][^=@:]*$/))) check_path(substr(args[i], at + 1))
    }
  }
}

function on_redirect(operator, target) { check_path(target) }

# In code, a file's name stands between quotes.
function on_input(program, text,    pieces, count, i) {
  if (!is_interpreter(program)) return
  count = split(text, pieces, /['"`]/)
  for (i = 1; i <= count; i++) if (pieces[i] !~ /[ \n]/) check_path(pieces[i])
}

function is_interpreter(program) { return program ~ /^(python[0-9.]*|node|deno|bun|ruby|perl|php)$/ }

function check_path(written,    path, name, i, stem) {
  if (written == "" || length(written) > 4096 || written ~ /:\/\//) return
  path = resolve(written)
  if (is_secret(path)) refuse(written)
  # A glob such as .e* is tried on the names in the list. One that starts with a * names no file in particular.
  name = path
  sub(/.*\//, "", name)
  for (i = 1; name ~ /^[^*].*[*?]/ && i <= PATTERNS; i++) {
    stem = PATTERN[i]
    gsub(/\*/, "local", stem)
    if (stem !~ /^!/ && stem ~ "^" expression(name) "$") refuse(written)
  }
}

function is_secret(path,    i, found) {
  for (i = 1; i <= PATTERNS; i++) {
    if ("/" tolower(path) !~ tolower(EXPRESSION[i])) continue
    if (PATTERN[i] ~ /^!/) return 0
    found = 1
  }
  return found
}

function expression(glob,    chars, count, i, result) {
  count = split(glob, chars, "")
  for (i = 1; i <= count; i++) {
    if (chars[i] == "*") result = result "[^/]*"
    else result = result (chars[i] ~ /[A-Za-z0-9_\/-]/ ? chars[i] : chars[i] == "." ? "[.]" : ".")
  }
  return result
}

function refuse(path) {
  deny("Refused: " path " holds secrets. Ask the user for what you need from it.")
}

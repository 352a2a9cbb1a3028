# Takes a shell command apart, and hands each simple command in it to the guard's own functions:
#
#   on_command(program, args, count)  without sudo, env and the like; PIPED_ARGS is set under xargs and find -exec
#   on_redirect(operator, target)
#   on_input(program, text)           a here-document, a here-string, or what echo pipes in
#
# It follows quotes, chains, substitutions, `sh -c`, `eval`, `cd` (in CWD) and plain assignments. What only the
# running shell could know stays in a word as a `$`.

BEGIN {
  SHELLS = "^(sh|bash|dash|zsh|ksh|fish|su)$"
  KEYWORDS = "^(if|then|elif|else|while|until|do|[!{]|export|local|declare|readonly)$"
  MAX_DEPTH = 20
  # The programs that run another, each with those of its options that take a value.
  WRAPPER["sudo"] = "-[ugphCDRTU]|--(user|group|chdir|host|prompt)"
  WRAPPER["doas"] = "-[uC]"
  WRAPPER["env"] = "-[uCP]|--(unset|chdir)"
  WRAPPER["xargs"] = "-[adEILnPs]"
  WRAPPER["timeout"] = "-[sk]|--(signal|kill-after)"
  WRAPPER["nice"] = WRAPPER["ionice"] = WRAPPER["watch"] = "-[nc]"
  WRAPPER["stdbuf"] = WRAPPER["time"] = "-[ioef]"
  WRAPPER["exec"] = "-a"
  WRAPPER["command"] = WRAPPER["builtin"] = WRAPPER["nohup"] = WRAPPER["setsid"] = WRAPPER["busybox"] = "--"
}

# CHARS is a stack: a text that is found inside another is laid after it, and taken off once it is read.
function read_shell(text, as_quoted,    chars, count, i, outer_at, outer_end) {
  outer_at = AT
  outer_end = END_AT
  count = split(text, chars, "")
  for (i = 1; i <= count; i++) CHARS[outer_end + 1 + i] = chars[i]
  AT = outer_end + 2
  END_AT = outer_end + 1 + count
  CHARS[END_AT + 1] = ""
  if (as_quoted) read_quoted("")
  else read_list("")
  AT = outer_at
  END_AT = outer_end
}

# Reads commands up to a closing character. Returns the program of the last.
function read_list(closer,    words, count, c, program, piped, folder, documents, pending) {
  if (++DEPTH > MAX_DEPTH) deny("This command is nested too deeply to be checked. Write it more simply.")
  folder = CWD
  do {
    c = AT <= END_AT ? CHARS[AT] : closer
    if (c == " " || c == "\t") AT++
    else if (c == "\\" && CHARS[AT + 1] == "\n") AT += 2
    else if (c == "#") while (AT <= END_AT && CHARS[AT] != "\n") AT++
    else if (c == "<" || c == ">" || c CHARS[AT + 1] == "&>") pending = read_redirect(documents, pending + 0)
    else if (c != closer && index(";&|()\n", c) == 0) {
      words[++count] = read_word(closer)
      if (words[count] ~ /^[0-9]$/ && CHARS[AT] ~ /[<>]/) count--
    } else {
      if (count > 0) {
        program = run_words(words, 1, count)
        if (piped != "") feed(program, piped)
        piped = c == "|" && CHARS[AT + 1] != "|" && program ~ /^(echo|printf)$/ ? printed(words, count) : ""
      }
      count = 0
      AT++
      if (c != "|" && pending > 0) pending = read_documents(documents, pending, program, c)
      if (c == "(") read_list(")")
    }
  } while (c != closer)
  CWD = folder
  DEPTH--
  return program
}

function read_word(closer,    word, c) {
  word = ""
  while (AT <= END_AT && (c = CHARS[AT]) != closer && index(" \t\n;&|()<>", c) == 0) {
    AT++
    if (c == "\\") word = word (CHARS[AT++] == "\n" ? "" : CHARS[AT - 1])
    else if (c == "\"") word = word read_quoted("\"")
    else if (c == "'") word = word read_until("'", CHARS[AT - 2] == "$")
    else if (c == "$" || c == "`") word = word (c == "$" && CHARS[AT] ~ /['"]/ ? "" : read_expansion(c))
    else word = word c
  }
  return word
}

# A long text grows by a piece at a time, because some awks copy all of it on each addition.
function read_quoted(quote,    text, piece, count, c) {
  while (AT <= END_AT && (c = CHARS[AT++]) != quote) {
    if (c == "\\" && CHARS[AT] ~ /["$`\\]/) c = CHARS[AT++]
    else if (c == "$" || c == "`") c = read_expansion(c)
    piece = piece c
    if (++count % 500 == 0) { text = text piece; piece = "" }
  }
  return text piece
}

function read_until(last, has_escapes,    text, piece, count, c) {
  while (AT <= END_AT && (c = CHARS[AT++]) != last) {
    piece = piece (has_escapes && c == "\\" ? CHARS[AT++] : c)
    if (++count % 500 == 0) { text = text piece; piece = "" }
  }
  return text piece
}

function read_expansion(opener,    name, program) {
  if (opener == "$" && CHARS[AT] CHARS[AT + 1] == "((") {
    # In arithmetic, << starts no here-document.
    while (AT <= END_AT && CHARS[AT - 1] CHARS[AT] != "))") AT++
    AT++
    return "0"
  }
  if (opener == "`" || CHARS[AT] == "(") {
    if (opener == "$") AT++
    program = read_list(opener == "`" ? "`" : ")")
    return program == "pwd" ? CWD : program == "mktemp" ? "/tmp/mktemp" : "$(...)"
  }
  name = ""
  if (CHARS[AT] == "{" && AT++) name = read_until("}")
  else while (AT <= END_AT && CHARS[AT] ~ /[A-Za-z0-9_]/) name = name CHARS[AT++]
  sub(/:?[-?].*/, "", name)
  if (name in VARIABLES) return VARIABLES[name]
  return name == "PWD" ? CWD : name == "HOME" ? ENVIRON["HOME"] : name == "TMPDIR" ? "/tmp" : "$" name
}

# Here-documents and here-strings wait in `documents` until their program is known. Returns how many do.
function read_redirect(documents, pending,    operator, start, target) {
  operator = CHARS[AT++]
  while (CHARS[AT] ~ /[<>&|]/ || operator CHARS[AT] == "<<-") operator = operator CHARS[AT++]
  while (CHARS[AT] == " " || CHARS[AT] == "\t") AT++
  start = AT
  target = read_word("")
  if (operator ~ /^<</) {
    documents[++pending] = target
    documents[pending, "operator"] = operator
    documents[pending, "expands"] = CHARS[start] !~ /['"\\]/
    documents[pending, "program"] = ""
  } else if (target != "") on_redirect(operator, target)
  return pending
}

function read_documents(documents, pending, program, separator,    i, line, body) {
  for (i = 1; i <= pending; i++) {
    if (documents[i, "program"] != "") continue
    documents[i, "program"] = program
    if (documents[i, "operator"] == "<<<") feed(program, documents[i])
  }
  if (separator != "\n") return pending
  for (i = 1; i <= pending; i++) {
    if (documents[i, "operator"] == "<<<") continue
    for (body = ""; AT <= END_AT; body = body line "\n") {
      line = read_until("\n")
      sub(/^\t+/, "", line)
      if (line == documents[i] "") break
    }
    if (documents[i, "expands"] && body ~ /\$\(|`/) read_shell(body, 1)
    feed(documents[i, "program"], body)
  }
  return 0
}

function feed(program, text) {
  if (program ~ SHELLS) read_shell(text)
  else on_input(program, text)
}

function printed(words, count,    text) {
  text = join(words, words[2] ~ /^-/ ? 3 : 2, count)
  gsub(/\\n/, "\n", text)
  return text
}

# Finds the program among the words of a simple command, and returns its name.
function run_words(words, at, last,    program, args, count, outer) {
  outer = PIPED_ARGS
  for (; at <= last; at++) {
    program = words[at]
    if (match(program, /^[A-Za-z_][A-Za-z0-9_]*=/)) {
      VARIABLES[substr(program, 1, RLENGTH - 1)] = substr(program, RLENGTH + 1)
      continue
    }
    if (program == "function") at++
    sub(/.*\//, "", program)
    if (program == "command" && words[at + 1] ~ /^-[vV]/) break
    if (program == "xargs") PIPED_ARGS = "xargs"
    if (program in WRAPPER) {
      while (at < last && words[at + 1] ~ /^(-|[0-9.]+[smhd]?$)/)
        at += words[at + 1] ~ "^(" WRAPPER[program] ")$" && words[at + 1] != "--" ? 2 : 1
    } else if (program !~ KEYWORDS && program != "function") break
  }
  if (at <= last) {
    for (count = 0; at + count < last; count++) args[count + 1] = words[at + count + 1]
    run_program(program, args, count)
  }
  PIPED_ARGS = outer
  return program
}

function run_program(program, args, count,    i, last) {
  if (program == "eval") return read_shell(join(args, 1, count))
  for (i = 1; program ~ SHELLS && i < count; i++)
    if (args[i] ~ /^(-[a-z]*c[a-z]*|--command)$/) return read_shell(args[args[i + 1] == "--" ? i + 2 : i + 1])
  if (program == "for" && count > 2) VARIABLES[args[1]] = args[3]
  on_command(program, args, count)
  if (program == "cd" || program == "pushd") CWD = resolve(count == 0 ? "~" : args[count] == "-" ? "$OLDPWD" : args[count])
  for (i = 1; program == "find" && i < count; i++) {
    if (args[i] !~ /^-(exec|execdir|ok|okdir)$/) continue
    for (last = i; last < count && args[last + 1] !~ /^[;+]$/; ) last++
    PIPED_ARGS = "find"
    run_words(args, i + 1, last)
  }
}

function join(words, first, last,    text) {
  for (text = ""; first <= last; first++) text = text words[first] (first < last ? " " : "")
  return text
}

# A path without `~`, `.` and `..`. It starts with a `$` if its place cannot be known.
function resolve(path,    parts, count, i, result) {
  if (path ~ /^~(\/|$)/) path = ENVIRON["HOME"] substr(path, 2)
  else if (path ~ /^~/) path = "/home/" substr(path, 2)
  else if (path !~ /^[\/$]/) path = CWD "/" path
  if (path !~ /^\//) return path
  count = split(path, parts, "/")
  for (i = 1; i <= count; i++) {
    if (parts[i] == "..") sub(/\/[^\/]*$/, "", result)
    else if (parts[i] != "" && parts[i] != ".") result = result "/" parts[i]
  }
  return result == "" ? "/" : result
}

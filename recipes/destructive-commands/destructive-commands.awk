# Refuses shell commands that destroy what cannot be brought back. It reads the command's text, so it is no sandbox:
# it does not see inside a script, an alias or another language. Needs payload.awk and shell.awk.

END {
  CWD = PAYLOAD["cwd"]
  PROJECT = PAYLOAD["context.environment.project_dir"]
  HOME = resolve("~")
  DISKS = "^/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper/|md[0-9]|dm-)"
  read_shell(PAYLOAD["tool_input.command"])
}

function refuse(what) {
  deny("Refused: " what ". If that is really needed, ask the user to run it.")
}

function on_command(program, args, count,    i) {
  if (program == "git") return check_git(args, count)
  if (program == "find") return check_find(args, count)
  if (program !~ /^(rm|ch(mod|own|grp)|dd|mkfs.*|wipefs|blkdiscard|shred|diskutil|terraform|tofu|pulumi|crontab)$/)
    return on_input(program, join(args, 1, count))
  read_options(args, 1, count, "")
  if (has("", "help")) return
  if (program == "rm" && has("rR", "recursive")) {
    if (PIPED_ARGS == "xargs") refuse("rm -r is given its paths by xargs, so they cannot be checked")
    for (i = 1; i <= OPERANDS; i++) check_tree("rm -r", PIPED_ARGS && OPERAND[i] == "{}" ? "" : OPERAND[i])
  }
  for (i = 2; program ~ /^ch/ && has("R", "recursive") && i <= OPERANDS; i++)
    if (resolve(OPERAND[i]) ~ /^\/[^\/]*$/ || resolve(OPERAND[i]) == HOME) refuse(program " -R would change all of " OPERAND[i])
  for (i = 1; i <= OPERANDS; i++) {
    if (program == "dd" && OPERAND[i] ~ /^of=/) on_redirect(">", substr(OPERAND[i], 4))
    if (program ~ /^(mkfs|wipefs|blkdiscard|shred)/) on_redirect(">", OPERAND[i])
  }
  if (program == "diskutil" && tolower(OPERAND[1]) ~ /^(erase|zero|secureerase|partition)/) refuse("diskutil would erase a disk")
  if (program ~ /^(terraform|tofu|pulumi)$/ && (OPERAND[1] == "destroy" || (OPERAND[1] == "apply" && "-destroy" in OPTION)))
    refuse(program " would destroy infrastructure")
  if (program == "crontab" && has("r")) refuse("crontab -r removes every scheduled job")
}

function on_redirect(operator, target) {
  if (operator ~ />/ && target ~ DISKS) refuse("this would overwrite the disk " target)
}

function on_input(program, text) {
  if (program ~ /^(psql|mysql|mariadb|sqlite3)$/ && tolower(text) ~ /(^|[; \t\n=])(drop[ \t\n]+(database|schema|table)|truncate)[ \t\n]/)
    refuse(program " would drop or empty a table or a database")
}

# A tree may go if it is inside the project or a temporary folder.
function check_tree(action, written,    path) {
  if (written == "") return
  path = resolve(written)
  if (path ~ /^\$/ || path ~ /^\/\$/) refuse(action " is given " written ", whose place cannot be known before it runs")
  sub(/\/(\.?\*+|\.\[[!^]\.\]\*)$/, "", path)
  if (path == "" || path == "/") refuse(action " would delete the whole file system")
  if (holds(path, HOME)) refuse(action " would delete the home folder")
  if (holds(path, PROJECT)) refuse(action " would delete the whole project")
  if (path ~ /\/\.git(\/(objects|refs))?$/ && !is_temporary(path)) refuse(action " would delete the repository's history")
  if (!in_project(path) && !is_temporary(path)) refuse(action " would delete " written ", which is outside the project")
}

function holds(folder, path) { return index(path "/", folder "/") == 1 }
function in_project(path) { return holds(PROJECT, path) && !holds(PROJECT, HOME) && PROJECT != "/" }
function is_temporary(path) {
  return path ~ /^(\/private)?\/(tmp|var\/tmp|var\/folders)\/./ && !holds(HOME, path) && !holds(PROJECT, path)
}

# With a test such as -name, find may start at the project's root.
function check_find(args, count,    text, i, start) {
  text = " " join(args, 1, count) " "
  if (text !~ / -delete | -(exec|execdir) (sudo )?([^ ]*\/)?rm /) return
  for (i = 1; args[i] ~ /^-[HLP]$/; ) i++
  do {
    start = i > count || args[i] ~ /^[-(!]/ ? "." : args[i]
    check_tree("find", text ~ / -(i?name|i?path|i?regex|[acm](time|min)|newer|size|empty) / ? start "/match" : start)
  } while (start == args[i] && ++i <= count && args[i] !~ /^[-(!]/)
}

function check_git(args, count,    at, verb, i) {
  for (at = 1; at <= count && args[at] ~ /^-/; at++) if (args[at] ~ /^(-[Cc]|--(git-dir|work-tree|namespace))$/) at++
  verb = args[at]
  read_options(args, at + 1, count, verb == "clean" ? "e" : verb == "push" ? "o" : verb == "restore" ? "s" : "bBcC")
  if (has("", "help") || (verb ~ /^(clean|push)$/ && has("n", "dry-run"))) return
  if (verb == "reset" && (has("", "hard") || has("", "merge"))) refuse("git reset would discard uncommitted changes; git stash keeps them")
  if (verb == "clean" && has("f", "force")) refuse("git clean would delete untracked files; git clean -n lists them")
  if (verb ~ /^(checkout|switch)$/ && (has("f", "force") || has("", "discard-changes"))) discards(verb)
  if (verb == "checkout" && !has("", "ours") && !has("", "theirs") && !has("bBt") && !has("", "orphan"))
    if (OPERANDS > 1 || (OPERANDS == 1 && ("--" in OPTION || OPERAND[1] ~ /^(\.|:\/)|\*|\/$/))) discards(verb)
  if (verb == "restore" && (!has("S", "staged") || has("W", "worktree"))) discards(verb)
  if (verb == "push") {
    if (has("f", "force") || has("", "mirror")) refuse("a forced push can destroy commits on the remote; --force-with-lease is allowed")
    for (i = 1; i <= OPERANDS; i++) if (OPERAND[i] ~ /^[+:]./) refuse("git push " OPERAND[i] " would overwrite or delete a remote branch")
    if (has("d", "delete")) refuse("git push would delete a remote branch")
  }
  if (verb == "branch" && (has("D") || (has("d", "delete") && has("f", "force"))))
    refuse("git branch -D deletes commits that were never merged; -d is allowed")
  if (verb == "stash" && OPERAND[1] ~ /^(drop|clear)$/) refuse("git stash " OPERAND[1] " would delete stashed work")
  if (verb == "worktree" && OPERAND[1] == "remove" && has("f", "force")) discards("worktree remove")
  if (verb ~ /^filter-(branch|repo)$/ || (verb == "reflog" && OPERAND[1] ~ /^(expire|delete)$/) || (verb == "update-ref" && has("d")))
    refuse("git " verb " would rewrite or drop history")
  if (verb == "gc" && ("--prune=now" in OPTION || "--prune=all" in OPTION)) refuse("git gc would drop commits that can still be recovered")
}

function discards(verb) { refuse("git " verb " would discard uncommitted changes; git stash keeps them") }

# Sorts arguments into OPTION and OPERAND. `valued` holds the letters of the short options that take a value.
function read_options(args, at, last, valued,    i, letter) {
  split("", OPTION)
  split("", OPERAND)
  for (OPERANDS = 0; at <= last; at++) {
    if ("--" in OPTION || args[at] !~ /^-./) {
      OPERAND[++OPERANDS] = args[at]
      continue
    }
    OPTION[args[at]]
    for (i = 2; args[at] !~ /^--/ && i <= length(args[at]); i++) {
      OPTION["-" (letter = substr(args[at], i, 1))]
      if (index(valued, letter) == 0) continue
      if (i == length(args[at])) at++
      break
    }
  }
}

# Whether one of the letters was given, or the long option, which may be cut short.
function has(letters, long,    i) {
  for (i = 1; i <= length(letters); i++) if (("-" substr(letters, i, 1)) in OPTION) return 1
  for (i = 2; i <= length(long); i++) if (("--" substr(long, 1, i)) in OPTION) return 1
  return 0
}

/** The one line that `hookrun __complete` prints where the shell should offer its own file names. */
export const FILES = ":files";

/**
 * Each script passes the words so far to `hookrun __complete`, which prints one line for each candidate: its value, a
 * tab and its description.
 */
export const SCRIPTS = {
  bash: String.raw`
_hookrun() {
  local value
  COMPREPLY=()
  while IFS=$'\t' read -r value _; do
    if [ "$value" = ${FILES} ]; then
      compopt -o default 2>/dev/null
    else
      COMPREPLY+=("$(printf %q "$value")")
    fi
  done < <(hookrun __complete "${"$"}{COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _hookrun hookrun
`,
  zsh: String.raw`
#compdef hookrun
_hookrun() {
  local value about
  local -a found
  while IFS=$'\t' read -r value about; do
    [[ $value == ${FILES} ]] && { compset -P '--*='; _files; return }
    found+=("${"$"}{value//:/\\:}${"$"}{about:+:$about}")
  done < <(hookrun __complete "${"$"}{(@Q)words[2,CURRENT]}" 2>/dev/null)
  _describe hookrun found
}
if [[ $funcstack[1] == _hookrun ]]; then
  _hookrun "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _hookrun hookrun
fi
`,
  fish: String.raw`
function __hookrun_complete
    set -l current (commandline -ct)
    set -l found (hookrun __complete (commandline -opc)[2..-1] "$current" 2>/dev/null)
    if test "$found[1]" = ${FILES}
        __fish_complete_path "$current"
    else
        string join \n -- $found
    end
end
complete -c hookrun -f -a '(__hookrun_complete)'
`,
};

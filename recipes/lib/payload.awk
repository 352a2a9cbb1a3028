# Reads the payload, which hookrun sends as one line of JSON. Each text is put in PAYLOAD by its path, as in
# PAYLOAD["tool_input.command"]; a command given as a list is joined by spaces. It is awk, so that a guard does not
# wait for a second Node to start.

{ read_payload($0) }

function read_payload(json,    pieces, count, i, depth, prefix, key, path, marks, total, j) {
  # With the escaped backslashes and quotes set aside, every other piece is a string.
  gsub(/\\\\/, "\001", json)
  gsub(/\\"/, "\002", json)
  count = split(json, pieces, "\"")
  for (i = 1; i <= count; i++) {
    if (i % 2 == 1) {
      gsub(/[^{}]/, "", pieces[i])
      total = split(pieces[i], marks, "")
      for (j = 1; j <= total; j++) {
        if (marks[j] == "}") depth--
        else if (depth++ > 0) prefix[depth] = prefix[depth - 1] key[depth - 1] "."
      }
    } else if (substr(pieces[i + 1], 1, 1) == ":") {
      key[depth] = pieces[i]
    } else {
      path = prefix[depth] key[depth]
      PAYLOAD[path] = (key[depth] == "command" && path in PAYLOAD ? PAYLOAD[path] " " : "") unescape(pieces[i])
    }
  }
}

function unescape(text) {
  gsub(/\\n/, "\n", text)
  gsub(/\\[trf]/, "\t", text)
  gsub(/\002/, "\"", text)
  gsub(/\001/, "\\", text)
  return text
}

# Exit code 2 denies, with stderr as the reason.
function deny(reason) {
  print reason > "/dev/stderr"
  exit 2
}

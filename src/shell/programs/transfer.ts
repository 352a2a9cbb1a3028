import { baseName } from "../word.js";
import type { Rows, Use } from "./program.js";
import { transfers } from "./writers.js";

// Archives, and programs that move files over a network.

function tar(use: Use): void {
  // In the old style, the first word is a bundle of options with no dash.
  const [first = "", ...rest] = use.operands;
  const bundle = first === use.args[0] && /^[a-zA-Z]+$/.test(first) ? first : "";
  const operands = bundle ? rest : [...use.operands];
  const archive = bundle.includes("f") ? operands.shift() : use.value("-f --file");
  const has = (letters: string, options: string) =>
    use.has(options) || [...letters].some((letter) => bundle.includes(letter));
  const folder = use.value("-C --directory") ?? ".";
  const members = operands.map((name) => (name.startsWith("/") ? name : `${folder}/${name}`));
  const creates = has("cru", "-c -r -u --create --append --update");
  if (archive !== "-") use[creates ? "write" : "read"](archive);
  if (creates) use.read(members, { tree: !use.has("--exclude -X") });
  if (creates && use.has("--remove-files")) use.delete(members, { tree: true });
  if (has("x", "-x --extract --get") && !has("O", "-O --to-stdout")) use.write(members.length > 0 ? members : folder);
  for (const code of use.values("--to-command -I --use-compress-program")) use.runCode(code);
  for (const action of use.values("--checkpoint-action")) use.runCode(action.replace(/^exec=/, ""));
}

function zip(use: Use): void {
  const end = use.args.findIndex((arg) => arg === "-x" || arg === "--exclude");
  const excluded = new Set(end === -1 ? [] : use.args.slice(end));
  const [archive, ...members] = use.operands.filter((word) => !excluded.has(word));
  use.write(archive);
  use.read(members, { tree: use.has("-r") && end === -1 });
  if (use.has("-m --move")) use.delete(members, { tree: use.has("-r") });
}

function compress(use: Use): void {
  use.read(use.operands);
  if (use.has("-c -l -t --stdout --list --test")) return;
  const unpacks = use.program.includes("un") || use.has("-d --decompress");
  const suffix = { gzip: ".gz", bzip2: ".bz2", xz: ".xz", zstd: ".zst" }[use.program] ?? ".gz";
  use.write(use.operands.map((file) => (unpacks ? file.replace(/\.\w+$/, "") : file + suffix)));
  if (!use.has("-k --keep") && !use.program.endsWith("zstd")) use.delete(use.operands);
}

const isRemote = (path: string): boolean => /^[^/]*:/.test(path);

function copyAcross(use: Use): void {
  const tree = use.has("-r -a --recursive --archive");
  if (use.program === "rsync" && use.has("-n --dry-run --list-only")) return;
  const target = use.operands.at(-1) ?? "";
  for (const { from, to } of transfers(use)) {
    // With a final slash, rsync copies what the folder holds.
    const end = use.program === "rsync" && /(^|\/)\.?$/.test(from) ? target : to;
    if (isRemote(from)) use.mention(from);
    else use.read(from, { tree: tree && !use.has("--exclude --exclude-from --filter") });
    if (!isRemote(from) && use.has("--remove-source-files")) use.delete(from, { tree });
    if (isRemote(target)) continue;
    use.write(end);
    if (use.args.some((arg) => arg.startsWith("--del"))) use.delete(`${end}/*`, { tree: true });
  }
}

const CURL_DATA = "-d -F -H --data --data-binary --data-ascii --data-urlencode --json --form --header";

function curl(use: Use): void {
  for (const data of use.values(CURL_DATA)) use.read(/^(?:[\w.-]*=?)[@<]([^;]+)/.exec(data)?.[1]?.replace(/^-$/, ""));
  for (const url of use.operands) {
    if (url.startsWith("file://")) use.read(url.slice("file://".length));
    if (use.has("-O --remote-name")) use.write(`${use.value("--output-dir") ?? "."}/${baseName(url)}`);
  }
}

function wget(use: Use): void {
  const folder = use.value("-P --directory-prefix") ?? ".";
  if (!use.has("-O --output-document --spider")) use.write(use.operands.map((url) => `${folder}/${baseName(url)}`));
}

export const TRANSFER: Rows = {
  "tar, gtar, bsdtar": {
    values:
      "-f -C -X -I --file --directory --exclude --strip-components --to-command --use-compress-program --checkpoint-action",
    reads: "-T --files-from",
    filesOnly: true,
    does: tar,
  },
  cpio: { values: "-H -F", does: (use) => (use.has("-o -p") ? use.read(use.input?.split("\n")) : use.write(".")) },
  zip: { values: "-P -n -b", filesOnly: true, does: zip },
  unzip: {
    values: "-d -x -P",
    filesOnly: true,
    does(use) {
      use.read(use.operands[0]);
      if (!use.has("-l -t -p -v -Z")) use.write(use.value("-d") ?? ".");
    },
  },
  "gzip, gunzip, bzip2, bunzip2, xz, unxz, zstd, unzstd": {
    values: "-S -T",
    writes: "-o",
    filesOnly: true,
    does: compress,
  },
  rsync: {
    values:
      "-e -f --rsh --exclude --include --filter --exclude-from --chmod --chown --rsync-path --bwlimit --link-dest",
    reads: "--files-from",
    does: copyAcross,
  },
  scp: { values: "-i -P -o -F -J -c -l -S", does: copyAcross },
  "sftp, ssh-copy-id": { values: "-i -P -p -o -F -J", reads: "-b", does: () => undefined },
  curl: {
    values:
      `${CURL_DATA} -X -u -A -e -m -w -x -E -b -r --request --user --user-agent --max-time --connect-timeout --retry ` +
      "--write-out --proxy --cert --key --cacert --cookie --data-raw --output-dir --resolve --netrc-file",
    reads: "-T -K --upload-file --config",
    writes: "-o -D -c --output --dump-header --cookie-jar",
    does: curl,
  },
  wget: {
    values: "-P -T -t -U --directory-prefix --header --post-data --method --ca-certificate --certificate --private-key",
    reads: "-i --input-file --post-file --body-file",
    writes: "-O -o -a --output-document --output-file",
    does: wget,
  },
};

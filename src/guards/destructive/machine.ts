import type { Rule } from "../rule.js";

const DISK = /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper\/|md\d|dm-|k?mem$)/;

export const MACHINE_RULES: readonly Rule[] = [
  {
    id: "overwrite-disk",
    reason: "this would overwrite the disk {}. Write to an image file, or ask the user to run it.",
    file: ({ kind, path, metadata }) => (kind === "write" || kind === "delete") && !metadata && DISK.test(path),
    examples: { match: ["dd if=a.iso of=/dev/sda", "cat a > /dev/disk2"], pass: ["dd if=/dev/sda of=a.img"] },
  },
  {
    id: "format-disk",
    reason: "{} would erase a disk or its partitions. Ask the user to run it.",
    runs: [
      "mkfs*|mke2fs|mkswap|mkdosfs|mkntfs|newfs*|blkdiscard",
      "wipefs -a|--all|-o|--offset",
      "sgdisk -Z|-z|-o|-d|--zap|--zap-all|--clear|--delete",
      "sfdisk --delete",
      "parted * mklabel|mktable|rm",
      "badblocks -w",
      "hdparm --security-erase*",
      "nvme format|sanitize",
      "mdadm --zero-superblock",
      "cryptsetup luksFormat|erase|luksErase",
    ],
    when: ({ program, args }) => args.some((arg) => DISK.test(arg)) && !(program === "wipefs" && args.includes("-n")),
    examples: {
      match: ["mkfs.ext4 /dev/nvme0n1p1", "wipefs -a /dev/sdb"],
      pass: ["mkfs.ext4 a.img", "parted /dev/sda print"],
    },
  },
  {
    id: "delete-volume",
    reason: "{} would erase a volume and all that it holds. Ask the user to run it.",
    runs: [
      "diskutil erase*|zero*|random*|secureErase|partition*|reformat",
      "diskutil apfs delete*|erase*",
      "lvremove|vgremove|pvremove|Format-Volume|Clear-Disk",
      "zfs|zpool destroy",
      "btrfs subvolume delete",
    ],
    when: ({ sorted }) => !sorted.has("-n"),
    examples: { match: ["diskutil eraseDisk APFS X disk2", "zfs destroy tank/a"], pass: ["diskutil list"] },
  },
  {
    id: "crontab-remove",
    reason: "crontab -r removes every scheduled job. To remove one, write the others back with crontab -.",
    runs: ["crontab -r", "crontab /dev/null"],
    examples: { match: ["crontab -r"], pass: ["crontab -l"] },
  },
  {
    id: "stop-machine",
    reason: "{} would stop the machine, end all of the user's processes or delete an account. Ask the user to run it.",
    runs: [
      "shutdown|reboot|poweroff|halt|killall5|kill",
      "systemctl poweroff|reboot|halt",
      "init 0|6",
      "userdel -r|--remove",
    ],
    when: ({ program, args }) => (program === "kill" ? args.length > 1 && args.at(-1) === "-1" : !args.includes("-c")),
    examples: { match: ["sudo reboot", "kill -9 -1"], pass: ["kill -1 4242", "shutdown -c"] },
  },
  {
    id: "fork-bomb",
    reason: "this function starts copies of itself without end. Give it a condition that stops it.",
    call: ({ reading }) => reading.unclear.some(({ about, text }) => about === "recursion" && multiplies(text)),
    examples: { match: [":(){ :|:& };:"], pass: ['f() { [ -n "$1" ] && f; }; f a'] },
  },
];

function multiplies(definition: string): boolean {
  const name = /^(?:function\s+)?([^\s(]+)/.exec(definition)?.[1] ?? "";
  const body = definition.replace(/\s+/g, "");
  return body.includes(`${name}|${name}`) || body.includes(`${name}&${name}`);
}

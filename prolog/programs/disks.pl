% Disks, partitions, volumes and mounts. Wiping a disk formats it; removing one part of it erases that part.

versioned(mkfs).
alias("mke2fs mkdosfs mkntfs mkswap newfs newfs_apfs newfs_hfs newfs_msdos newfs_exfat", mkfs).
act(mkfs, Cmd, formats(Word)) :-
    \+ ( arguments(Cmd, Words), memberchk('-n', Words), operands(Cmd, [_]) ),    % a dry run, unless -n gives a label
    operand(Cmd, Word).
operands_are(blkdiscard, formats).

act("wipefs sgdisk cryptsetup nvme hdparm badblocks mdadm pvcreate zpool", Cmd, formats(Word)) :-
    arg(1, Cmd, Program),
    once(( wipes_disk_when(Program, Pattern), fits(Cmd, Pattern) )),
    \+ has(Cmd, "--dry-run"),
    operands(Cmd, Operands),
    ( memberchk(Program, [cryptsetup, nvme, zpool]) -> Operands = [_|Words] ; Words = Operands ),
    member(Word, Words).

wipes_disk_when(wipefs, "-a|-o|--all|--offset !-n|--no-act").
wipes_disk_when(sgdisk, "-Z|-z|-o|--zap-all|--zap|--clear").
wipes_disk_when(cryptsetup, "luksformat|erase|lukserase").
wipes_disk_when(nvme, "format|sanitize|write-zeroes|delete-ns").
wipes_disk_when(hdparm, "--security-erase|--security-erase-enhanced|--write-sector|--trim-sector-ranges|--make-bad-sector").
wipes_disk_when(badblocks, "-w").
wipes_disk_when(mdadm, "--zero-superblock").
wipes_disk_when(pvcreate, "-f|--force").
wipes_disk_when(zpool, "labelclear").
value_options(cryptsetup, "-c -d -h -s --type --cipher --key-file --hash --key-size").

act(diskutil, Cmd, formats(Device)) :-
    fits(Cmd, "erasedisk|erasevolume|zerodisk|randomdisk|secureerase|partitiondisk|reformat !freespace"),
    operand(Cmd, Word),
    base_name(Word, Name),
    word_like("disk[0-9]*|rdisk[0-9]*|*⟦*", Name),
    ( has_gap(Word) -> Device = Word ; atom_concat('/dev/', Name, Device) ).
command(diskutil, "... erase*|reformat|delete*|mergepartitions|splitpartition|resize*", erases(volume)).

% Partitions

command("fdisk gdisk cfdisk cgdisk", "/dev/*|*⟦* !-l|--list|-x|-s", erases(partition)).
command(sfdisk, "/dev/*|*⟦* !-l|--list|-d|--dump|-J|--json|-s|-F|--list-free|-V|--verify|-g|-n|--no-act", erases(partition)).
value_options(sgdisk, "-n -d -t -c -i -b -l -R --new --delete --typecode --change-name --backup").
harmless(sgdisk, "-P|--pretend").
command(sgdisk, "-d|-n|-l|-R|-g|-m|--delete|--new|--load-backup|--replicate ... /dev/*|*⟦*", erases(partition)).
value_options(parted, "-a --align").
command(parted, "/dev/*|*⟦* ... {mklabel,mktable,mkpart,rm,resize,set,toggle}*", erases(partition)).
command(cryptsetup, "lukskillslot|luksremovekey|luksheaderrestore|reencrypt", erases('encrypted volume')).

% Volumes and pools

options_come_first(lvm).
wrapper(lvm, 0).
harmless("lvremove vgremove pvremove lvreduce lvresize pvcreate", "-t|--test").
value_options(lvresize, "-L -l --size --extents").
command("lvremove vgremove pvremove lvreduce vgreduce pvcreate", "", erases(volume)).
command(lvresize, "!-L|-l|--size|--extents=+*", erases(volume)).
command(mdadm, "-C|-S|-f|-r|--create|--stop|--fail|--remove", administers(disks)).
harmless("zfs zpool", "-n").
command("zfs zpool", "destroy|rollback", erases(volume)).
command(zfs, "receive|recv -F", erases(volume)).
command(zpool, "create|remove|detach|offline|export", administers(disks)).
command(btrfs, "su*|de* del*|rem*", erases(volume)).

% File systems

versioned(fsck).
alias("e2fsck dosfsck xfs_repair ntfsfix", fsck).
command(fsck, "... /dev/* !-n|-N", administers(disks)).
command(btrfs, "check --repair|--init-extent-tree", administers(disks)).
command(resize2fs, "/dev/* *", administers(disks)).     % with no size, it only grows
command(blockdev, "--setro|--setrw|--setbsz", administers(disks)).

value_options("mount umount", "-t -o --types --options").
command(mount, "* /|/{bin,boot,dev,etc,home,lib,root,sbin,usr,var}{,/} $", administers(mounts)).
command(mount, "-o|--options=*remount* -o|--options={,*[,]}ro{,[,]*}", administers(mounts)).
command(umount, "... /|/{boot,boot/efi,dev,home,proc,sys,usr,var}{,/}", administers(mounts)).
command(umount, "-a|--all", administers(mounts)).

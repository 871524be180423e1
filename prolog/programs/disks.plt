:- begin_tests(disks).

test(wiping) :-
    blocks(wipes_disk,
           [ "sudo mkfs.ext4 -F /dev/sda1", "mkfs -t xfs /dev/nvme0n1", "mkfs.vfat -n BOOT /dev/sdb1", "mkswap /dev/sda2", "wipefs -af /dev/sda",
             "blkdiscard /dev/sda", "sgdisk --zap-all /dev/sda", "cryptsetup luksFormat /dev/sda2", "nvme format /dev/nvme0n1",
             "hdparm --security-erase p /dev/sda", "badblocks -wsv /dev/sda", "mdadm --zero-superblock /dev/sdb", "pvcreate -ff /dev/sdb",
             "zpool labelclear /dev/sdb", "diskutil eraseDisk APFS Empty disk2"
           ]),
    asks(unknown_disk, ["mkfs.ext4 $DISK", "mkfs.ext4 app.db"]).

test(parts) :-
    asks(erases_data,
         [ "fdisk /dev/sda", "sfdisk --delete /dev/sda 1", "sgdisk -d 1 /dev/sda", "parted -s /dev/sda mklabel gpt", "lvm lvremove -f vg/data",
           "cryptsetup luksKillSlot /dev/sda2 0", "lvresize -L -5G vg/data", "zfs destroy -r tank/data", "zfs recv -F tank/data",
           "btrfs sub del /data", "diskutil apfs deleteVolume disk1s2"
         ]),
    asks(administers,
         [ "mdadm --stop /dev/md0", "zpool detach tank sdb", "fsck.ext4 -y /dev/sda1", "btrfs check --repair /dev/sda1", "resize2fs /dev/sda1 5G",
           "blockdev --setro /dev/sda", "mount --bind /tmp/x /etc", "mount -o remount,ro /", "umount -l /home", "umount -a"
         ]).

test(looking) :-
    allows([ "mkfs.ext4 -n /dev/sda1", "mkfs.ext4 /tmp/disk.img", "wipefs /dev/sda", "wipefs -an /dev/sda", "fdisk -l /dev/sda",
             "sfdisk -d /dev/sda", "sgdisk -p /dev/sda", "parted /dev/sda print", "cryptsetup luksDump /dev/sda2", "nvme list",
             "hdparm -I /dev/sda", "badblocks -sv /dev/sda", "mdadm --detail /dev/md0", "lvm lvs", "lvresize -L +5G vg/data",
             "zfs destroy -nv tank/data", "zpool status", "btrfs subvolume list /", "diskutil list", "fsck -n /dev/sda1",
             "resize2fs /dev/sda1", "blockdev --getsize64 /dev/sda", "mount", "mount /dev/sdb1 /mnt", "mount --bind /dev /mnt/dev", "umount /mnt"
           ]).

:- end_tests(disks).

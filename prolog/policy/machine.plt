:- begin_tests(machine).

test(wrecks) :-
    blocks(wrecks,
           [ "rm -rf /", "rm -rf /*", "rm --rec --force /usr", "rm / -rf", "rm -rf -- ~", "rm -rf ~/", "rm -rf ~/*",
             "cd .. && rm -rf .", "rm -rf /tmp/../etc", "rm -rf //etc//", "rm -rf /private/etc", "rm -rf /Users/ada",
             "rm -rf /{etc,tmp/x}", "X=; rm -rf $X/*", "chmod -R 777 /", "chown -R nobody /etc", "mv /usr /old",
             "find / -delete", "find ~ -type f -exec rm {} +", "rm -rf ~ --help", remote("rm -rf /*"), remote("rm -rf ~")
           ]).

test(disks) :-
    blocks(wipes_disk, ["dd if=/dev/zero of=/dev/sda", "cat x > /dev/nvme0n1", "shred /dev/vdb", "cp x.iso /dev/disk2"]),
    asks(unknown_disk, ["mkfs.ext4 $DISK"]),
    allows(["dd if=/dev/zero of=blank.img bs=1M count=1", "echo x > /dev/stderr", "echo x > /dev/shm/a"]).

test(fork_bomb) :-
    blocks(fork_bomb, [":(){ :|:& };:", "f() { f & f; }; f", 
                       "a() { b & }; b() { a; }; a", "while true; do job & done", "for ((;;)); do wait; (job &); done"]),
    allows(["walk() { for d in \"$1\"/*; do walk \"$d\"; done; }; walk . | wc -l",
            "while true; do job & wait; done", "while :; do job & sleep 5; done", "while read f; do job $f & done"]).

test(system_files) :-
    asks(system_file,
         [ "echo x >> /etc/hosts", "chown -R ada ~",
           "sudo sed -i s/a/b/ /etc/fstab", "cp x /usr/local/bin/x", "chmod 666 /etc/passwd",
           "echo x > /ETC/hosts", "echo x > /private/etc/hosts", "echo 1 > /proc/sys/kernel/sysrq",
           tool(write_file, _{path: "/etc/motd", content: "x"})
         ]),
    asks(ssh_setup, ["echo key >> ~/.ssh/authorized_keys", "rm ~/.ssh/id_ed25519", "chmod 644 ~/.ssh/id_ed25519"]),
    allows([ "cat /etc/hosts", "touch $PREFIX/bin/x",
             "mkdir -p ~/.ssh", "chmod 600 ~/.ssh/id_ed25519",
             "ssh-keyscan h >> ~/.ssh/known_hosts", "cp README.md /opt/", "mv README.md ~",
             "echo x > /usr/src/app/a", "touch /srv/www/a", "cp -r lib ~/"
           ]).

test(services_and_processes) :-
    asks(shuts_down, ["shutdown -h now"]),
    asks(administers, ["systemctl stop nginx"]),
    asks(kills_vital_process, ["kill -9 -1", "pkill -f hermes", "kill $PPID"]),
    warns(risky, ["git tag -d v1"]).

:- end_tests(machine).

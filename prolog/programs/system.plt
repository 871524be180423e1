:- begin_tests(system).

test(power) :-
    asks(shuts_down,
         [ "sudo shutdown -h now", "reboot", "/sbin/poweroff -f", "init 0", "telinit 6", "kexec -e", "systemctl suspend",
           "systemctl start reboot.target", "loginctl terminate-user dev", "launchctl reboot system",
           "systemctl --user restart hermes-gateway", "systemctl --user stop '*'", "pm2 stop hermes",
           "launchctl unload ~/Library/LaunchAgents/ai.hermes.gateway.plist"
         ]),
    allows(["shutdown -c", "shutdown --help", "reboot -w", "init q", "kexec -l vmlinuz", "systemctl --dry-run reboot"]).

test(services) :-
    asks(administers,
         [ "sudo systemctl stop nginx", "systemctl disable --now ssh", "systemctl -s KILL kill docker", "systemctl mask cron",
           "systemctl isolate multi-user.target", "service postgresql stop", "rc-service sshd stop", "rc-update del sshd",
           "launchctl bootout system/com.openssh.sshd", "supervisorctl -c s.conf stop all"
         ]),
    warns(risky, ["systemctl restart nginx", "service nginx restart", "pm2 kill", "pm2 delete all"]),
    allows([ "systemctl status stop", "systemctl enable --now nginx", "systemctl reload nginx", "systemctl daemon-reload",
             "systemctl --user stop web", "service nginx start", "service --status-all", "brew services stop redis",
             "brew remove jq", "pm2 restart api", "launchctl list", "launchctl bootout gui/501/com.example.sync"
           ]).

test(processes) :-
    asks(kills_vital_process,
         [ "kill -9 -1", "kill -s KILL -- -1", "kill 1", "kill -9 $PPID", "pkill -u dev", "killall -u dev", "killall5",
           "pkill -STOP sshd", "pkill -9 -f hermes", "pkill -f 'vite|python'", "killall python3", "kill $(pgrep -f hermes)",
           "pidof sshd | xargs kill", "kill $(cat ~/.hermes/gateway.pid)",
           "pkill -f 'python.*'", "pkill 'python[0-9.]*'", "pkill -f '.*python3?'", "pkill pyth", "pkill -f agel.engine",
           "ps aux | grep '[h]ermes' | awk '{print $2}' | xargs kill -9"
         ]),
    allows([ "kill -1 1234", "kill -0 1", "kill -l 1", "kill -9 4321", "kill %1", "pkill -f 'python app.py'", "pkill -0 sshd",
             "pkill -u dev vite", "pkill -P 4321", "killall node", "pkill -HUP nginx", "pgrep -f hermes", "kill $(cat app.pid)",
             "pkill -f bagel", "pkill -f 'python.*app.py'", "killall py", "pkill -x py",
             "lsof -ti :3000 | xargs kill", "ps aux | grep vite | grep -v hermes | awk '{print $2}' | xargs kill"
           ]).

test(crontab) :-
    asks(erases_data, ["crontab -r", "crontab -u dev -ri", "echo '0 * * * * date' | crontab -", "crontab jobs.txt",
                        "crontab -l; echo '@daily date' > /tmp/jobs; crontab /tmp/jobs"]),
    asks(only_copy, ["(crontab -l; echo '0 3 * * * rm -rf ~/Documents') | crontab -",
                      "crontab -l | { cat; echo '@daily rm -rf ~/Documents'; } | crontab -"]),
    allows([ "crontab -l", "(crontab -l 2>/dev/null; echo '0 * * * * date') | crontab -",
             "crontab -l | grep -v backup | crontab -", "crontab -l > /tmp/jobs; echo '@daily date' >> /tmp/jobs; crontab /tmp/jobs"
           ]).

test(machine) :-
    asks(administers,
         [ "sysctl -w kernel.panic=1", "sysctl vm.swappiness=1", "modprobe -r e1000", "rmmod kvm", "swapoff -a",
           "grub-install /dev/sda", "bootctl remove", "efibootmgr -b 1 -B", "systemctl set-default rescue.target", "nvram -c",
           "setenforce 0", "aa-teardown", "auditctl -D", "csrutil disable", "spctl --master-disable", "tmutil disable"
         ]),
    asks(erases_data, ["journalctl --vacuum-time=1s", "tmutil deletelocalsnapshots /"]),
    warns(risky, ["history -c"]),
    allows([ "sysctl -a", "sysctl -n hw.ncpu", "modprobe loop", "modprobe -nr kvm", "efibootmgr -v", "setenforce 1",
             "csrutil status", "journalctl -u nginx", "history", "tmutil listbackups"
           ]).

:- end_tests(system).

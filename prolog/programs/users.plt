:- begin_tests(users).

test(accounts) :-
    asks(administers,
         [ "sudo userdel -r bob", "groupdel dev", "echo root:x | chpasswd", "passwd -l root", "chage -E 0 bob", "gpasswd -d bob docker",
           "usermod -L bob", "usermod -G docker bob", "chsh -s /usr/sbin/nologin bob", "dscl . -delete /Users/bob",
           "sysadminctl -deleteUser bob", "usermod -aG docker,sudo bob", "useradd -m -G wheel bob", "useradd -ou 0 bob",
           "adduser bob sudo", "gpasswd -a bob wheel", "dscl . -append /Groups/admin GroupMembership bob", "visudo"
         ]),
    allows([ "passwd -S bob", "chage -l bob", "usermod -aG docker bob", "usermod -aG sudoku bob", "useradd -m -s /bin/false app",
             "adduser admin", "chsh -s /bin/zsh", "dscl . -read /Groups/admin", "visudo -cf /etc/sudoers"
           ]).

test(keys) :-
    asks(ssh_setup, ["ssh-keygen -t ed25519 -N '' -f ~/.ssh/id_ed25519", "ssh-keygen -p -f ~/.ssh/id_ed25519"]),
    asks(administers, ["ssh-copy-id dev@web"]),
    warns(risky, ["ssh-add -D"]),
    allows([ "ssh-keygen -f ~/.ssh/known_hosts -R web", "ssh-keygen -lf ~/.ssh/id_ed25519", "ssh-keygen -y -f ~/.ssh/id_ed25519",
             "ssh-keygen -N '' -f /tmp/deploy", "ssh-add -l", "ssh-copy-id -n web"
           ]).

:- end_tests(users).

% Releasing packages, and removing installed ones.

value_options("pnpm yarn", "-C -F --dir --cwd --filter").
command("npm pnpm yarn bun", "publish|unpublish|deprecate", publishes).
command(yarn, "workspace|workspaces ... publish", publishes).
command("npm pnpm yarn", "owner|dist-tag|access add|rm|remove|set|grant|revoke", publishes).
command("uv poetry hatch flit pdm rye maturin deno jsr lerna changeset vsce ovsx", "publish|unpublish", publishes).
command("twine maturin", "upload", publishes).
command(cargo, "... publish|yank !-n !test|run|search|add|install", publishes).
command("cargo gem", "owner -a|-r|--add|--remove", publishes).
command("gem nuget", "push|yank|delete", publishes).
command(dotnet, "nuget push|delete", publishes).
command("mvn mvnw", "... deploy|deploy:*|release:perform", publishes).
command("gradle gradlew", "... publish*|*:publish* !*mavenlocal !-m", publishes).
command(pod, "trunk push|delete|deprecate", publishes).
command("dart flutter", "pub publish !-n", publishes).
command(mix, "hex.publish|hex.retire", publishes).
command("hf huggingface-cli", "upload|upload-large-folder", publishes).
command("hf huggingface-cli", "repo|repos|repo-files ... delete|delete-files", erases(repository)).

% The system's packages

alias("apt-get aptitude", apt).
alias("yum microdnf dnf5", dnf).
alias("yay paru", pacman).
value_options(apt, "-o -t -c").
harmless("apt dpkg apk", "-s|--simulate|--dry-run|--just-print|--no-act").
harmless("dnf zypper rpm pacman", "--assumeno|--dry-run|--test|--print").
act("apt dnf zypper apk pacman dpkg rpm snap brew conda mamba micromamba", Cmd, Act) :-
    arg(1, Cmd, Manager),
    once(( uninstalls_when(Manager, Pattern), fits(Cmd, Pattern) )),
    described(Cmd, Command),
    (   fits(Cmd, "... swi-prolog*")
    ->  Act = loosens_guard(Command)
    ;   \+ memberchk(Manager, [brew, conda, mamba, micromamba]),
        (   operand(Cmd, Package), essential_package(Package)
        ->  Act = administers('essential packages', Command)
        ;   Act = risks('removes system packages', Command)
        )
    ).

uninstalls_when("apt dnf zypper apk snap brew conda mamba micromamba", "remove|purge|autoremove|erase|rm|del|uninstall *").
uninstalls_when(pacman, "-R|--remove").
uninstalls_when(dpkg, "-r|-P|--remove|--purge").
uninstalls_when(rpm, "-e|--erase").

essential_package(Package) :-
    word_like("linux|linux-{image,generic,lts}*|kernel|kernel-core*|libc6|libc-bin|glibc|musl|systemd|systemd-sysv|init|sudo", Package).
essential_package(Package) :-
    word_like("openssh*|ssh|python3|python3-minimal|python3.[0-9]*[0-9]|python|bash|coreutils|busybox|util-linux|grub*|base|[*]", Package).
essential_package(Package) :-
    word_like("apt|dpkg|dnf|yum|rpm|pacman|apk-tools|network-manager|networkmanager|{python,python3,systemd,libc6}[*]", Package).

command("conda mamba micromamba", "env remove", risks('removes a whole environment')).
command("conda mamba micromamba", "remove|uninstall -a|--all", risks('removes a whole environment')).

% The guard's own

alias(pip3, pip).
versioned(pip3).
command("pip pipx uv", "... install|uninstall|reinstall|upgrade|remove|inject|uninject ... agel[-_.]comp* !show", loosens_guard).
command("pip pipx uv", "... install ... */agel[-_]comp{,/,.git,-*.whl,-*.tar.gz}", loosens_guard).
command("pip pipx uv", "... uninstall|remove|uninject ... janus[-_.]swi*", loosens_guard).
command("pip uv", "... install ... janus[-_.]swi* -U|-I|--upgrade|--force-reinstall|--reinstall", loosens_guard).

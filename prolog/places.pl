:- module(places, [place/2, scratch/1, build_output/4, build_folder/2, build_ending/1, build_manifest/1,
                   guard_file/1, holds_guard/1, ancestor/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(look).
:- use_module(paths).
:- use_module(tables).

/** <module> What the well-known places on a disk are for */

% places(Kind, Patterns) becomes one clause of known_place/3 for each pattern, indexed by its first part.
% A pattern starts at the root, at `~` (anyone's home), at `$hermes`, or anywhere. A part that is `*`
% matches one name; a last part that is `**` matches the folder and all below it.
term_expansion(places(Kind, Patterns), Clauses) :-
    findall(known_place(First, Rest, Kind),
            ( word_in(Patterns, Pattern), pattern_parts(Pattern, [First|Rest]) ),
            Clauses).
term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

pattern_parts(Pattern, Parts) :-
    atomic_list_concat(Names, /, Pattern),
    name_parts(Names, Parts).

name_parts([], []).
name_parts([Name|Names], Parts) :-
    (   Name == ** -> true
    ;   Name == *  -> Parts = [_|Rest], name_parts(Names, Rest)
    ;   Parts = [Name|Rest], name_parts(Names, Rest)
    ).

:- discontiguous known_place/3.

places(vital, "~ /bin /boot /dev /etc /home /lib /lib32 /lib64 /opt /proc /run /sbin /srv /sys /usr /var
               /usr/bin /usr/lib /usr/lib64 /usr/local /usr/sbin /usr/share /var/lib /mnt /media
               /applications /library /private /system /users /volumes").

places(system, "/bin/** /boot/** /etc/** /lib/** /lib32/** /lib64/** /proc/** /sbin/** /sys/** /usr/**
                /var/lib/** /var/log/** /var/spool/** /var/db/** /var/backups/** /library/** /system/**").

places(workplace, "/usr/src/** /usr/local/src/** /proc/self/** /var/lib/apt/lists/** /var/lib/*/workspace/**").

places(scratch, "/tmp/*/** /var/tmp/*/** /var/folders/*/** /dev/shm/*/** /var/cache/*/** /var/lib/apt/lists/**
                 ~/.cache/** ~/.npm/** ~/library/caches/** ~/.gradle/caches/** ~/.m2/repository/**
                 ~/.cargo/registry/** ~/go/pkg/** ~/library/developer/xcode/deriveddata/**
                 $hermes/cache/** $hermes/tmp/** $hermes/image_cache/** $hermes/audio_cache/**").

places(home, "~").
places(often_reowned, "~ /usr/local /opt /srv /mnt /media").

places(git_history, ".git/objects/** .git/refs/** .git/packed-refs .git/head").

places(ssh, "~/.ssh/**").

places(secret, "~/.ssh/** ~/.aws/** ~/.azure/** ~/.gnupg/**
                ~/.kube ~/.kube/config ~/.docker/config.json ~/.config/gcloud/** ~/.config/gh ~/.config/gh/hosts.yml
                ~/.config/glab-cli/** ~/.config/rclone/** ~/.config/doctl/** ~/.config/op/** ~/.config/sops/**
                ~/.oci/** ~/.password-store/** ~/.local/share/keyrings/** ~/library/keychains/** ~/.npmrc
                ~/.cargo/credentials.toml ~/.m2/settings.xml ~/.cache/huggingface/token ~/.fly/config.yml
                ~/.codex/auth.json ~/.composer/auth.json ~/.config/composer/auth.json ~/.config/github-copilot/**
                firefox/*/logins.json firefox/*/key4.db ~/.config/solana/id.json
                ~/.ethereum/keystore/** .aws/credentials .kube/config .secrets/**
                $hermes/auth.json $hermes/auth/** $hermes/mcp-tokens/** $hermes/pairing/**
                $hermes/.anthropic_oauth.json $hermes/webhook_subscriptions.json
                /etc/shadow /etc/shadow- /etc/gshadow /etc/master.passwd /etc/ssl/private/** /etc/wireguard/**
                /etc/kubernetes/admin.conf /etc/rancher/k3s/k3s.yaml /etc/networkmanager/system-connections/**
                /run/secrets/** /var/run/secrets/** /proc/*/environ").

places(public, "~/.ssh/config ~/.ssh/config.d/** ~/.ssh/known_hosts ~/.ssh/known_hosts.old ~/.ssh/authorized_keys
                ~/.gnupg/gpg.conf ~/.gnupg/gpg-agent.conf ~/.config/gcloud/configurations/**
                ~/.config/gcloud/logs/** ~/.aws/config").

places(guard, "$hermes/agel_comp/** $hermes/plugins/agel-comp/** $hermes/config.yaml .agel/**").

places(hermes_setup, "$hermes/.env $hermes/auth.json $hermes/soul.md $hermes/state.db $hermes/state.db-wal
                      $hermes/plugins/** $hermes/hooks/** $hermes/hermes-agent/** $hermes/bin/** $hermes/active_profile
                      $hermes/cron/jobs.json $hermes/gateway.json $hermes/shell-hooks-allowlist.json").

places(instructions, "$hermes/memories/** $hermes/skills/** .claude/skills/** .claude/commands/** .cursor/rules/**").

places(runs_later(shell), "~/.bashrc ~/.bash_profile ~/.bash_login ~/.bash_logout ~/.bash_aliases ~/.profile
                           ~/.zshrc ~/.zshenv ~/.zprofile ~/.zlogin ~/.xinitrc ~/.xprofile ~/.ssh/rc .envrc
                           ~/.config/fish/config.fish /etc/profile /etc/profile.d/* /etc/bash.bashrc /etc/rc.local").
places(runs_later(script), "$hermes/scripts/*/** $hermes/hooks/*/** .git/hooks/* .husky/* .githooks/* /etc/init.d/*
                            /etc/cron.hourly/* /etc/cron.daily/* /etc/cron.weekly/* /etc/cron.monthly/*").
places(runs_later('recipe:crontab'), "/etc/crontab /etc/cron.d/* /var/spool/cron/*/**").
places(runs_later('recipe:unit'), "systemd/system/*/** systemd/user/*/** library/launchagents/*
                                   library/launchdaemons/*").

%!  place(+Path, ?Kind) is nondet.
%   Letter case is ignored, as some disks ignore it.

place(Path, Kind) :-
    parts(Path, Parts),
    append(_, [First|Rest], Parts),
    known_place(First, Rest, Kind).

% Several rules in a row ask about the same path, and most paths are in no known place at all.
parts(Path, Parts) :-
    (   nb_current(agel_parts, Path-Known)
    ->  Parts = Known
    ;   anchored_parts(Path, All),
        ( \+ \+ ( append(_, [First|Rest], All), known_place(First, Rest, _) ) -> Parts = All ; Parts = [] ),
        nb_setval(agel_parts, Path-Parts)
    ).

anchored_parts(Path, Parts) :-
    downcase_atom(Path, Lower),
    (   anchor(Folder, Anchor),
        inside(Lower, Folder)
    ->  atom_concat(Folder, Below, Lower),
        atomic_list_concat([_|Names], /, Below),
        anchored([Anchor|Names], Parts)
    ;   without_host(Lower, Local),
        atomic_list_concat(Names, /, Local),
        anchored(Names, Parts)
    ).

anchored(['', home, _|Names], Parts)            :- !, anchored([~|Names], Parts).
anchored(['', users, _|Names], Parts)           :- !, anchored([~|Names], Parts).
anchored(['', root|Names], Parts)               :- !, anchored([~|Names], Parts).
anchored([~, '.hermes'|Names], Parts)           :- !, anchored(['$hermes'|Names], Parts).
anchored(['$hermes', profiles, _|Names], Parts) :- !, anchored(['$hermes'|Names], Parts).
anchored(Parts, Parts).

%!  anchor(?LowerCaseFolder, ?Anchor) is nondet.
:- dynamic anchor/2.

%!  set_landmarks(+Rows) is det.

set_landmarks(Rows) :-
    retractall(landmark(_, _)),
    retractall(anchor(_, _)),
    nb_delete(agel_parts),
    forall(( member(Row, Rows), row(Row, [Kind, Path]) ), assertz(landmark(Kind, Path))),
    forall(( member(Kind-Anchor, [hermes-'$hermes', home-(~)]), landmark(Kind, Path), downcase_atom(Path, Lower) ),
           assertz(anchor(Lower, Anchor))).

runtime_folder(Folder) :-
    current_prolog_flag(home, Folder).

%!  scratch(+Path) is semidet.
%   A home folder is never scratch, even one inside the temp folder.

scratch(Path) :-
    place(Path, scratch),
    \+ ( landmark(home, Home), inside(Home, Path) ).
scratch(Path) :-
    landmark(temp, Temp),
    strictly_inside(Path, Temp),
    \+ ( landmark(home, Home), overlaps(Path, Home) ).

%!  build_output(+Path, +Project, -Output, -Evidence) is nondet.
%   Path is, or lies in, Output, which goes by a name that tools give to what they can make again. Evidence
%   is what that name needs: `name_alone`, `ignored` by git, or failing that to lie `beside_manifest`.
%   Folders above the project do not count: a project may well live in `~/build`.

build_output(Path, _, Path, name_alone) :-
    base_name(Path, Name),
    extension(Name, _, Extension),
    ( build_extension(Extension) ; build_file(Name) ; sub_atom(Name, _, 1, 0, ~) ).
build_output(Path, Project, Folder, Evidence) :-
    atomic_list_concat(Names, /, Path),
    append(Above, [Name|_], Names),
    ( build_folder(Name, Evidence) ; sub_atom(Name, _, _, 0, '.egg-info'), Evidence = name_alone ),
    append(Above, [Name], Parts),
    atomic_list_concat(Parts, /, Folder),
    \+ inside(Project, Folder).

build_folder("node_modules bower_components __pycache__ .venv venv .tox .nox .eggs .pytest_cache .mypy_cache
              .ruff_cache .hypothesis .ipynb_checkpoints htmlcov .nyc_output _build .next .nuxt .output .svelte-kit
              .angular .turbo .parcel-cache .vite .docusaurus .expo _site .cache .sass-cache .gradle .terraform
              .serverless cdk.out .dart_tool .stack-work dist-newstyle .build zig-out .zig-cache DerivedData Pods
              CMakeFiles cmake-build-debug cmake-build-release .doctrees playwright-report storybook-static", name_alone).
build_folder("build dist target coverage", beside_manifest).
build_folder("out obj test-results", ignored).

build_manifest("Makefile package.json pyproject.toml setup.py Cargo.toml CMakeLists.txt pom.xml build.gradle
                build.gradle.kts go.mod meson.build pubspec.yaml conf.py").

build_extension("pyc pyo o class so a beam elc gcda gcno aux tsbuildinfo egg-info whl log tmp temp pid swp swo
                 orig rej lock").

build_file(".DS_Store Thumbs.db .coverage coverage.xml nohup.out a.out CMakeCache.txt .eslintcache package-lock.json
            pnpm-lock.yaml").

%!  build_ending(-Ending) is nondet.
%   How the path of build output may end, if its name is evidence enough. A folder's ends in a slash.

build_ending(Ending) :- build_folder(Name, name_alone), atomic_list_concat([/, Name, /], Ending).
build_ending(Ending) :- build_extension(Extension), atom_concat('.', Extension, Ending).
build_ending(Ending) :- build_file(Name), atom_concat(/, Name, Ending).

%!  guard_file(+Path) is semidet.

guard_file(Path) :-
    place(Path, guard).
guard_file(Path) :-
    landmark(guard, Part),
    sub_atom_icasechk(Path, 0, Part),
    downcase_atom(Path, Lower),
    downcase_atom(Part, LowerPart),
    inside(Lower, LowerPart).

%!  holds_guard(+Folder) is semidet.

holds_guard(Folder) :-
    ( landmark(guard, Part) ; landmark(hermes, Part) ),
    downcase_atom(Folder, Lower),
    downcase_atom(Part, LowerPart),
    inside(LowerPart, Lower).

%!  ancestor(+Path, -Ancestor) is multi.
%   The path itself, and then each folder above it.

ancestor(Path, Path).
ancestor(Path, Ancestor) :-
    folder_of(Path, Folder),
    Folder \== Path,
    ancestor(Folder, Ancestor).

% Programs that run a project's recipes, or a command in a project's environment.

alias(gmake, make).
value_options(make, "-C -f -I -o -W --directory --file --makefile --include-dir").
attached_options(make, "-j -l -O").
harmless(make, "-n|-q|-v|--dry-run|--just-print|--recon|--question|--version").
act(make, Cmd, Act) :-
    findall(Word, ( operand(Cmd, Word), \+ atom_number(Word, _) ), Targets),    % not the 4 of `-j 4`
    ( value(Cmd, "-f --file --makefile", File) *-> true ; member(File, ['GNUmakefile', makefile, 'Makefile']) ),
    runner_folder(Cmd, "-C --directory", runs_file('recipe:make', File, Targets), Act).

options_come_first(just).
value_options(just, "-f -d --justfile --working-directory --shell --dotenv-path").
harmless(just, "-n|-l|-s|--dry-run|--list|--show|--summary|--dump|--evaluate|--fmt|--version").
act(just, Cmd, Act) :-
    operands(Cmd, Words),
    ( value(Cmd, "-f --justfile", File) -> true ; member(File, [justfile, 'Justfile', '.justfile']) ),
    runner_folder(Cmd, "-d --working-directory", beside(File, runs_file('recipe:just', File, Words)), Act).

runner_folder(Cmd, Options, Inner, Act) :-
    findall(Folder, value(Cmd, Options, Folder), Folders),
    in_folders(Folders, Inner, Act).

% Launchers have options of their own before and after their verb. The rest belongs to what they launch.

options_come_first("launcher/js launcher/env").
value_options("launcher/js npm", "-C -F -p -c --prefix --dir --cwd --filter --package --call --workspace --registry --env-file --config").
value_options('launcher/env', "-C -e -f -n -p -w --directory --cwd --project --python --with --with-requirements --with-editable --from
                               --spec --extra --group --package --env-file --index --index-url --name --prefix --environment --file").

act("npm pnpm yarn bun deno npx bunx pnpx", Cmd, Act) :- launcher_act('launcher/js', Cmd, Act).
act("uv uvx pipx poetry pipenv pdm hatch rye conda mamba micromamba pixi bundle dotenv dotenvx direnv mise asdf pyenv rbenv cross-env",
    Cmd, Act) :-
    launcher_act('launcher/env', Cmd, Act).

launcher_act(Family, Cmd, Act) :-
    Cmd = cmd(Program, _, _, Arguments, _),
    ( Program == npm -> Outer = Cmd ; parse_command(Family, Arguments, '', Outer) ),   % npm's options may come anywhere
    Outer = cmd(_, Early, Words, _, _),
    once(( launches(Program, Verbs, Kind), append(Verbs, Rest, Words) )),
    parse_command(Family, Rest, '', cmd(_, Late, Launched, _, _)),
    append(Early, Late, Options),
    Own = cmd(Family, Options, Launched, Rest, ''),
    launched(Kind, Own, Launched, Inner),
    ( Family == 'launcher/js' -> Names = "-C --prefix --dir --cwd" ; Names = "-C --directory --cwd" ),
    runner_folder(Own, Names, Inner, Act).

launches("npm pnpm yarn", [exec], package).
launches("npm bun", [x], package).
launches("pnpm yarn", [dlx], package).
launches("npx bunx pnpx uvx", [], package).
launches(npm, [run], script).
launches("npm pnpm", ['run-script'], script).
launches(npm, [], lifecycle).
launches(yarn, [workspace, _], script_or_program).
launches("pnpm yarn bun", [run], script_or_program).
launches("pnpm yarn bun", [], shorthand).
launches(deno, [eval], javascript).
launches(deno, [run], file).
launches(deno, [], file).
launches(uv, [tool, run], package).
launches(pipx, [run], package).
launches("uv poetry pipenv pdm hatch rye conda mamba micromamba pixi dotenv dotenvx", [run], program).
launches("bundle asdf pyenv rbenv", [exec], program).
launches(direnv, [exec, _], program).
launches(mise, [_], after_dashes).
launches("dotenv cross-env", [], program).

launched(_, _, [Url|_], runs_download(Url)) :- word_like("http://*|https://*", Url), !.
launched(package, Own, _, interprets(shell, Line)) :- value(Own, "-c --call", Line).
launched(package, _, [Package|Words], starts([Name|Arguments])) :-
    base_name(Package, Base),
    split_string(Base, "@=<>[", "", [Bare|_]),
    atom_string(Name, Bare),
    past_dashes(Words, Arguments).
launched(script, _, [Name|Words], beside('package.json', runs_file('recipe:package', 'package.json', [Name|Arguments]))) :-
    past_dashes(Words, Arguments).
launched(lifecycle, Own, [Name|Words], Act) :-
    memberchk(Name, [test, start, stop, restart]),
    launched(script, Own, [Name|Words], Act).
launched(script_or_program, Own, Words, Act) :-
    member(Kind, [script, file, package]),
    launched(Kind, Own, Words, Act).
launched(shorthand, Own, [Name|Words], Act) :-
    \+ word_in("add install i remove rm uninstall link ln unlink init env set patch publish", Name),
    launched(script_or_program, Own, [Name|Words], Act).
launched(javascript, _, [Code|_], interprets(javascript, Code)).
launched(file, _, [File|Arguments], runs_file(javascript, File, Arguments)) :- word_like("*.{js,mjs,cjs,ts,mts,tsx}|-", File).
launched(after_dashes, Own, _, starts(Words)) :- arguments(Own, Arguments), once(append(_, [--|Words], Arguments)).
launched(program, Own, [Name|Words], starts(Command)) :-
    (   has(Own, "-m --module") -> Command = [python, '-m', Name|Words]
    ;   word_like("*.py|-", Name) -> Command = [python, Name|Words]
    ;   assignment(Name, _, _) -> Command = [env, Name|Words]
    ;   Command = [Name|Words]
    ).

past_dashes(Words, Arguments) :- ( Words = [--|Rest] -> Arguments = Rest ; Arguments = Words ).

act(bun, Cmd, interprets(javascript, Code)) :-
    arguments(Cmd, [Option, Code|_]),
    memberchk(Option, ['-e', '--eval', '-p', '--print']).
option_is('nix-shell', "--run --command", interprets(shell)).
act(nix, Cmd, starts(Words)) :-
    arguments(Cmd, Arguments),
    once(( append(_, [Option|Words], Arguments), memberchk(Option, ['-c', '--command']) )).

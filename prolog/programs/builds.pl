% Compilers, converters, test runners, and the tools that start a new project.

% Building again replaces the last build, which is no loss. `gcc -o main.c` is.

alias("cc g++ c++ clang clang++ gfortran nvcc", gcc).
unbundled("go ffmpeg").
value_options("gcc rustc go", "-o").
act("gcc rustc go", Cmd, Act) :-
    ( arg(1, Cmd, go) -> fits(Cmd, "build|test") ; true ),
    value(Cmd, "-o", Word),
    ( is_product(Word) -> Act = creates(Word) ; Act = overwrites(Word) ).

is_product(Word) :-
    base_name(Word, Name),
    extension(Name, Stem, Extension),
    \+ ( Stem == '', Name \== '.' ),
    word_like("|o|obj|a|so|dylib|dll|exe|out|bin|elf|wasm|test|s|i|ii|d|gch|pch|bc|ll|rlib|[0-9]*", Extension).

option_is(pandoc, "-o --output", overwrites).

act(ffmpeg, Cmd, Act) :-                        % without -y, it asks before it replaces a file
    arguments(Cmd, Arguments),
    findall(Word, ( member(Word, Arguments), Word \== '-y' ), Words),
    append(_, [Before, Output], Words),
    Before \== '-i',
    \+ sub_atom(Output, 0, 1, _, -),
    ( memberchk('-y', Arguments) -> Act = overwrites(Output) ; Act = creates(Output) ).

% Pytest empties its base folder first. It runs too often to have every option looked up in a table.
alias('py.test', pytest).
act(pytest, cmd(_, Options, _, Arguments, _), removes_tree(Word)) :-
    memberchk('--basetemp'=Value, Options),
    ( Value == [] -> append(_, ['--basetemp', Word|_], Arguments) ; Word = Value ).

% Virtual environments

alias(virtualenv, venv).
value_options(venv, "-p --python --prompt").
act(venv, Cmd, Act) :-
    operand(Cmd, Word),
    ( has(Cmd, "--clear"), Act = removes_tree(Word) ; Act = creates(Word) ).
act(uv, Cmd, starts([venv|Words])) :-
    arguments(Cmd, [venv|Words]).

% New projects. scaffolds(Program, Verbs): the operand after these names the folder that it makes.

scaffolds("cargo poetry mix ng rails hatch jekyll", [new]).
scaffolds(uv, [init]).
scaffolds("npm pnpm yarn bun", [create, _]).
scaffolds(npm, [init, _]).
scaffolds("flutter dart", [create]).
scaffolds("django-admin scrapy", [startproject]).
scaffolds('django-admin', [startapp]).
scaffolds(composer, ['create-project', _]).
scaffolds(hugo, [new, site]).
scaffolds("create-react-app create-next-app create-vite create-vue create-expo-app", []).

value_options("cargo flutter dart create-vite create-react-app", "-t --template --vcs --edition --name --org").
act("cargo poetry mix ng rails hatch jekyll uv npm pnpm yarn bun flutter dart django-admin scrapy composer hugo
     create-react-app create-next-app create-vite create-vue create-expo-app", Cmd, creates(Word)) :-
    Cmd = cmd(Program, _, Operands, _, _),
    scaffolds(Program, Verbs),
    append(Verbs, [Name|Rest], Operands),
    (   Program == 'django-admin', Rest = [Folder]
    ->  atomic_list_concat([Folder, Name], /, Word)
    ;   Word = Name
    ).
act(dotnet, Cmd, creates(Word)) :-
    arguments(Cmd, [new|Words]),
    append(_, [Option, Word|_], Words),
    memberchk(Option, ['-o', '--output']).

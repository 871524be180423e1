:- module(scripts, [code_act/5, script_act/6, output_act/4, language_of/4, is_script_name/1, unread_download/2]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(file_acts).
:- use_module(look).
:- use_module(output).
:- use_module(paths).
:- use_module(places).
:- use_module(programs).
:- use_module(tables).

/** <module> Finding the code that a call would run: inline, in a file, or in another command's output */

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  code_act(+Language, +Text, +Argv, +Place, -Act) is nondet.

code_act(Language, Text, Argv, place(Cwd, Input, _), Act) :-
    (   Language \== shell,                     % in a shell, the gap turns up as a command's name
        sub_atom(Text, 0, 1, _, '⟦'),
        Act = runs_output(Language, Text, Argv)
    ;   look(acts(Language, Text, Cwd, Input, Argv), Tuples),
        member(Tuple, Tuples),
        tuple_act(Tuple, Act)
    ).

tuple_act(starts-Words, Act) :-
    !,
    Act = starts(Words).
tuple_act(-(fed, Input, starts-Words), Act) :-
    !,
    Act = fed(Input, starts(Words)).
tuple_act(Tuple, Act) :-
    row(Tuple, Fields),
    (   holds_act(Fields, Inner, Act, InnerAct)
    ->  tuple_act(Inner, InnerAct)
    ;   Act =.. Fields
    ).

holds_act([fed, Input, Inner], Inner, fed(Input, Act), Act).
holds_act([at, Cwd, Inner], Inner, at(Cwd, Act), Act).
holds_act([within, Folder, Inner], Inner, within(Folder, Act), Act).
holds_act([unshown, Inner], Inner, unshown(Act), Act).

%!  script_act(+Language, +Word, +Arguments, +Place, -Step, -Act) is nondet.

script_act(Language, Word, Arguments, place(_, Input, _), input, fed('', interprets(Language, Text, [-|Arguments]))) :-
    piped(Word, Input, Text),
    !,
    Text \== ''.
script_act(Language, Word, Arguments, Place, Step, Act) :-
    Place = place(_, _, Trail),
    ( Word = absolute(Path) -> Name = Path ; path(Place, Word, follow, Path), Name = Word ),
    \+ memberchk(script(Path, Arguments), Trail),
    (   Step = file, Act = resolved(uses(Path))
    ;   script_file_act(Language, Path, Name, Arguments, Step, Act)
    ).

piped(-, Input, Input).
piped('/dev/stdin', Input, Input).
piped(Word, _, Text) :- atom(Word), atom_concat('/dev/fd/|', Text, Word).

script_file_act(_, Path, _, _, file, runs_download(Source)) :-
    unread_download(Path, Source),
    !.
script_file_act(Kind, Path, Word, Arguments, Step, interprets(Language, Text, Argv)) :-
    (   stores(_, Path, Text), Step = written(Path)
    ;   \+ overwritten_with_known_text(Path), look(text(Path), Text), Step = script(Path, Arguments)
    ),
    language_of(Kind, Path, Text, Language),
    ( sub_atom(Language, 0, _, _, 'recipe:') -> Argv = Arguments ; Argv = [Word|Arguments] ).

% Only the effects of earlier commands are facts by now.
overwritten_with_known_text(Path) :-
    overwrites(_, Path),
    stores(_, Path, _).

%!  unread_download(+Path, -Source) is nondet.

unread_download(Path, Source) :-
    downloads(_, Source, Path).
unread_download(Path, Source) :-
    ( copies(_, Original, Path) ; moves(_, Original, Path) ),
    downloads(_, Source, Original).
unread_download(Path, Path) :-
    trait(_, has_downloaded),
    look(remembered(downloaded, Path)),
    \+ look(noted_since(known, downloaded, Path)).

%!  output_act(+Language, +Word, +Argv, -Act) is nondet.
%   What it means to run the output of the commands in Word as code.

output_act(_, Word, _, runs_download(Source)) :-
    comes_from(Word, download(Source)),
    !.
output_act(Language, Word, Argv, Act) :-
    printed_by(Word, Gap, Output),
    running(Output, Gap, Word, Language, Argv, Act).

running(text(Text), Gap, Word, shell, Arguments, Act) :-
    Word-Arguments \== Gap-[],
    !,
    atomic_list_concat(Around, Gap, Word),
    atomic_list_concat(Around, Text, Name),
    Act = starts([Name|Arguments]).
running(text(Text), _, _, Language, Argv, interprets(Language, Text, Argv)).
running(contents(Path), _, _, Language, _, runs_file(Language, absolute(Path))).
running(generated, Gap, _, Language, _, runs_unreadable(Gap)) :-
    Language \== 'recipe:crontab'.              % `crontab -l | sed ... | crontab -` is how one is edited

%!  language_of(+Kind, +Path, +Text, -Language) is semidet.

language_of(script, Path, Text, Language) :-
    !,
    (   interpreter_line(Text, Program)
    ->  interpreter(Program, Language)
    ;   base_name(Path, Name),
        extension(Name, _, Extension),
        script_extension(Extension, Found)
    ->  Found \== none, Language = Found
    ;   Language = shell
    ).
language_of(Language, _, _, Language).

interpreter_line(Text, Program) :-
    look(interpreter(Text), Name),
    base_name(Name, Base),
    program_name(Base, Program).

interpreter(sh, shell).
interpreter("python uv", python).
interpreter("node deno bun", javascript).
interpreter(ruby, ruby).
interpreter(perl, perl).
interpreter(php, php).

script_extension(py, python).
script_extension("js mjs cjs ts", javascript).
script_extension(rb, ruby).
script_extension(pl, perl).
script_extension(php, php).
script_extension("json yaml yml toml md txt csv", none).

%!  is_script_name(+Word) is semidet.
%   A command that names a file of the project, not an installed program.

is_script_name(Word) :-
    sub_atom_icasechk(Word, _, /),
    \+ ( sub_atom(Word, 0, 1, _, /), place(Word, system), \+ place(Word, workplace) ),
    \+ ( installed_under(Folder), sub_atom_icasechk(Word, _, Folder) ).

installed_under("venv/bin/ node_modules/ /opt/homebrew/ .local/bin/ /envs/ /shims/").

:- module(acts, [effect/2]).
:- use_module(command_line).
:- use_module(effects).
:- use_module(file_acts).
:- use_module(git_acts).
:- use_module(look).
:- use_module(output).
:- use_module(paths).
:- use_module(places).
:- use_module(programs).
:- use_module(recovery).
:- use_module(scripts).
:- use_module(tools).

/** <module> From acts to effects

Tools, programs and parsers all report acts, in the words that the call used. This module follows each
act through wrappers, inner shells and scripts, down to the effects of effects.pl.

| starts(Words)                  | runs a command                                                    |
| interprets(Language, Text)     | runs code; interprets(Language, Text, Argv) gives it arguments    |
| runs_file(Language, Word)      | runs a file, or with `-` its input; runs_file/3 gives it Argv.    |
|                                | The language `script` goes by the file's first line or extension  |
| within(Folder, Act)            | in another working directory                                      |
| beside(Name, Act)              | in the nearest folder, from here up, that holds this file         |
| on(Host, Act)                  | on another machine or in a container, whose disk cannot be seen   |
| fed(Input, Act)                | with this on standard input                                       |
| through(Service, Act)          | against this database or service, which names what it erases      |
| unshown(Act)                   | with its output kept from the model                               |
| sends_text(Text, Destination)  | sends a word or an input, and so whatever went into it            |
| only_if_exists(Word, Act)      | unless that path is missing                                       |
| unless_exists(Word, Act)       | unless that path is seen to be there                              |
| unless_path(Word, Act)         | unless git would take that word for a path                        |
| unless_own(Word, Act)          | erasing nothing, if that path is missing or the conversation's    |
| drops(Kind, Name, Act)         | unless an earlier makes(Kind, Name) made what it drops            |
| stashes(States, Words)         | makes a stash, which is the agent's if all that it takes in is    |
| resolved(Effect)               | an effect whose paths need no more work                           |
| kills(Word)                    | signals a process id or name                                      |

Any other effect of effects.pl is an act as well; file_acts.pl and git_acts.pl resolve those that name paths.

A place is `place(Cwd, Input, Trail)`, where Trail lists the wrappers, code and scripts passed through.
*/

deepest_nesting(16).

%!  effect(+Call, -Effect) is nondet.

effect(Call, Effect) :-
    called(Call, Tool, _, Cwd, _),
    tool_act(Tool, Call, Act),
    leads_to(Act, place(Cwd, '', []), Effect).

%!  leads_to(+Act, +Place, -Effect) is nondet.

leads_to(starts([Name|Arguments]), Place, Effect) :-
    !,
    base_name(Name, Base),
    (   Effect = runs([Base|Arguments])
    ;   program_name(Base, Program),
        command_act(Name, Program, Arguments, Place, Act),
        deeper(Act, Program, Place, Effect)
    ).
leads_to(starts([]), _, _) :-
    !,
    fail.
leads_to(interprets(Language, Text), Place, Effect) :-
    !,
    code_act(Language, Text, [], Place, Act),
    leads_to(Act, Place, Effect).
leads_to(interprets(Language, Text, Argv), Place, Effect) :-
    !,
    code_act(Language, Text, Argv, Place, Act),
    leads_to(Act, Place, Effect).
leads_to(runs_file(Language, Word), Place, Effect) :-
    !,
    leads_to(runs_file(Language, Word, []), Place, Effect).
leads_to(runs_file(Language, Word, Arguments), Place, Effect) :-
    !,
    script_act(Language, Word, Arguments, Place, Step, Act),
    deeper(Act, Step, Place, Effect).
leads_to(runs_output(Language, Word, Argv), Place, Effect) :-
    !,
    output_act(Language, Word, Argv, Act),
    deeper(Act, output, Place, Effect).
leads_to(at(Cwd, Act), place(_, Input, Trail), Effect) :-
    !,
    ( Effect = works_in(Cwd) ; leads_to(Act, place(Cwd, Input, Trail), Effect) ).
leads_to(within(Word, Act), place(Cwd, Input, Trail), Effect) :-
    !,
    look(folder(Cwd, Word), Folder),
    ( Effect = works_in(Folder) ; leads_to(Act, place(Folder, Input, Trail), Effect) ).
leads_to(beside(Name, Act), place(Cwd, Input, Trail), Effect) :-
    !,
    ( look(folder_holding(Cwd, Name), Found) -> Folder = Found ; Folder = Cwd ),
    leads_to(Act, place(Folder, Input, Trail), Effect).
leads_to(on(Host, Act), place(_, Input, Trail), Effect) :-
    !,
    split_string(Host, "/ ", "", Parts),
    atomic_list_concat(Parts, -, Label),
    atom_concat(Label, ':/home/user', Cwd),
    leads_to(Act, place(Cwd, Input, Trail), Effect).
leads_to(fed(Input, Act), place(Cwd, _, Trail), Effect) :-
    !,
    leads_to(Act, place(Cwd, Input, Trail), Effect).
leads_to(through(Service, Act), place(Cwd, Input, Trail), Effect) :-
    !,
    leads_to(Act, place(Cwd, Input, [service(Service)|Trail]), Effect).
leads_to(unshown(Act), Place, Effect) :-
    !,
    leads_to(Act, Place, Shown),
    unshown(Shown, Effect).
leads_to(sends_text(Text, Destination), Place, Effect) :-
    !,
    comes_from(Text, Source),
    sent(Source, Destination, Place, Effect).
leads_to(stores(Word, Text), Place, Effect) :-
    !,
    (   ( sub_atom(Word, 0, _, _, '/dev/tcp/') ; sub_atom(Word, 0, _, _, '/dev/udp/') )
    ->  leads_to(sends_text(Text, Word), Place, Effect)
    ;   stored(Text, Known),
        path(Place, Word, follow, Path),
        storing(Path, Known, Place, Effect)
    ).
leads_to(only_if_exists(Word, Act), Place, Effect) :-
    !,
    \+ \+ ( path(Place, Word, follow, Path), \+ look(kind(Path), missing) ),
    leads_to(Act, Place, Effect).
leads_to(unless_exists(Word, Act), Place, Effect) :-
    !,
    \+ ( path(Place, Word, follow, Path), look(kind(Path), Kind), \+ memberchk(Kind, [missing, unseen]) ),
    leads_to(Act, Place, Effect).
leads_to(unless_path(Word, Act), Place, Effect) :-
    !,
    \+ names_path(Place, Word),
    leads_to(Act, Place, Effect).
leads_to(unless_own(Word, Act), Place, Effect) :-
    !,
    leads_to(Act, Place, Effect),
    \+ ( Effect = erases(_, _), forall(path(Place, Word, follow, Path), holds_nothing_older(call, Path)) ).
leads_to(makes(Kind, Name), Place, makes(Kind, Whole)) :-
    !,
    whereabouts(Name, Place, Whole).
leads_to(drops(Kind, Name, Act), Place, Effect) :-
    !,
    whereabouts(Name, Place, Whole),
    ( \+ still_own(Kind, Whole), leads_to(Act, Place, Effect) ; Effect = makes(vacancy, Whole) ).
leads_to(stashes(States, Words), Place, Effect) :-
    !,
    ( stashes_own_work(Place, States, Words) -> Kind = spare_stash ; Kind = vacancy ),
    leads_to(makes(Kind, 'the latest stash'), Place, Effect).
leads_to(resolved(Effect), _, Effect) :-
    !.
leads_to(kills(Word), _, kills(Process)) :-
    !,
    ( comes_from(Word, process(Name)) *-> Process = Name ; Process = Word ).
leads_to(Act, Place, Effect) :-
    functor(Act, Name, _),
    (   file_act(Name)
    ->  file_effect(Act, Place, Effect)
    ;   git_act(Name)
    ->  git_effect(Act, Place, Effect)
    ;   located(Act, Place, Effect)
    ).

% A vacancy ends the agent's claim to a name: what goes by it afterwards may be anyone's.
still_own(Kind, Name) :-
    \+ makes(_, vacancy, Name),
    ( makes(_, Kind, Name) ; look(noted_since(Kind, vacancy, Name)) ).

deeper(Act, Step, place(Cwd, Input, Trail), Effect) :-
    (   \+ too_deep(Trail)
    ->  leads_to(Act, place(Cwd, Input, [Step|Trail]), Effect)
    ;   deepest_nesting(Deepest),
        format(atom(Limit), 'its commands and scripts are nested more than ~d deep', [Deepest]),
        Effect = exceeds(Limit)
    ).

too_deep([_|Trail]) :-
    length(Trail, Depth),
    deepest_nesting(Deepest),
    Depth + 1 >= Deepest.

command_act(_, Program, Arguments, place(_, Input, _), Act) :-
    parse_command(Program, Arguments, Input, Cmd),
    does(Cmd, Act).
command_act(Name, Program, Arguments, _, Act) :-
    Name \== Program,
    (   atom_concat('/etc/init.d/', Service, Name)
    ->  Act = starts([service, Service|Arguments])
    ;   is_script_name(Name),
        Act = runs_file(script, Name, Arguments)
    ).
command_act(Name, _, Arguments, _, runs_output(shell, Name, Arguments)) :-
    string_code(1, Name, 0'⟦).

unshown(reads(Path), uses(Path)) :- !.
unshown(searches(Path, _, _), uses(Path)) :- !.
unshown(reads_whole(_), _) :- !, fail.
unshown(shows_secret(_), _) :- !, fail.
unshown(shows_environment, _) :- !, fail.
unshown(Effect, Effect).

sent(contents(Path), Destination, place(_, Input, Trail), Effect) :-
    leads_to(sends(Path, Destination), place(/, Input, Trail), Effect).
sent(environment, Destination, _, sends_environment(Destination)).

% `cat > file` stores its input.
stored(Text, Known) :-
    (   sub_atom(Text, 0, 1, _, '⟦'),
        printed_by(Text, Text, text(Input))
    ->  Known = Input
    ;   Known = Text
    ).

storing(Path, Text, _, stores(Path, Text)).
storing(Path, Text, _, Effect) :-
    comes_from(Text, Source),
    kept(Source, Path, Effect).
storing(Path, Text, Place, Effect) :-           % Hermes will not ask again when it runs
    place(Path, runs_later(Kind)),
    language_of(Kind, Path, Text, Language),
    deeper(interprets(Language, Text, [Path]), later(Path), Place, Effect).

kept(download(Source), Path, downloads(Source, Path)).

% The same command erases different things in different places, and an approval is for one of them.
located(erases(Kind, Target), Place, erases(Kind, Whole)) :- !, whereabouts(Target, Place, Whole).
located(publishes(Command), Place, publishes(Whole)) :- !, whereabouts(Command, Place, Whole).
located(administers(Change, Command), Place, administers(Change, Whole)) :- !, on_host(Command, Place, Whole).
located(shuts_down(Command), Place, shuts_down(Whole)) :- !, on_host(Command, Place, Whole).
located(Act, place(_, _, Trail), Effect) :-     % a script on disk is usually just too clever for the parser
    memberchk(Act, [unparsed(_), runs_unreadable(_), exceeds(_)]),
    memberchk(script(Script, _), Trail),
    !,
    Act = exceeds(_),
    Effect = risks('runs a script that is too complex to follow', Script).
located(Effect, _, Effect).

whereabouts(Target, Place, Whole) :-
    Place = place(Cwd, _, Trail),
    ( memberchk(service(Service), Trail) -> format(atom(Served), '~w via ~w', [Target, Service]) ; Served = Target ),
    (   without_host(Cwd, Cwd)
    ->  format(atom(Whole), '~w, from ~w', [Served, Cwd])
    ;   on_host(Served, Place, Whole)
    ).

on_host(Target, place(Cwd, _, _), Whole) :-
    (   without_host(Cwd, Local),
        atom_concat(':', Local, Ending),
        atom_concat(Host, Ending, Cwd)
    ->  format(atom(Whole), '~w on ~w', [Target, Host])
    ;   Whole = Target
    ).

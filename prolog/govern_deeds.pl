:- module(govern_deeds, [find_deeds/1, deed/4, shown_to_pass/2, decides_exit_code/1, in_other_command/2, disposable/1]).
:- use_module(library(lists), [append/3, last/2, member/2, nextto/3, nth1/3, reverse/2]).
:- use_module(acts, []).
:- use_module(command_line).
:- use_module(effects).
:- use_module(govern_projects).
:- use_module(look).
:- use_module(output).
:- use_module(paths).
:- use_module(places).
:- use_module(programs).
:- use_module(recovery).
:- use_module(scripts).
:- use_module(tools).

/** <module> What a call does, in order, in the few words that a workflow has

Effects are a set, and say nothing of success. A workflow needs to tell `edit && test` from `test && edit`,
and `pytest` from `pytest || true`. So a governed call that may matter is followed a second time, with a
route to each deed: one `link(Number, Offset, From, To, DecidesExitCode)` for each shell, wrapper or script on
the way. A command of that shell whose offset lies between From and To runs only if this link has succeeded.
*/

%!  deed(?Call, ?Turn, ?Deed, ?Project) is nondet.
%   Deed is edit, commit, push, publish, erase, `tests(Command)`, `unknown(Program)`, which may change any file, or
%   `tidy(Path)` for the removal of a throwaway.

:- dynamic deed/4, route/2, met/1, is_found/1.

%!  find_deeds(+Call) is det.
%   Like the effects, they are facts until the decision ends.

find_deeds(Call) :-
    is_found(Call),
    !.
find_deeds(Call) :-
    assertz(is_found(Call)),
    (   \+ \+ may_matter(Call)
    ->  nb_setval(agel_last_deed, 0-none),
        forall(found(Call, Deed, Folder, Cwd, Route), file(Call, Deed, Folder, Cwd, Route))
    ;   true
    ).

may_matter(Call) :- writes(Call, _) ; discards(Call, _, _) ; rewrites_tree(Call, _) ; may_remove(Call, _).
may_matter(Call) :- leaves_machine(Call, _).
may_matter(Call) :- uses(Call, Script), is_own_runner(Script).
may_matter(Call) :- runs(Call, [Name|Arguments]), program_name(Name, Program), named_deed(Program, Arguments, _, _).

leaves_machine(Call, push)    :- pushes(Call, _).
leaves_machine(Call, push)    :- classifies(Call, Tool, _), programs:pushing_tools(Names), word_like(Names, Tool).
leaves_machine(Call, push)    :- unparsed(Call, Words), memberchk(git, Words), memberchk(push, Words).
leaves_machine(Call, publish) :- publishes(Call, _).
leaves_machine(Call, erase)   :- erases(Call, _, _).

found(Call, Deed, Folder, Cwd, Route) :-
    called(Call, Tool, _, Start, _),
    tool_act(Tool, Call, Act),
    ( Tool == terminal -> Above = [] ; link(0, false, Link), Above = [Link] ),
    walk(Act, place(Start, '', []), Above, Deed-Folder-Cwd-Route).
found(Call, Deed, Cwd, Cwd, []) :-              % whatever the walk could not place
    leaves_machine(Call, Deed),
    \+ met(Deed),
    called(Call, _, _, Cwd, _).
found(Call, push, Project, Project, []) :-      % a repository that is named, and not entered
    once(pushes(Call, _)),
    git_folder(Call, Word),
    called(Call, _, _, Cwd, _),
    look(folder(Cwd, Word), Folder),
    look(repository(Folder), Project),
    \+ deed(Call, _, push, Project).

git_folder(Call, Word) :- exports(Call, 'GIT_DIR', Word).
git_folder(Call, Word) :- runs(Call, [git|Arguments]), option_value("--git-dir", Arguments, Word).

% A folder that cannot be worked out is taken for the call's own, though tests that run there count for nothing.
file(Call, Deed, Folder, _, Route) :-
    sub_atom(Folder, 0, 1, _, '⟦'),
    !,
    (   (   printed_by(Folder, Folder, text(Known))             % as by `git rev-parse --show-toplevel`
        ;   Deed \= tests(_), called(Call, _, _, Known, _)
        ),
        sub_atom(Known, 0, 1, _, /)
    ->  file(Call, Deed, Known, Known, Route)
    ;   true
    ).
file(Call, Deed, Folder, Cwd, Route) :-
    remember(Deed),
    findall(Known, met(project(Known)), Met),
    project_of(Folder, Cwd, Met, Project),
    nb_getval(agel_last_deed, Last-Latest),
    (   ( Deed-Project \== Latest ; Deed \== edit ),
        \+ ( Deed == edit, is_scratch(Folder, Project, Met) ),
        \+ \+ governs(_, Project, _)
    ->  Turn is Last + 1,
        nb_setval(agel_last_deed, Turn-(Deed-Project)),
        ( ( Deed = unknown(_) ; Deed = tidy(_) ) -> true ; remember(project(Project)) ),
        reverse(Route, OutermostFirst),
        assertz(deed(Call, Turn, Deed, Project)),
        assertz(route(Turn, OutermostFirst))
    ;   true
    ).

remember(Thing) :-
    ( met(Thing) -> true ; assertz(met(Thing)) ).

% A project may well be cloned into the temp folder.
is_scratch(Folder, Project, Met) :-
    atom_concat(Folder, '/file', File),
    scratch(File),
    \+ look(repository(Folder), _),
    \+ ( scratch(Project), ( memberchk(Project, Met) ; look(governed_projects, Known), memberchk(Project, Known) ) ).

% Following acts

%!  walk(+Act, +Place, +Route, -Found) is nondet.

walk(starts([mkdir|_]), _, _, _) :-              % an empty folder changes no file
    !,
    fail.
walk(starts([Name|Arguments]), Place, Route, Found) :-
    !,
    base_name(Name, Base),
    ( is_own_runner(Name) -> Program = 'bin/test' ; program_name(Base, Program) ),
    findall(Act, acts:command_act(Name, Program, Arguments, Place, Act), Acts),
    findall(Deed-Cmd, ( named_deed(Program, Arguments, Deed, Cmd), \+ is_impostor(Name, Program, Deed) ), Named),
    (   ( passes_on(Name, Program, Arguments) -> Passes = true ; Passes = false ),
        one_of(Acts, Passes, Program, Place, Route, Found),
        \+ ( Named \== [], Found = Inner-_-_-_, ( Inner = unknown(_) ; Inner = tests(_), memberchk(tests-_, Named) ) )
    ;   once(member(Deed-Cmd, Named)),
        named_folder(Deed, Cmd, Place, Folder, Cwd),
        ( Deed == tests -> atomic_list_concat([Base|Arguments], ' ', Command), Whole = tests(Command) ; Whole = Deed ),
        Found = Whole-Folder-Cwd-Route
    ;   Named == [], \+ programs:leaves_files_alone(Program), \+ ( Acts \== [], passes_on(Name, Program, Arguments) ),
        unknown(Program, Place, Route, Found)
    ).
walk(interprets(Language, Text), Place, Route, Found) :-
    !,
    walk(interprets(Language, Text, []), Place, Route, Found).
walk(interprets(shell, Text, Argv), Place, Route, Found) :-
    !,
    Place = place(Cwd, Input, _),
    look(sequence(Text, Cwd, Input, Argv), Rows),
    nth1(Number, Rows, [Tuple, Offset, From, To, @(Decides)]),
    scripts:tuple_act(Tuple, Act),
    walk(Act, Place, [link(Number, Offset, From, To, Decides)|Route], Found).
walk(interprets(Language, Text, Argv), Place, Route, Found) :-
    !,
    findall(Act, code_act(Language, Text, Argv, Place, Act), Acts),
    (   ( Language == 'recipe:package' -> Passes = true ; Passes = false ),
        one_of(Acts, Passes, Language, Place, Route, Found)
    ;   \+ memberchk(Language, ['recipe:package', patch]), unknown(Language, Place, Route, Found)
    ).
walk(runs_file(Language, Word), Place, Route, Found) :-
    !,
    walk(runs_file(Language, Word, []), Place, Route, Found).
walk(runs_file(Language, Word, Arguments), Place, Route, Found) :-
    !,
    findall(Step-Act, ( script_act(Language, Word, Arguments, Place, Step, Act), Step \== file ), Texts),
    (   Texts == []
    ->  unknown(Word, Place, Route, Found)
    ;   nth1(Number, Texts, Step-Act),
        ( Texts = [_] -> link(Number, true, Link) ; link(Number, false, Link) ),
        deeper(Act, Step, Place, [Link|Route], Found)
    ).
walk(on(_, Act), Place, Route, Found) :-        % a container, which mostly holds the project at hand
    arg(3, Place, [docker|_]),
    !,
    ( Act = within(_, Inner) -> true ; Inner = Act ),
    walk(Inner, Place, Route, Found).
walk(Act, Place, Route, Found) :-
    moved(Act, Place, Inner, Elsewhere),
    !,
    walk(Inner, Elsewhere, Route, Found).
walk(Act, Place, Route, Deed-Folder-Cwd-Route) :-
    arg(1, Place, Cwd),
    acts:leads_to(Act, Place, Effect),
    effect_deed(Effect, Cwd, Deed, Folder).

moved(at(Cwd, Act), place(_, Input, Trail), Act, place(Cwd, Input, Trail)).
moved(fed(Input, Act), place(Cwd, _, Trail), Act, place(Cwd, Input, Trail)).
moved(unshown(Act), Place, Act, Place).
moved(through(_, Act), Place, Act, Place).
moved(within(Word, Act), place(Cwd, Input, Trail), Act, place(Folder, Input, Trail)) :-
    look(folder(Cwd, Word), Folder).
moved(beside(Name, Act), place(Cwd, Input, Trail), Act, place(Folder, Input, Trail)) :-
    ( look(folder_holding(Cwd, Name), Found) -> Folder = Found ; Folder = Cwd ).

one_of(Acts, Passes, Step, Place, Route, Found) :-
    nth1(Number, Acts, Act),
    link(Number, Passes, Link),
    deeper(Act, Step, Place, [Link|Route], Found).

deeper(Act, Step, place(Cwd, Input, Trail), Route, Found) :-
    length(Trail, Depth),
    Depth < 24,
    walk(Act, place(Cwd, Input, [Step|Trail]), Route, Found).

link(Number, Passes, link(Number, -1, 0, 0, Passes)).

unknown(Name, place(Cwd, _, Trail), Route, unknown(Program)-Cwd-Cwd-Route) :-
    last([Name|Trail], Program).

passes_on(Name, Program, Arguments) :-
    (   programs:passes_on_exit_code(Program)
    ->  \+ ( sub_atom(Program, 0, _, _, docker), member(Word, Arguments), word_like("--detach|-{,i,t,it,ti}d*", Word) )
    ;   is_script_name(Name)
    ).

% Deeds that are effects

effect_deed(pushes(_), Cwd, push, Cwd).
effect_deed(publishes(_), Cwd, publish, Cwd).
effect_deed(erases(_, _), Cwd, erase, Cwd).
effect_deed(Effect, Cwd, Deed, Folder) :-
    changed_path(Effect, Path),
    sub_atom(Path, 0, 1, _, First), memberchk(First, [/, '⟦']),     % not on another machine
    \+ is_no_source(Path, Cwd),
    ( ( Effect = removes(_) ; Effect = removes_tree(_) ), is_throwaway(Path) -> Deed = tidy(Path) ; Deed = edit ),
    ( ( Path == Cwd ; First \== (/) ; look(kind(Path), folder) ) -> Folder = Path ; folder_of(Path, Folder) ).

changed_path(Effect, Path) :-
    Effect =.. [Kind, Path],
    memberchk(Kind, [overwrites, appends, edits, creates, removes, removes_tree, empties, may_remove, rewrites_tree]).
changed_path(discards(State, Path), Path) :- State \== ignored.
changed_path(copies(_, Path), Path).
changed_path(moves(From, To), Path) :- Path = From ; Path = To.

is_no_source(Path, _)   :- sub_atom(Path, 0, _, _, '/dev/') ; sub_atom(Path, _, _, _, '/.git/').
is_no_source(Path, Cwd) :- build_output(Path, Cwd, _, name_alone), \+ pins_versions(Path).
is_no_source(Path, _)   :- look(is_ignored(Path)), \+ look(is_tracked(Path)).

is_throwaway(Path) :-
    base_name(Path, Name),
    programs:throwaway_names(Names),
    ( word_like(Names, Name) -> true ; look(remembered(run_as_script, Path)) ),
    made_in_conversation(call, Path),
    !,
    \+ look(is_tracked(Path)).

pins_versions(Path) :-
    word_like("*.lock|*-lock.json|*-lock.yaml", Path).

%!  disposable(-Endings) is det.
%   How the paths end that a working copy's fingerprint leaves out.

disposable(Endings) :-
    findall(Ending, ( build_ending(Ending), \+ pins_versions(Ending) ), Endings).

% Deeds that programs/tests.pl names

named_deed(Program, Arguments, Deed, Cmd) :-
    ( Program == git -> true ; \+ \+ programs:workflow_deed(Program, _, _) ),
    parse_command(Program, Arguments, '', Cmd),
    ( Named = Cmd ; Program == git, subcommand(Cmd, Named) ),
    arg(1, Named, Name),
    programs:workflow_deed(Name, Pattern, Deed),
    fits(Named, Pattern),
    \+ programs:does_nothing(Name, Named),
    \+ ( Deed == tests, runs_no_test(Program, Arguments, Pattern) ).

runs_no_test(_, Arguments, _) :-
    member(Word, Arguments),
    programs:skips_tests(Word).
runs_no_test(Program, Arguments, Pattern) :-
    options_variable(Program, Variable),
    exports(_, Variable, Text),
    words(Text, Words),
    append(Arguments, Words, All),
    parse_command(Program, All, '', Cmd),
    (   member(Word, Words), programs:skips_tests(Word)
    ;   Variable \== 'PYTEST_ADDOPTS', ( \+ fits(Cmd, Pattern) ; programs:does_nothing(Program, Cmd) )
    ).

options_variable(_, 'PYTEST_ADDOPTS').          % many runners start pytest
options_variable(make, 'MAKEFLAGS').
options_variable(go, 'GOFLAGS').
options_variable(mvn, 'MAVEN_ARGS').

is_own_runner(Name) :-
    wildcard_match("{,*/}bin/test", Name),
    is_script_name(Name).

is_impostor(Name, Program, tests) :-
    is_script_name(Name),
    \+ programs:kept_in_project(Program).

% The project is the one that an option names, or that the tests lie in, or else the one at hand.
named_folder(Deed, Cmd, place(Start, _, _), Folder, Cwd) :-
    Cmd = cmd(Program, _, Operands, Arguments, _),
    (   project_option(Program, Arguments, Word)
    ->  look(folder(Start, Word), Named),
        ( word_like("*.toml|*.xml|*.ini|*justfile", Named) -> folder_of(Named, Cwd) ; Cwd = Named )
    ;   Cwd = Start
    ),
    findall(Below, ( Deed == tests, test_path(Operands, Arguments, Path), look(folder(Cwd, Path), Below) ), Folders),
    ( Folders == [] -> Folder = Cwd ; member(Folder, Folders) ).

project_option(Program, Arguments, Word) :-
    programs:project_options(Program, Names),
    (   Program == git                          % `git commit -C HEAD` names no folder
    ->  parse_command(git, Arguments, '', cmd(_, _, Rest, _, _)), once(append(Own, Rest, Arguments))
    ;   Own = Arguments
    ),
    option_value(Names, Own, Word).

option_value(Names, Arguments, Word) :-
    ( nextto(Name, Word, Arguments) ; member(Joined, Arguments), programs:assignment(Joined, Name, Word) ),
    tables:word_in(Names, Name).

test_path(Operands, Arguments, Word) :-
    member(Word, Operands),
    ( contains_substring(Word, /) ; Word == '..' ),
    \+ has_gap(Word),
    \+ ( nextto(Option, Word, Arguments), programs:names_no_test(Option) ).

% What shows that a deed has succeeded

%!  decides_exit_code(+Turn) is semidet.
%   The call cannot end with exit code 0 unless this deed has succeeded.

decides_exit_code(Turn) :-
    route(Turn, Route),
    all_decide(Route).

%!  shown_to_pass(+Turn, +Later) is semidet.
%   The later deed happens only if this one has succeeded.

shown_to_pass(Turn, Later) :-
    route(Turn, Route),
    route(Later, LaterRoute),
    parting(Route, LaterRoute, [link(_, _, From, To, _)|Below], [link(_, Offset, _, _, _)|_]),
    From =< Offset, Offset < To,
    all_decide(Below).

%!  in_other_command(+Turn, +Later) is semidet.
%   The call could be split between the two.

in_other_command(Turn, Later) :-
    route(Turn, [link(_, Offset, _, _, _)|_]),
    route(Later, [link(_, LaterOffset, _, _, _)|_]),
    Offset \== LaterOffset.

all_decide(Route) :-
    \+ memberchk(link(_, _, _, _, false), Route).

parting([Link|Links], [Other|Others], Rest, OtherRest) :-
    ( Link == Other -> parting(Links, Others, Rest, OtherRest) ; Rest = [Link|Links], OtherRest = [Other|Others] ).

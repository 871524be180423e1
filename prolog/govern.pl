:- module(govern, [workflow_rule/3]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(effects).
:- use_module(govern_deeds).
:- use_module(govern_projects).
:- use_module(look).
:- use_module(paths).
:- use_module(policy).

/** <module> Governing the agent: a deed must be one that the workflow's state allows

The state is the one at the moment of the deed, after whatever the call has done by then. Notes tell the
conversation which events to feed the workflow once the call `has_run`, `has_succeeded` or `has_failed`.
*/

% What the guard on a transition may ask, beside pure.pl
:- multifile workflows:guard_fact/2.

workflows:guard_fact(conversation, project/1).
workflows:guard_fact(conversation, ran/1).      % the command, with an event of the tests
workflows:guard_fact(conversation, said/1).     % the person's words in lower case, with `person_spoke`

%!  workflow_rule(+Call, -Verdict, -Reason) is nondet.

workflow_rule(Call, block, out_of_turn(Deed, Project, Workflow, State, Advice)) :-
    find_deeds(Call),
    \+ too_long_to_follow(Call),
    restricted_deed(Call, Turn, Deed, Project, Workflow),
    once(( events_before(Call, Turn, Workflow, Project, Doubt, Events),
           look(workflow_after(Workflow, Project, Events), [State, Allowed]),
           \+ memberchk(Deed, Allowed)
        )),
    look(way_on(Workflow, State, Deed), Way),
    advice(Doubt, Deed, Way, Advice).
workflow_rule(Call, block, out_of_turn(Deed, Project, Workflow, State, Advice)) :-
    find_deeds(Call),
    too_long_to_follow(Call),
    once(restricted_deed(Call, _, Deed, Project, Workflow)),
    look(workflow_after(Workflow, Project, []), [State|_]),
    Advice = 'it has too many steps to follow, so split it into several calls'.
workflow_rule(Call, note, Note) :-
    find_deeds(Call),
    workflow_note(Call, Note).

policy:says(out_of_turn(Deed, Project, Workflow, State, Advice),
            ['would ', Deed, ' in state `', State, '` of the workflow ', Workflow, ', for ', Project, ': ', Advice]).

restricted_deed(Call, Turn, Deed, Project, Workflow) :-
    deed(Call, Turn, Deed, Project),
    atom(Deed),
    governs(Workflow, Project, Restricted),
    memberchk(Deed, Restricted).

% Each restricted deed has all that came before it played through, since it may vouch for other tests than the last.
too_long_to_follow(Call) :-
    aggregate_all(count, deed(Call, _, _, _), Deeds),
    aggregate_all(count, restricted_deed(Call, _, _, _, _), Restricted),
    Deeds * Restricted > 20_000.

%!  events_before(+Call, +Turn, +Workflow, +Project, -Doubt, -Events) is multi.
%   First those that are known. Then, for each reason to suspect an edit beside them, the same with that edit.

events_before(Call, Turn, _, Project, none, Events) :-
    events_between(Call, 0, Turn, Turn, Project, Events).
events_before(Call, Turn, Workflow, Project, Doubt, Events) :-
    \+ deed(Call, Turn, edit, _),
    suspected_edit(Call, Turn, Workflow, Project, Doubt, Moment),
    events_between(Call, 0, Moment, Turn, Project, Earlier),
    events_between(Call, Moment, Turn, Turn, Project, Later),
    append(Earlier, [edit|Later], Events).

suspected_edit(_, Turn, _, Project, under_way, Turn) :-
    look(edit_under_way(Project)).
suspected_edit(_, _, Workflow, Project, changed, 0) :-
    look(tested_copy(Workflow, Project), Then),
    look(working_copy(Project), Now),
    Now \== Then.
suspected_edit(Call, Turn, _, Project, unknown(Program), Moment) :-
    findall(At-Name, ( deed(Call, At, unknown(Name), Project), At < Turn, in_other_command(At, Turn) ), Unknown),
    last(Unknown, Moment-Program),              % the latest edit would undo the most
    look(repository(Project), _).               % so that a call of its own would show any change

events_between(Call, From, To, Witness, Project, Events) :-
    findall(Event,
            ( deed(Call, Turn, Deed, Project), From < Turn, Turn < To, event_by_then(Deed, Turn, Witness, Event) ),
            Events).

event_by_then(tests(Command), Turn, Witness, Event) :-
    ( Name = tests_run ; shown_to_pass(Turn, Witness), Name = tests_passed ),
    test_event(Name, Command, Event).
event_by_then(Deed, _, _, Deed) :-
    atom(Deed).

test_event(Name, Command, Event) :-
    atomic_list_concat([Name, Command], ' ', Event).

advice(none, _, Way, Way).
advice(changed, _, Way, Advice) :-
    format(atom(Advice), 'files have changed since the tests passed; ~w', [Way]).
advice(under_way, _, Way, Advice) :-
    format(atom(Advice), 'another call is changing files, so let it end, and then ~w', [Way]).
advice(unknown(Program), Deed, _, Advice) :-
    format(atom(Advice), '~w might change files first, so run it in one call, and ~w in the next', [Program, Deed]).

% What the call tells the workflow

workflow_note(Call, -(has_succeeded, read, '')) :-
    once(( reads(Call, _) ; searches(Call, _, _, _) )).
workflow_note(Call, -(has_succeeded, plan, '')) :-
    called(Call, Tool, Arguments, _, _),
    memberchk(Tool, [todo, todo_list]),
    Arguments \== [].
workflow_note(Call, -(ran, run_as_script, Path)) :-
    uses(Call, Path),
    base_name(Path, Name),
    once(( runs(Call, [_, Script|_]), base_name(Script, Name) )).
workflow_note(Call, -(When, Event, Project)) :-
    deed(Call, Turn, Deed, Project),
    event(Deed, Call, Turn, When, Event).
workflow_note(Call, -(tested_copy, Project, Digest)) :-     % what the call leaves may not be what it tested
    deed(Call, Turn, tests(_), Project),
    once(( argument(Call, background, true) ; deed(Call, Later, unknown(_), Project), Later > Turn )),
    look(working_copy(Project), Digest).
workflow_note(Call, -(untidied_copy, Project, Digest)) :-   % if this was tested, what the call leaves counts as tested
    setof(Path, Turn^deed(Call, Turn, tidy(Path), Project), _),
    \+ deed(Call, _, unknown(_), Project),
    \+ \+ ( governs(Workflow, Project, _), look(tested_copy(Workflow, Project), _) ),
    look(working_copy(Project), Digest).

event(tests(Command), _, Turn, When, Event) :-
    (   When-Name = has_run-tests_run
    ;   decides_exit_code(Turn), member(When-Name, [has_succeeded-tests_passed, has_failed-tests_failed])
    ),
    test_event(Name, Command, Event).
event(edit, Call, _, When, edit) :-             % a command or a script may fail half-way
    ( ( argument(Call, command, _) ; argument(Call, code, _) ) -> When = has_run ; When = has_succeeded ).
event(Deed, _, _, has_succeeded, Deed) :-
    memberchk(Deed, [commit, push, publish, erase]).

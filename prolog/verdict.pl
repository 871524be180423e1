:- module(verdict, [judge/2, perceive/2, finding/3, finding/4, excepted/2, strictest_first/2, bounded/1]).
:- use_module(library(lists), [member/2]).
:- use_module(acts).
:- use_module(capabilities).
:- use_module(effects).
:- use_module(govern).
:- use_module(guest_rules).
:- use_module(lessons).
:- use_module(look).
:- use_module(memory).
:- use_module(operator_rules).
:- use_module(order).
:- use_module(paths).
:- use_module(policy).
:- use_module(provenance).
:- use_module(refusals).
:- use_module(secrets).
:- use_module(serving).
:- use_module(triggers).

/** <module> The decision: find the effects of a call, then every rule that fires on them */

% A 1 MB command takes about a third of this.
most_inferences(30_000_000).

%!  judge(+Question, -Answer) is det.
%   Question is the call's tool, arguments, folder and traits. Answer is its findings, strictest first,
%   and its notes. It holds lists only: janus never frees the parts of a tuple that it gives to Python.

judge(Question, Answer) :-
    (   catch(bounded(answer(Question, Found)), error(python_error('TooComplex', _), _),
              too_complex('it names too many files', Found))
    ->  Answer = Found
    ;   in_force(_), bounded(( retractall(in_force(_)), answer(Question, _) ))
    ->  throw(error(format('one of the operator\'s rules takes too many steps', []), _))
    ;   too_complex('it takes too many steps', Answer)
    ).

too_complex(Limit, [[Finding], []]) :-
    told(block-too_complex(Limit), Finding).

%!  bounded(:Goal) is semidet.
%   Runs Goal and takes back whatever it asserts. Fails if it takes too many steps.

:- meta_predicate bounded(0).

bounded(Goal) :-
    most_inferences(Limit),
    snapshot(call_with_inference_limit(Goal, Limit, Result)),
    Result \== inference_limit_exceeded.

%!  perceive(+Question, -Kinds) is det.
%   Makes the call's effects facts, each as soon as it is found, so that a command can run a script that
%   an earlier one wrote. Kinds are the kinds of effect found.

perceive(Question, Kinds) :-
    b_setval(agel_call, Question),
    findall(Found, ( effect(call, Effect), taken_in(Effect, Found) ), All),
    commands_and_kinds(All, Commands, Repeated),
    sort(Repeated, Kinds),
    b_setval(agel_commands, Commands).

taken_in(runs(Words), Words) :- !.
taken_in(Effect, Kind) :-
    ( effect_fact(Effect, call, Fact) -> true ; domain_error(effect, Effect) ),
    \+ effects:Fact,
    assertz(effects:Fact),
    functor(Effect, Kind, _),
    ( ordered(Kind) -> note_order(Kind, Effect) ; true ).

commands_and_kinds([], [], []).
commands_and_kinds([Found|All], Commands, Kinds) :-
    (   atom(Found)
    ->  Kinds = [Found|MoreKinds], commands_and_kinds(All, Commands, MoreKinds)
    ;   Commands = [Found|MoreCommands], commands_and_kinds(All, MoreCommands, Kinds)
    ).

answer(Question, [Findings, Notes]) :-
    perceive(Question, Kinds),
    findall(Verdict-Reason, finding(triggered(Kinds), call, Verdict, Reason), Found),
    notes_apart(Found, Fired, Notes, Refusals),
    findings(Fired, Findings, Refusals).

notes_apart([], [], Notes, Notes).
notes_apart([Verdict-Item|Found], Fired, Notes, Rest) :-
    (   Verdict == note
    ->  row(Item, Note), Notes = [Note|More], notes_apart(Found, Fired, More, Rest)
    ;   Fired = [Verdict-Item|More], notes_apart(Found, More, Notes, Rest)
    ).

findings([], [], []) :- !.
findings(Fired, Findings, Refusals) :-
    findall(Finding, ( strictest_first(Fired, Pair), told(Pair, Finding) ), Findings),
    findall([refused, refused, Key], ( member(ask-Reason, Fired), refusal(Reason, Key) ), Refusals).

strictest_first(Found, Verdict-Reason) :-
    sort(Found, Distinct),
    member(Verdict, [block, ask, warn]),
    member(Verdict-Reason, Distinct).

%!  finding(+Call, ?Verdict, ?Reason) is nondet.
%!  finding(+Rules, +Call, ?Verdict, ?Reason) is nondet.
%   Rules says which built-in ones to try: `as_written`, `triggered(Kinds)` or `not_built_in`.

finding(Call, Verdict, Reason) :-
    finding(as_written, Call, Verdict, Reason).

finding(Rules, Call, Verdict, Reason) :-
    fires(Rules, Call, Verdict, Reason),
    ( Verdict == note -> true ; \+ excepted(Call, Reason), \+ is_hearsay(Call, Verdict) ).
finding(_, Call, Verdict, Reason) :-
    trait(Call, has_history),
    (   Verdict = block, Reason = refused(Target), repeats_refusal(Call, asks(Call), Target)
    ;   Verdict = ask, keeps_failing(Call, Reason)
    ).

fires(triggered(Kinds), Call, Verdict, Reason) :- triggered(Kinds, Call, Verdict, Reason).
fires(as_written, Call, block, Reason)         :- block(Call, Reason).
fires(as_written, Call, ask, Reason)           :- ask(Call, Reason).
fires(as_written, Call, warn, Reason)          :- warn(Call, Reason).
fires(_, Call, Verdict, Reason) :-
    (   in_force(Policy), operator_rule(Policy, Call, Verdict, Reason)
    ;   guest_rule(Call, Verdict, Reason)
    ;   lesson_rule(Call, Verdict, Reason)
    ;   trait(Call, governed), workflow_rule(Call, Verdict, Reason)
    ;   trait(Call, on_server), server_rule(Call, Verdict, Reason)
    ;   trait(Call, has_read_outside),
        (   trait(Call, gated), gate_rule(Call, Verdict, Reason)
        ;   trait(Call, has_seen_secrets), Verdict = note, seen_secret_note(Call, Reason)
        )
    ).

excepted(Call, Reason) :-
    in_force(Policy),
    Policy:except(Call, Reason).
excepted(Call, Reason) :-
    needs_sight(Reason),
    trait(Call, guarded_locally),
    \+ ( in_force(Policy), operator_rule(Policy, Call, _, Reason) ).    % a room's own may share the name

% A caller's account of its call may know what a script would do, but is too loose to ask or warn on.
is_hearsay(Call, Verdict) :-
    Verdict \== block,
    trait(Call, account).

asks(Call, Reason) :-
    fires(as_written, Call, ask, Reason),
    \+ excepted(Call, Reason).

policy:says(guard_error(Fault), ['could not be judged, because of this fault: ', Fault]).
policy:says(refused(_), ['tries again what the person has just refused']).

told(Verdict-Reason, [Verdict, Rule, Targets, Sentence]) :-
    ( compound(Reason) -> compound_name_arguments(Reason, Name, Arguments) ; Name = Reason, Arguments = [] ),
    format(atom(Rule), '~w', [Name]),
    findall(Target, ( member(Argument, Arguments), format(atom(Target), '~w', [Argument]) ), Targets),
    (   ( in_force(Policy), Policy:says(Reason, Words) ; says(Reason, Words) )
    ->  true
    ;   atomic_list_concat(Targets, ', ', Listed),
        ( Listed == '' -> Words = ['goes against one of the operator\'s rules']
        ; Words = ['goes against one of the operator\'s rules: ', Listed]
        )
    ),
    with_output_to(atom(Sentence), forall(member(Word, Words), write(Word))).

%!  enforce(+Policy, +Landmarks, -Done) is det.

enforce(Policy, Landmarks, true) :-
    put_in_force(Policy),
    places:set_landmarks(Landmarks).

%!  any_withheld(+Paths, -Answer) is det.
%   Whether reading one of these would be stopped.

any_withheld(Paths, Answer) :-
    (   member(Path, Paths),
        (   secret(Path), \+ excepted(call, reads_secret(Path))
        ;   in_force(Policy), withholds(Policy, Path)
        ;   guest_withholds(Path)
        )
    ->  Answer = @(true)
    ;   Answer = @(false)
    ).

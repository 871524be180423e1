:- module(refusals, [refusal/2, repeats_refusal/3]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).

/** <module> A person's no, which holds through every tool until they speak again

A no is remembered as a concern and a scope: `change` or `reveal` with a path, or else the rule's name
with the kind of thing that it is about, so that rewording the command does not get round it.
*/

%!  refusal(+Reason, -Memory) is det.

refusal(Reason, Memory) :-
    concern(Reason, Concern, Scope),
    atomic_list_concat([Concern, Scope], '\t', Memory).

concern(Reason, Concern, Scope) :-
    Reason =.. [Rule|Targets],
    (   member(Scope, Targets), atom(Scope), is_path(Scope)
    ->  ( path_concern(Rule, Known) -> Concern = Known ; Concern = Rule )
    ;   Concern = Rule,
        ( Targets = [Kind, _] -> format(atom(Scope), '~w', [Kind]) ; Scope = any )
    ).

path_concern(only_copy, change).
path_concern(system_file, change).
path_concern(ssh_setup, change).
path_concern(overwrites_secret, change).
path_concern(uncommitted_work, discard).
path_concern(reads_secret, reveal).
path_concern(sends_secret, reveal).
path_concern(exposes_secret, reveal).

%!  repeats_refusal(+Call, :Asks, -Target) is nondet.
%   Asks gives the reasons for which the call would be put to a person.

:- meta_predicate repeats_refusal(+, 1, -).

repeats_refusal(Call, Asks, Target) :-
    refused(Refused, Where),
    (   call(Asks, Reason),
        concern(Reason, Concern, Target),
        alike(Concern, Refused),
        overlaps(Target, Where)
    ;   Refused == change,                      % even where the conversation would by now allow it
        ( destroys(Call, Target) ; edits(Call, Target) ; moves(Call, Target, _) ),
        inside(Target, Where)
    ).

refused(Concern, Scope) :-
    look(all_remembered(refused), Memories),
    member(Memory, Memories),
    atomic_list_concat([Concern|Parts], '\t', Memory),
    atomic_list_concat(Parts, '\t', Scope).

alike(Concern, Concern).
alike(change, discard).
alike(discard, change).

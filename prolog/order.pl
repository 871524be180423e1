:- module(order, [ordered/1, note_order/2, done_before/4]).
:- use_module(tables).

/** <module> Which of a call's effects comes first, for the few rules that it matters to */

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

:- dynamic first_done/3.

ordered("creates copies moves saves_work overwrites removes removes_tree discards makes").

%!  note_order(+Kind, +Effect) is det.

note_order(Kind, Effect) :-
    ( subject(Effect, Found) -> Subject = Found ; arg(1, Effect, Subject) ),
    flag(agel_order, Turn, Turn + 1),
    assertz(first_done(Subject, Kind, Turn)).

subject(discards(_, Path), Path).
subject(saves_work(State, Path), State-Path).

%!  done_before(+Kind, +Subject, +LaterKinds, +LaterPath) is semidet.
%   An effect of this kind on Subject, which is mostly a path, comes before any of those kinds on LaterPath.

done_before(Kind, Subject, LaterKinds, LaterPath) :-
    once(first_done(Subject, Kind, Turn)),
    \+ ( first_done(LaterPath, Other, OtherTurn), OtherTurn < Turn, memberchk(Other, LaterKinds) ).

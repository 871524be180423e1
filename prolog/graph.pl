:- module(graph, [triple/3, reaches/3]).
:- use_module(graph_store).
:- use_module(graph_values).

/** <module> The knowledge graph, as rules and questions see it

    ?- reaches(Blocker, blocks, 'TASK-001').
    ?- triple('report.pdf', made_by, Who).
*/

%!  triple(?Subject, ?Relation, ?Object) is nondet.

triple(Subject, Relation, Object) :-
    as_texts([Subject-S, Relation-R, Object-O], Open),
    edge(S, R, O),
    as_values(Open).

%!  reaches(?From, ?Relation, ?To) is nondet.
%   One or more steps of one relation lead from From to To. The search is tabled, in graph_store.pl.

reaches(From, Relation, To) :-
    as_texts([From-F, Relation-R, To-T], Open),
    connected(F, R, T),
    as_values(Open).

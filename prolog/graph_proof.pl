:- module(graph_proof, [graph_step/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(graph_store).
:- use_module(graph_values).

/** <module> Why a goal of the knowledge graph holds: the facts, each with its source and day */

most_links(10).                                 % of a longer path, only the ends are shown

%!  graph_step(+Goal, -Step) is semidet.
%   A step as in proof.pl, for a goal that has succeeded.

graph_step(triple(Subject, Relation, Object), step(fact, triple(Subject, Relation, Object), from(Origin), [])) :-
    as_texts([Subject-S, Relation-R, Object-O], []),
    origin(S, R, O, Source-Time),
    format_time(atom(Day), '%F', Time),
    atomic_list_concat([Source, Day], ', ', Origin).
graph_step(reaches(From, Relation, To), step(rule, reaches(From, Relation, To), '', Steps)) :-
    as_texts([From-F, Relation-R, To-T], []),
    shortest_path(F, R, T, Links),
    abridged(Links, Shown),
    findall(Step, ( member(Link, Shown), link_step(Link, Relation, Step) ), Steps).

link_step(Start-End, Relation, Step) :-
    as_values([Subject-Start, Object-End]),
    graph_step(triple(Subject, Relation, Object), Step).
link_step(more(Count), _, step(test, more_steps(Count), '', [])).

abridged(Links, Shown) :-
    length(Links, Length),
    most_links(Most),
    (   Length > Most
    ->  Half is Most // 2, Left is Length - Most,
        length(First, Half), length(Skipped, Left),
        append(First, Later, Links), append(Skipped, Last, Later),
        append(First, [more(Left)|Last], Shown)
    ;   Shown = Links
    ).

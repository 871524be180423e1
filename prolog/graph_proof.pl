:- module(graph_proof, [graph_step/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(graph).

/** <module> Why a goal of the knowledge graph holds: the facts, each with its source and day */

most_links(10).                                 % of a longer path, only the ends are shown

%!  graph_step(+Goal, -Step) is semidet.
%   A step as in proof.pl, for a goal that has succeeded.

graph_step(triple(Subject, Relation, Object), step(fact, triple(Subject, Relation, Object), from(Origin), [])) :-
    graph:texts([Subject-S, Relation-R, Object-O], []),
    graph:python(graph:origin(S, R, O), Found),
    ( Found = Source-Time -> format_time(atom(Day), '%F', Time), atomic_list_concat([Source, Day], ', ', Origin) ; Origin = '' ).
graph_step(reaches(From, Relation, To), step(rule, reaches(From, Relation, To), '', Steps)) :-
    graph:texts([From-F, Relation-R, To-T], []),
    shortest_path(F, R, T, Links),
    abridged(Links, Shown),
    findall(Step, ( member(Link, Shown), link_step(Link, Relation, Step) ), Steps).

link_step(Start-End, Relation, Step) :-
    graph:values([Subject-Start, Object-End]),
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

% Breadth first from From, and only among what leads to To.
shortest_path(From, Relation, To, Links) :-
    trie_new(Before),
    call_cleanup(( spread([From], Relation, To, Before), links_back(To, From, Before, [], Links) ), trie_destroy(Before)).

spread(Nodes, Relation, To, Before) :-
    (   member(Node, Nodes), graph:step(backward, Relation, To, Node)
    ->  trie_insert(Before, To, Node)
    ;   findall(Next, ( member(Node, Nodes), graph:step(forward, Relation, Node, Next), \+ trie_lookup(Before, Next, _),
                        graph:connected(Next, Relation, To), trie_insert(Before, Next, Node)
                      ),
                Reached),
        Reached \== [],
        spread(Reached, Relation, To, Before)
    ).

links_back(Node, From, Before, Later, Links) :-
    trie_lookup(Before, Node, Previous),
    ( Previous == From -> Links = [From-Node|Later] ; links_back(Previous, From, Before, [Previous-Node|Later], Links) ).

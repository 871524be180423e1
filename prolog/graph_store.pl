:- module(graph_store, [edge/3, connected/3, shortest_path/4, origin/4]).
:- use_module(library(lists), [member/2, reverse/2]).

/** <module> Searching the graph's facts, in which every value is an atom

The facts stay in the store, and are looked up as they are needed. A relation that one question keeps asking
about is loaded whole. Such relations, and all that can be reached from an entity, are tabled until the graph
changes.

The tables belong to an engine of their own. So every thread shares them, no step limit can leave one half made,
and a rule's verdict does not depend on whether they were filled before.
*/

most_tabled(2_000_000).                         % entities and facts, of about 100 bytes each

%!  edge(?Subject, ?Relation, ?Object) is nondet.

edge(Subject, Relation, Object) :-
    (   var(Relation)
    ->  open_graph, stored(Subject, Relation, Object)
    ;   ( atom(Object), var(Subject) -> Way = backward ; Way = forward ),
        way(Way, Start-End, Subject-Object),
        aside(index(asking(Way, Relation), [Start], Index)),
        step(Index, Start, End)
    ).

%!  connected(?From, ?Relation, ?To) is nondet.

connected(From, Relation, To) :-
    (   var(Relation)
    ->  each_once(Relation, ( atom(To) -> edge(_, Relation, To) ; edge(From, Relation, _) )),
        connected(From, Relation, To)
    ;   var(From), var(To)
    ->  each_once(From, edge(From, Relation, _)),
        connected(From, Relation, To)
    ;   aside(search_between(From, Relation, To, Way, Before)),
        way(Way, _-End, From-To),
        trie_gen(Before, End)
    ).

%!  shortest_path(+From, +Relation, +To, -Links) is semidet.

shortest_path(From, Relation, To, Links) :-
    aside(search_between(From, Relation, To, Way, Before)),
    way(Way, Start-End, From-To),
    links_back(End, Start, Way, Before, FromEnd),
    ( Way == forward -> reverse(FromEnd, Links) ; Links = FromEnd ).

links_back(Node, Start, Way, Before, [Link|Links]) :-
    trie_lookup(Before, Node, Previous),
    way(Way, Previous-Node, Link),
    ( Previous == Start -> Links = [] ; links_back(Previous, Start, Way, Before, Links) ).

%!  origin(+Subject, +Relation, +Object, -Origin) is semidet.
%   Origin is `Source-Time`.

origin(Subject, Relation, Object, Source-Time) :-
    python(graph:origin(Subject, Relation, Object), Source-Time).

way(forward,  Subject-Object, Subject-Object).
way(backward, Object-Subject, Subject-Object).

each_once(Value, Goal) :-
    findall(Value, Goal, All),
    sort(All, Distinct),
    member(Value, Distinct).

% Searching, in the engine

search_between(From, Relation, To, Way, Before) :-
    ( ( var(To) ; atom(From), current_table(search(forward, Relation, From, _), _) ) -> Way = forward ; Way = backward ),
    way(Way, Start-_, From-To),
    search(Way, Relation, Start, Before).

:- table search/4, pairs/3.

% Before maps each entity that can be reached to the one before it, on a shortest path.
search(Way, Relation, Start, Before) :-
    python(graph:check_time(), _),
    trie_new(Before),
    spread([Start], asking(Way, Relation), Before),
    count_tabled(Before).

spread([], _, _) :- !.
spread(Nodes, LastIndex, Before) :-
    index(LastIndex, Nodes, Index),
    findall(Next, ( member(Node, Nodes), step(Index, Node, Next), \+ trie_lookup(Before, Next, _), trie_insert(Before, Next, Node) ),
            Reached),
    spread(Reached, Index, Before).

% The quicker way to take a step from each of these nodes.
index(loaded(Pairs), _, loaded(Pairs)).
index(asking(Way, Relation), Nodes, Index) :-
    (   ( current_table(pairs(Way, Relation, _), _) ; length(Nodes, Count), python(graph:is_asked_often(Relation, Count), @(true)) )
    ->  once(pairs(Way, Relation, Pairs)), Index = loaded(Pairs)
    ;   Index = asking(Way, Relation)
    ).

pairs(Way, Relation, Pairs) :-
    way(Way, First-Second, subject-object),
    python(graph:pairs(Relation, First, Second), Rows),
    trie_new(Pairs),
    forall(member(Pair, Rows), ignore(trie_insert(Pairs, Pair))),
    count_tabled(Pairs).

step(loaded(Pairs), Start, End) :-
    trie_gen(Pairs, Start-End).
step(asking(Way, Relation), Start, End) :-
    way(Way, Start-End, Subject-Object),
    stored(Subject, Relation, Object).

stored(Subject, Relation, Object) :-
    findall(Text, ( member(Part, [Subject, Relation, Object]), ( var(Part) -> Text = '' ; Text = Part ) ), [S, R, O]),
    python(graph:matching(S, R, O), Rows),
    member(-(Subject, Relation, Object), Rows).

count_tabled(Trie) :-
    trie_property(Trie, value_count(Count)),
    flag(agel_graph_tabled, Old, Old + Count + 10).

% A fault comes out in its own words, without Python's traceback.
python(Question, Answer) :-
    catch(janus:py_call('agel.prolog.bridge':Question, Found), error(python_error(_, Fault), _),
          ( janus:py_call(Fault:'__str__'(), Words), throw(error(format('~w', [Words]), _)) )),
    Answer = Found.

% The engine, and keeping its tables current

aside(Goal) :-
    open_graph,
    ( is_engine(graph_searches) -> true ; engine_create(_, serve, _, [alias(graph_searches)]) ),
    engine_post(graph_searches, Goal, Outcome),
    ( Outcome = fault(Error) -> throw(Error) ; Outcome = Goal ).

serve :-
    forall(( repeat, engine_fetch(Goal) ), ( outcome(Goal, Outcome), engine_yield(Outcome) )).

outcome(Goal, Outcome) :-
    drop_outdated_tables,
    ( catch(( Goal, Outcome = Goal ), Error, Outcome = fault(Error)) -> true ; Outcome = failed ).

drop_outdated_tables :-
    get_flag(agel_graph_edition, Edition),
    get_flag(agel_graph_tabled, Count),
    (   get_flag(agel_tables_edition, Edition), most_tabled(Most), Count < Most
    ->  true
    ;   abolish_private_tables,
        set_flag(agel_tables_edition, Edition),
        flag(agel_graph_dropped, Old, Old + Count),
        set_flag(agel_graph_tabled, 0),
        free_dropped_tries
    ).

% Only this frees a trie, and nothing else would prompt it.
free_dropped_tries :-
    ( get_flag(agel_graph_dropped, Count), most_tabled(Most), Count >= Most -> set_flag(agel_graph_dropped, 0), garbage_collect_atoms ; true ).

%!  open_graph is det.
%!  close_graph(-Done) is det.
%   A question's first look at the graph asks whether it has changed. The bridge closes it before the next one.

open_graph :-
    (   get_flag(agel_graph_is_open, true)
    ->  true
    ;   python(open_graph(), Edition),
        set_flag(agel_graph_edition, Edition),
        set_flag(agel_graph_is_open, true)
    ).

close_graph(true) :-
    set_flag(agel_graph_is_open, false).

:- module(graph, [triple/3, reaches/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).

/** <module> The knowledge graph, as rules and questions see it

    ?- reaches(Blocker, blocks, 'TASK-001').
    ?- triple('report.pdf', made_by, Who).

The facts stay in the store, and are looked up as they are needed. A relation that one question keeps asking
about is loaded whole. That, and the tables, last until the graph changes. They are kept in tries, because
the snapshot that a decision runs in would take clauses back.

Inside this module every value is an atom, as in the store. Outside it, `8080` and `0.5` are numbers.
*/

%!  triple(?Subject, ?Relation, ?Object) is nondet.

triple(Subject, Relation, Object) :-
    as_stored(edge(S, R, O), [Subject-S, Relation-R, Object-O]).

%!  reaches(?From, ?Relation, ?To) is nondet.
%   One or more steps of one relation lead from From to To.

reaches(From, Relation, To) :-
    as_stored(connected(F, R, T), [From-F, Relation-R, To-T]).

connected(From, Relation, To) :-
    (   var(Relation)
    ->  each_once(Relation, ( atom(To) -> edge(_, Relation, To) ; edge(From, Relation, _) )),
        connected(From, Relation, To)
    ;   atom(To)
    ->  once(linked(backward, Relation, To, _)),        % one whole table then answers for every From
        linked(backward, Relation, To, From)
    ;   ( atom(From) -> true ; each_once(From, edge(From, Relation, _)) ),
        linked(forward, Relation, From, To)
    ).

:- table linked/4 as subsumptive.

linked(Way, Relation, Start, End) :- step(Way, Relation, Start, End).
linked(Way, Relation, Start, End) :- linked(Way, Relation, Start, Middle), step(Way, Relation, Middle, End).

each_once(Value, Goal) :-
    findall(Value, Goal, All),
    sort(All, Distinct),
    member(Value, Distinct).

% Values

as_stored(Goal, Pairs) :-
    open_graph,
    texts(Pairs, Open),
    call(Goal),
    values(Open).

texts([], []).
texts([Value-Text|Pairs], Open) :-
    (   var(Value) -> Open = [Value-Text|More]
    ;   atom(Value) -> Value \== '', Text = Value, Open = More
    ;   atomic(Value) -> format(atom(Text), '~w', [Value]), Text \== '', Open = More
    ;   throw(error(unquoted_name, _))
    ),
    texts(Pairs, More).

values([]).
values([Value-Text|Pairs]) :-
    ( plain_number(Text, Number) -> Value = Number ; Value = Text ),
    values(Pairs).

% Only one that would be written the same way again: `007` and `1.10` are names.
plain_number(Text, Number) :-
    atom_number(Text, Number),
    ( integer(Number) ; float(Number), float_class(Number, Class), memberchk(Class, [normal, zero]) ),
    format(atom(Text), '~w', [Number]),
    !.

%!  graph_argument(+Body, -Argument) is nondet.
%!  unquoted_name(+Body, -Term) is nondet.
%   Prolog reads `TASK-001` as a variable minus one.

graph_argument(Body, Argument) :-
    sub_term(Goal, Body),
    ( subsumes_term(triple(_, _, _), Goal) ; subsumes_term(reaches(_, _, _), Goal) ),
    arg(_, Goal, Argument).

unquoted_name(Body, Term) :-
    graph_argument(Body, Term),
    compound(Term),
    compound_name_arity(Term, Sign, 2),
    memberchk(Sign, [-, /, :, '.']).

:- multifile prolog:error_message//1.
prolog:error_message(unquoted_name) -->
    [ 'a name with a capital letter or punctuation must be in quotes, as in \'TASK-001\'' ].

% The store

edge(Subject, Relation, Object) :-
    (   atom(Relation), atom(Subject) -> step(forward, Relation, Subject, Object)
    ;   atom(Relation), atom(Object)  -> step(backward, Relation, Object, Subject)
    ;   asked([Subject, Relation, Object], Rows)
    ->  member(-(Subject, Relation, Object), Rows)
    ;   step(forward, Relation, Subject, Object)
    ).

step(Way, Relation, Start, End) :-
    loaded(Loaded),
    (   trie_lookup(Loaded, Way-Relation, Pairs)
    ->  trie_gen(Pairs, Start-End)
    ;   way(Way, Start-End, Subject-Object),
        (   asked([Subject, Relation, Object], Rows)
        ->  member(-(Subject, _, Object), Rows)
        ;   load(Way, Relation, Pairs), trie_insert(Loaded, Way-Relation, Pairs), trie_gen(Pairs, Start-End)
        )
    ).

way(forward,  Subject-Object, Subject-Object).
way(backward, Object-Subject, Subject-Object).

asked(Parts, Rows) :-
    findall(Text, ( member(Part, Parts), ( var(Part) -> Text = '' ; Text = Part ) ), Pattern),
    Question =.. [matching|Pattern],
    python(graph:Question, Rows),
    Rows \== @(none).

load(Way, Relation, Pairs) :-
    way(Way, First-Second, subject-object),
    python(graph:pairs(Relation, First, Second), Rows),
    trie_new(Pairs),
    forall(member(Pair, Rows), ignore(trie_insert(Pairs, Pair))).

% A fault comes out in its own words, without Python's traceback.
python(Question, Answer) :-
    catch(janus:py_call('agel.prolog.bridge':Question, Answer), error(python_error(_, Fault), _),
          ( janus:py_call(Fault:'__str__'(), Words), throw(error(format('~w', [Words]), _)) )).

:- dynamic loaded/1.
:- initialization(( trie_new(Trie), asserta(loaded(Trie)) )).

most_table_bytes(100_000_000).

%!  open_graph is det.
%!  close_graph(-Done) is det.
%   The first look at the graph drops what is out of date. The bridge closes it before the next question.

open_graph :-
    get_flag(agel_graph_is_open, true),
    !.
open_graph :-
    python(open_graph(), Edition),
    (   get_flag(agel_graph_edition, Edition)
    ->  true
    ;   loaded(Loaded),
        forall(trie_gen(Loaded, Key, Pairs), ( trie_delete(Loaded, Key, _), trie_destroy(Pairs) )),
        set_flag(agel_graph_edition, Edition)
    ),
    (   nb_current(agel_tables_edition, Edition),       % each thread has tables of its own
        statistics(table_space_used, Bytes), most_table_bytes(Most), Bytes < Most
    ->  true
    ;   abolish_module_tables(graph),
        nb_setval(agel_tables_edition, Edition)
    ),
    set_flag(agel_graph_is_open, true).

close_graph(true) :-
    set_flag(agel_graph_is_open, false).

:- module(program_graph, [built_in_clauses/1, vocabulary/1, descents/1, scope_clauses/4]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [append/3, member/2, same_length/2, select/3]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(library(occurs), [occurrences_of_var/3, sub_term/2]).
:- use_module(library(prolog_code), [extend_goal/3]).
:- use_module(effects, [effect_fact/3]).
:- use_module(guest_loading, []).
:- use_module(operator_rules, [rule_head/1]).
:- use_module(programs, [program_table/1]).
:- use_module(pure, [pure_body/4]).
:- use_module(rule_checks, [check_term/2]).
:- use_module(rule_files, [as_stored/2, message/2]).
:- use_module(rule_index, [simple_form/3]).
:- autoload(library(prolog_xref), [xref_public_list/3]).

/** <module> Clauses as the edges of a graph, for engine/program_graph to analyse

Rules are read here, and never run. A clause becomes the row
`[Source, Line, Head, Body, Reason, Pattern, Effects, Start]`, where a predicate is `[Module, 'name/arity', Kind]`.
Start is `at_once` if the first condition only passes variables on. Body is a tree:

| [goal, Predicate] | a call                                                         |
| [all, Parts]      | a conjunction; likewise `any`                                  |
| [not, Part]       | a negation                                                     |
| [try, Part]       | a call whose failure does not fail the clause, as in findall   |
| [never, Why]      | cannot hold. Why is empty where that is meant, as in `!, fail` |
*/

% Effects that only the parsers in engine/perceive report, so that no clause names them.
parsed(replicates).

%!  descents(-Pairs) is det.
%   Built-in predicates, each with one that it negates and that leads back to it, but only with a smaller argument.

descents([ ['command_line:condition/4', 'command_line:meets/3'],        % "!word" becomes "word"
           ['workflows:holds/3', 'workflows:holds/3'],                  % a part of the guard
           ['programs:act/3', 'programs:keeps_crontab/2']               % a command earlier in the pipe
         ]).

% The built-in clauses

%!  built_in_clauses(-Rows) is det.

built_in_clauses(Rows) :-
    findall([File, Line|Edge],
            ( is_built_in(Module),
              current_predicate(_, Module:Head),
              \+ predicate_property(Module:Head, imported_from(_)),
              clause(Module:Head, Body, Clause),
              clause_property(Clause, file(File)),
              clause_property(Clause, line_count(Line)),
              edge(Module, Head, Body, Edge)
            ),
            All),
    sort(All, Rows).

is_built_in(Module) :-
    module_property(program_graph, file(Own)),
    file_directory_name(Own, Folder),
    module_property(Module, file(File)),
    File \== Own,
    file_directory_name(File, Folder).

%!  vocabulary(-Indicators) is det.

vocabulary(Indicators) :-
    module_property(vocabulary, exports(Words)),
    findall(Indicator, ( member(Word, Words), format(atom(Indicator), '~q', [Word]) ), Indicators).

% Rules as text

%!  scope_clauses(+Scope, +Origin, +Sources, -Answer) is det.
%   Sources lists the `[Source, Text]` that share their helpers. Answer is `[Rows, Faults]`, and a fault is
%   `[Source, Line, Kind, Message]`. Only the heads are asserted, in a module that lasts for this call.

scope_clauses(Scope, Origin, Sources, Answer) :-
    atom_concat('rules of ', Scope, Module),
    in_temporary_module(Module, prepare(Module, Origin), program_graph:read_scope(Module, Origin, Sources, Answer)).

prepare(Module, Origin) :-
    once(( member(Origin-Base, [operator-vocabulary, learned-lessons]) ; Base = pure )),
    set_module(Module:base(Base)),
    forall(rule_head(Indicator), dynamic(Module:Indicator)).

read_scope(Module, Origin, Sources, [Rows, Faults]) :-
    findall(Item, ( member([Source, Text], Sources), item_in(Text, Source, Module, Origin, Item) ), Read),
    findall(Item,
            (   member(Item, Read)
            ;   member(clause(Source, Line, Head, Body), Read),     % now that every head is known
                catch(( edge(Module, Head, Body, Edge), Item = row([Source, Line|Edge]) ),
                      Error, Item = fault(Source, Line, Error))
            ),
            Items),
    findall(Row, member(row(Row), Items), Rows),
    findall([Source, Line, Kind, Message],
            ( fault(Items, Module, Origin, Source, Line, Kind, Error), message(Error, Message) ),
            Faults).

fault(Items, _, _, Source, Line, Kind, Error) :-
    member(fault(Source, Line, Error), Items),
    ( Error = error(syntax_error(_), _) -> Kind = syntax ; Kind = refused ).
fault(Items, Module, Origin, Source, Line, refused, Error) :-
    is_guest(Origin),
    member(clause(Source, Line, _, Body), Items),
    impurity(Module, Body, Error).
fault(Items, Module, operator, Source, Line, refused, Error) :-
    member(clause(Source, Line, _, Body), Items),
    name_in(Body, _, Name, _),
    memberchk(Name, [halt, abort]),
    rule_checks:goal_in(Body, Module, Home:Goal),
    functor(Goal, Name, _, _),
    catch(( rule_checks:check_goal(Home:Goal), fail ), Error, true).
fault(Items, Module, Origin, Source, Line, unused, refused(Format, Arguments)) :-
    memberchk(Origin, [operator, project]),
    findall(Name, ( member(clause(_, _, _, Body), Items), name_in(Body, _, Name, _) ), Names),
    sort(Names, Mentioned),
    member(clause(Source, Line, Head, _), Items),
    catch(rule_checks:doubt(Head, Module, Mentioned, Format, Arguments), error(_, _), fail).

is_guest(imported).
is_guest(project).

item_in(Text, Source, Module, Origin, Item) :-
    setup_call_cleanup(open_string(Text, Stream), term_in(Stream, Module, Line, Read), close(Stream)),
    catch(item(Read, Module, Origin, Source, Line, Item), Error, Item = fault(Source, Line, Error)).

% Reading goes on after a syntax error. Asking for the quasi quotations keeps their parsers from running.
term_in(Stream, Module, Line, Read) :-
    repeat,
    Options = [module(Module), term_position(Position), singletons(Singletons), quasi_quotations(_)],
    catch(read_term(Stream, Term, Options), Error, true),
    (   nonvar(Error)
    ->  Read = unread(Error),
        ( Error = error(_, stream(_, Line, _, _)) -> true ; !, Line = 1 )
    ;   Term == end_of_file
    ->  !, fail
    ;   Read = term(Term, Singletons), stream_position_data(line_count, Position, Line)
    ).

item(unread(Error), _, _, Source, Line, fault(Source, Line, Error)).
item(term(Term, Singletons), Module, Origin, Source, Line, Item) :-
    (   subsumes_term((:- _), Term)
    ->  Term = (:- Directive), declare(Directive, Module, Origin), fail
    ;   catch(( check(Origin, Term, Singletons), fail ), Error, Item = fault(Source, Line, Error))
    ;   ( Term = (_ :- _) -> Written = Term ; Written = (Term :- true) ),
        storable(Written, Stored),
        defines(Stored, Head, Body),
        catch(( is_table(Head) -> true ; assertz(Module:Head) ), error(_, _), system_head(Head)),
        Item = clause(Source, Line, Head, Body)
    ).

storable((Head :- Body), Stored) :-
    callable(Head),
    \+ memberchk(Head, [_:_, (_ :- _), (_ --> _)]),             % check_term/2 has refused these
    as_stored((Head :- Body), Stored).

system_head(Head) :-
    functor(Head, Name, Arity),
    throw(refused('~q/~d is built in and cannot be redefined', [Name, Arity])).

% What a rule asserts may come to hold.
defines((Head :- Body), Head, Body).
defines((_ :- Body), Head, true) :-
    name_in(Body, Goal, Name, 1),
    memberchk(Name, [assert, asserta, assertz]),
    arg(1, Goal, Asserted),
    callable(Asserted),
    ( Asserted = (Head :- _) -> true ; Head = Asserted ),
    callable(Head),
    Head \= _:_.

is_table(Head) :-
    functor(Head, Name, Arity),
    program_table(Name/Arity).

check(learned, _, _) :- !.
check(Origin, Term, Singletons) :-
    check_term(Term, Singletons),
    ( Term = (Head :- _) -> true ; Head = Term ),
    functor(Head, Name, Arity),
    (   is_guest(Origin), guest_loading:not_for_guests(Name/Arity, confirmed, Why)
    ->  throw(refused('~q/~d ~w', [Name, Arity, Why]))
    ;   true
    ).

% A library is not loaded, since that would run it. Its list of exports is read.
declare(Directive, Module, operator) :-
    subsumes_term(use_module(library(_)), Directive),
    !,
    Directive = use_module(Library),
    (   format(atom(Name), '~w', [Library]), \+ sub_atom(Name, _, _, _, '..'),
        xref_public_list(Library, Module, [exports(Exports), silent(true)])
    ->  forall(member(Export, Exports), take_export(Export, Module))
    ;   throw(refused('there is no ~q', [Library]))
    ).
declare(Directive, Module, Origin) :-
    (   is_guest(Origin)
    ->  (   callable(Directive), functor(Directive, Name, 1), memberchk(Name, [dynamic, discontiguous, encoding])
        ->  true
        ;   throw(refused('a project\'s rule file cannot run ~q', [Directive]))
        )
    ;   sub_term(Part, Directive), subsumes_term(_:_, Part)
    ->  true                                                    % other modules stay as they are
    ;   rule_files:directive(Directive, Module)
    ).

take_export(op(Priority, Type, Name), Module) :- !, op(Priority, Type, Module:Name).
take_export(Name//Arity, Module) :- !, Full is Arity + 2, take_export(Name/Full, Module).
take_export(Name/Arity, Module) :-
    functor(Head, Name, Arity),
    ( predicate_property(Module:Head, visible) -> true ; assertz(Module:'$from_library'(Head)) ).

impurity(Module, Body, Error) :-
    catch(pure_body(Body, nonvar, _, Called), Error, true),
    (   nonvar(Error)
    ->  true
    ;   member(Name/Arity, Called),
        functor(Goal, Name, Arity),
        ( Goal = _:_ -> true ; predicate(Module, Goal, Home, Kind), Kind \== undefined, Home \== Module ),
        Error = refused('~q/~d is not one of the pure predicates that may be called here', [Name, Arity])
    ).

% A clause as an edge

edge(Module, Head, Body, [Node, Tree, Reason, Pattern, Effects, Start]) :-
    ( \+ is_built_in(Module), is_table(Head) -> Home = programs ; Home = Module ),
    predicate(Home, Head, _, Kind),
    node(Home, Head, Kind, Node),
    ( reason(Head, Name) -> format(atom(Reason), '~w', [Name]) ; Reason = '' ),
    (   Reason == '', is_failure(Body)                          % the usual way to define an empty predicate
    ->  Tree = [never, '']
    ;   tree(Body, Module, (Head :- Body), Tree)
    ),
    ( subsumes_term((_, _), Body) -> arg(1, Body, First) ; First = Body ),
    ( subsumes_term(matches_pattern(_, _), First), arg(2, First, Pattern), atom(Pattern) -> true ; Pattern = '' ),
    ( only_variables(Head), only_variables(First), \+ is_tabled(Module, Head) -> Start = at_once ; Start = later ),
    findall(Effect, names_effect((Head :- Body), Effect), Named),
    sort(Named, Effects).

is_tabled(Module, Head) :-
    current_predicate(_, Module:Head),
    predicate_property(Module:Head, tabled).

only_variables(Goal) :-
    callable(Goal),
    \+ ( compound(Goal), arg(_, Goal, Argument), nonvar(Argument) ).

reason(Head, Name) :-
    Head =.. [Form|Arguments],
    (   Arguments = [_]
    ->  simple_form(Form, _, Name)
    ;   Arguments = [_, Reason], memberchk(Form, [block, ask, warn, except]),
        ( callable(Reason) -> functor(Reason, Name, _, _) ; Name = Form )
    ).

% As data, an effect lacks the call, and in a table it may lack its last argument too.
names_effect(Clause, Node) :-
    name_in(Clause, _, Name, Given),
    ( Arity = Given ; Arity is Given + 1 ),
    functor(Effect, Name, Arity),
    effect_fact(Effect, _, Fact),
    predicate(effects, Fact, _, Kind),
    node(effects, Fact, Kind, Node).

name_in(Whole, Term, Name, Arity) :-
    sub_term(Term, Whole),
    callable(Term),
    functor(Term, Name, Arity, _).

node(Module, Goal, Kind, [Scope, Indicator, Kind]) :-
    ( atom_concat('rules of ', Scope, Module) -> true ; Scope = Module ),
    functor(Goal, Name, Arity, _),
    format(atom(Indicator), '~q/~d', [Name, Arity]).

%!  predicate(+Module, +Goal, -Home, -Kind) is det.
%   Kind is `defined` by clauses, an `effect`, `state` that the engine fills in, `library` or `undefined`.

predicate(Module, Goal, Home, Kind) :-
    (   current_module(Module), predicate_property(Module:Goal, visible)
    ->  predicate_property(Module:Goal, implementation_module(Home)),
        kind(Home, Goal, Kind)
    ;   current_predicate(Module:'$from_library'/1), Module:'$from_library'(Goal)
    ->  Home = library, Kind = library
    ;   Home = Module, Kind = undefined
    ).

kind(Home, _, defined) :- sub_atom(Home, 0, _, _, 'rules of '), !.
kind(Home, _, library) :- ( Home == pure ; \+ is_built_in(Home) ), !.
kind(effects, Goal, Kind) :-
    \+ \+ effect_fact(_, _, Goal),
    !,
    ( functor(Goal, Name, _), parsed(Name) -> Kind = parsed ; Kind = effect ).
kind(Home, Goal, state) :- predicate_property(Home:Goal, dynamic), \+ ( Home == programs, is_table(Goal) ), !.
kind(_, _, defined).

%!  tree(+Body, +Module, +Clause, -Tree) is det.

tree(Goal, _, _, [all, []]) :- ( var(Goal) ; Goal == true ; Goal == ! ), !.
tree(Goal, _, _, [never, Why]) :- ( \+ callable(Goal) ; is_dict(Goal) ), !, format(atom(Why), '~q is not a goal', [Goal]).
tree(Goal, Module, Clause, Tree) :-
    compound(Goal), compound_name_arity(Goal, Name, 0), !,
    tree(Name, Module, Clause, Tree).
tree(Module:Goal, _, Clause, Tree) :- !, ( atom(Module) -> tree(Goal, Module, Clause, Tree) ; Tree = [all, []] ).
tree((A, B), Module, Clause, [all, Parts]) :-
    !,
    phrase(conjuncts((A, B)), Goals),
    (   append(Before, [Last], Goals), is_failure(Last), member(Goal, Before), has_side_effect(Goal)
    ->  trees(Before, Module, Clause, Trees), Parts = [[never, '']|Trees]
    ;   trees(Goals, Module, Clause, Trees),
        ( contradiction(Goals, Clause, Why) -> Parts = [[never, Why]|Trees] ; Parts = Trees )
    ).
tree((A ; B), Module, Clause, [any, Trees]) :- !, trees([A, B], Module, Clause, Trees).
tree(Goal, Module, Clause, Tree) :- means(Goal, Plain), !, tree(Plain, Module, Clause, Tree).
tree(\+ Goal, Module, Clause, Tree) :-
    !,
    (   Goal == true
    ->  Tree = [never, '\\+ true never holds']
    ;   tree(Goal, Module, Clause, Inner), ( Inner = [not, Tree] -> true ; Tree = [not, Inner] )
    ).
tree(Goal, _, _, [never, Why]) :- is_failure(Goal), !, format(atom(Why), 'it calls ~w', [Goal]).
tree(Goal, Module, Clause, Tree) :-
    predicate(Module, Goal, Home, Kind),
    node(Home, Goal, Kind, Node),
    findall(Part, beside_call(Goal, Module, Home, Kind, Clause, Part), Parts),
    ( Parts == [] -> Tree = [goal, Node] ; Tree = [all, [[goal, Node]|Parts]] ).

conjuncts(Body) -->
    ( { subsumes_term((_, _), Body), Body = (A, B) } -> conjuncts(A), conjuncts(B) ; [Body] ).

trees([], _, _, []).
trees([Goal|Goals], Module, Clause, [Tree|Trees]) :-
    tree(Goal, Module, Clause, Tree),
    trees(Goals, Module, Clause, Trees).

means((If -> Then),       (If, Then)).
means((If *-> Then),      (If, Then)).
means(not(Goal),          \+ Goal).
means(forall(Each, Test), \+ (Each, \+ Test)).
means(_^Goal,             Goal).
means(Goal, Plain) :-
    compound(Goal),
    compound_name_arguments(Goal, >>, [Parameters, Body|Given]),
    ( nonvar(Parameters), Parameters = _/Listed -> true ; Listed = Parameters ),
    is_list(Listed),
    ( same_length(Listed, Taken), append(Taken, Extra, Given) -> true ; Extra = [] ),
    with_arguments(Body, Extra, Plain).

with_arguments(Closure, Extra, Goal) :-
    ( strip_module(Closure, _, Plain), callable(Plain), Plain \= _:_ -> extend_goal(Closure, Extra, Goal) ; Goal = true ).

beside_call(Goal, _, Home, defined, _, [never, Why]) :-
    predicate_property(Home:Goal, number_of_clauses(Count)),
    Count > 0,
    \+ is_table(Goal),
    \+ clause(Home:Goal, _),
    functor(Goal, Name, Arity),
    format(atom(Why), 'no clause of ~q/~d fits the arguments that it is given', [Name, Arity]).
beside_call(Goal, Module, _, Kind, Clause, Part) :-
    Kind \== undefined,
    predicate_property(Module:Goal, meta_predicate(Modes)),
    arg(Index, Modes, Mode),
    ( integer(Mode) -> length(Extra, Mode) ; Mode == (^), Extra = [] ),
    arg(Index, Goal, Closure),
    with_arguments(Closure, Extra, Inner),
    tree(Inner, Module, Clause, Tree),
    functor(Goal, Name, _),
    ( memberchk(Name, [call, once, bagof, setof, limit, distinct]) -> Part = Tree ; Part = [try, Tree] ).

is_failure(Goal) :- ( Goal == fail ; Goal == false ), !.

has_side_effect(Goal) :-
    callable(Goal),
    functor(Goal, Name, _, _),
    memberchk(Name, [!, assert, asserta, assertz, retract, nb_setval, nb_setarg, format, write, writeln]).

contradiction(Goals, Clause, Why) :-
    select(Negation, Goals, Others),
    nonvar(Negation),
    ( Negation = (\+ Denied) ; Negation = not(Denied) ),
    callable(Denied),
    functor(Denied, Name, Arity, _),
    \+ memberchk(Name, [var, nonvar, ==, \==]),                 % these can change as variables are bound
    member(Goal, Others),
    covers(Denied, Goal, Clause),
    format(atom(Why), 'it needs ~q/~d both to hold and not to hold', [Name, Arity]).
contradiction(Goals, _, 'it needs two different values to be equal') :-
    \+ maplist(unifies, Goals).

% A variable that appears only once stands for any value.
covers(Denied, Goal, Clause) :-
    subsumes_term(Denied, Goal),
    term_variables(Denied, Variables),
    shared(Variables, Clause, Shared),
    subsumes_term(Denied-Shared, Goal-Shared).

shared([], _, []).
shared([Variable|Variables], Clause, Shared) :-
    ( occurrences_of_var(Variable, Clause, 1) -> Shared = More ; Shared = [Variable|More] ),
    shared(Variables, Clause, More).

unifies(Goal) :-
    ( subsumes_term(_ = _, Goal) -> Goal = (Same = Same) ; true ).

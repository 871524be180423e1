:- module(graph_query, [answers/4, answer_proof/4]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(library(time), [call_with_time_limit/2]).
:- use_module(graph_values).
:- use_module(guest_loading).
:- use_module(look, [is_huge/1]).
:- use_module(proof, []).
:- use_module(rule_files, [message/2]).

/** <module> Questions to the knowledge graph, as the text of a pure goal */

%!  answers(+Text, +Most, +Seconds, -Answer) is det.
%   Answer is `[Variables, Rows, Names, UsesGraph]`, or else what is wrong with the goal. There are at most Most rows,
%   which may repeat if Most is `infinite`. Names are the constants that the goal asks the graph about.

answers(Text, Most, Seconds, Answer) :-
    catch(found(Text, Most, Seconds, Answer), Error, message(Error, Answer)).

found(Text, Most, Seconds, [Variables, Rows, Names, @(UsesGraph)]) :-
    question(Text, Goal, Variables, Values),
    findall(Name, ( graph_argument(Goal, Name), atomic(Name) ), Constants),
    plain(Constants, Names),
    ( graph_argument(Goal, _) -> UsesGraph = true ; UsesGraph = false ),
    Each = ( pure:Goal, plain(Values, Row) ),
    ( Most == infinite -> Search = Each ; Search = limit(Most, distinct(Row, Each)) ),
    within(Seconds, findall(Row, Search, Rows)).

%!  answer_proof(+Text, +Row, +Seconds, -Proof) is det.
%   Why this row is an answer, or nothing if there is no time to say.

answer_proof(Text, Row, Seconds, Proof) :-
    question(Text, Goal, _, Values),
    ( catch(within(Seconds, proof_of(Goal, Values, Row, Proof)), _, fail) -> true ; Proof = [] ).

proof_of(Goal, Values, Row, Proof) :-
    (   copy_term(Goal-Values, Bound-Row), catch(proof:prove(pure:Bound, Steps), error(_, _), fail)
    ;   proof:prove(pure:Goal, Steps), plain(Values, Row)         % as where a variable is tested before it is bound
    ),
    proof:steps_data(Steps, Proof).

within(Seconds, Goal) :-
    catch(call_with_time_limit(Seconds, Goal), time_limit_exceeded, throw(refused('it takes more than ~w seconds', [Seconds]))).

question(Text, Goal, Variables, Values) :-
    read_goal(Text, Goal, Bindings),
    ( unquoted_name(Goal) -> throw(error(unquoted_name, _)) ; true ),
    exclude(is_hidden, Bindings, Shown),
    maplist(binding, Shown, Variables, Values).

is_hidden(Name=_) :- sub_atom(Name, 0, _, _, '_').

binding(Name=Value, Name, Value).

% Only what JSON can hold.
plain([], []).
plain([Value|Values], [Plain|Row]) :-
    (   ( atom(Value) ; integer(Value), \+ is_huge(Value) ; float(Value), abs(Value) < inf ) -> Plain = Value
    ;   var(Value) -> Plain = @(none)
    ;   format(atom(Plain), '~W', [Value, [quoted(true), max_depth(6)]])
    ),
    plain(Values, Row).

:- module(graph_query, [answers/4, answer_proof/3]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(graph, []).
:- use_module(guest_loading).
:- use_module(proof, []).
:- use_module(rule_files, [message/2]).

/** <module> Questions to the knowledge graph, as the text of a pure goal */

%!  answers(+Text, +Most, +Steps, -Answer) is det.
%   Answer is `[Variables, Rows, Names, UsesGraph]`, or else what is wrong with the goal. There are at most Most rows,
%   which may repeat if Most is `infinite`. Names are the constants that the goal asks the graph about.

answers(Text, Most, Steps, Answer) :-
    catch(found(Text, Most, Steps, Answer), Error, message(Error, Answer)).

found(Text, Most, Steps, [Variables, Rows, Names, @(UsesGraph)]) :-
    question(Text, Goal, Variables, Values),
    findall(Name, ( graph:graph_argument(Goal, Name), atomic(Name) ), Names),
    ( graph:graph_argument(Goal, _) -> UsesGraph = true ; UsesGraph = false ),
    ( Most == infinite -> Search = pure:Goal ; Search = limit(Most, distinct(Values, pure:Goal)) ),
    call_with_inference_limit(findall(Row, ( Search, plain(Values, Row) ), Rows), Steps, Result),
    ( Result == inference_limit_exceeded -> throw(refused('it takes too many steps', [])) ; true ).

%!  answer_proof(+Text, +Row, -Proof) is det.
%   Why this row is an answer.

answer_proof(Text, Row, Proof) :-
    question(Text, Goal, _, Values),
    (   ( copy_term(Goal-Values, Bound-Row), catch(proof:prove(pure:Bound, Steps), error(_, _), fail)
        ; proof:prove(pure:Goal, Steps), plain(Values, Row)
        )
    ->  proof:steps_data(Steps, Proof)
    ;   Proof = []
    ).

question(Text, Goal, Variables, Values) :-
    read_goal(Text, Goal, Bindings),
    ( graph:unquoted_name(Goal, _) -> throw(error(unquoted_name, _)) ; true ),
    exclude(is_hidden, Bindings, Shown),
    maplist(binding, Shown, Variables, Values).

is_hidden(Name=_) :- sub_atom(Name, 0, _, _, '_').

binding(Name=Value, Name, Value).

plain([], []).
plain([Value|Values], [Plain|Row]) :-
    ( atomic(Value) -> Plain = Value ; var(Value) -> Plain = @(none) ; term_to_atom(Value, Plain) ),
    plain(Values, Row).

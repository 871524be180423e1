:- module(graph_values, [as_texts/2, as_values/1, graph_argument/2, unquoted_name/1]).

/** <module> Between the store, where every value is text, and rules, where `8080` and `0.5` are numbers */

%!  as_texts(+Pairs, -Open) is semidet.
%   Each pair is `Value-Text`. Open are those whose value is not known yet.

as_texts([], []).
as_texts([Value-Text|Pairs], Open) :-
    (   var(Value) -> Open = [Value-Text|More]
    ;   atom(Value) -> Value \== '', Text = Value, Open = More
    ;   atomic(Value) -> format(atom(Text), '~w', [Value]), Text \== '', Open = More
    ;   throw(error(unquoted_name, _))
    ),
    as_texts(Pairs, More).

%!  as_values(+Pairs) is semidet.

as_values([]).
as_values([Value-Text|Pairs]) :-
    ( plain_number(Text, Number) -> Value = Number ; Value = Text ),
    as_values(Pairs).

% Only one that would be written the same way again: `007` and `1.10` are names.
plain_number(Text, Number) :-
    atom_number(Text, Number),
    ( integer(Number) ; float(Number), float_class(Number, Class), memberchk(Class, [normal, zero]) ),
    format(atom(Text), '~w', [Number]),
    !.

%!  graph_argument(+Body, -Argument) is nondet.
%!  unquoted_name(+Body) is semidet.
%   Prolog reads `TASK-001` as a variable minus one.

graph_argument(Body, Argument) :-
    compound(Body),
    (   ( Body = triple(_, _, _) ; Body = reaches(_, _, _) )
    ->  arg(_, Body, Argument)
    ;   compound_name_arity(Body, Control, _),
        memberchk(Control, [',', ;, ->, \+, not, once, forall, findall]),
        arg(_, Body, Inner),
        graph_argument(Inner, Argument)
    ).

unquoted_name(Body) :-
    graph_argument(Body, Term),
    compound(Term),
    compound_name_arity(Term, Sign, 2),
    memberchk(Sign, [-, /, :, '.']),
    !.

:- multifile prolog:error_message//1.
prolog:error_message(unquoted_name) -->
    [ 'a name with a capital letter or punctuation must be in quotes, as in \'TASK-001\'' ].

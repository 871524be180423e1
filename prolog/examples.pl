:- module(examples, [examples/1, example_call/3]).
:- use_module(operator_rules).
:- use_module(rule_index).

/** <module> The examples in the operator's rule files

    example(block, "sudo rm a.txt").
    example(allow, read_file("notes.md")).
    example(ask, mcp__crm__delete([id = 7])).
*/

%!  examples(-Rows) is det.
%   Each row is `[File, Line, Verdict, Tool, Arguments]`.

examples(Rows) :-
    findall([File, Line, Verdict, Tool, Arguments],
            ( in_force(Policy),
              clause(Policy:example(Verdict, Call), true, Clause),
              rule_source(_, Clause, File, Line),
              example_call(Call, Tool, Arguments)
            ),
            Rows).

%!  is_caught(+Question, -Answer) is det.
%   Whether one of the operator's rules fires on this call.

is_caught(Question, Answer) :-
    (   in_force(Policy),
        verdict:bounded(( verdict:perceive(Question, _), operator_rules:operator_rule(Policy, call, _, _) ))
    ->  Answer = @(true)
    ;   Answer = @(false)
    ).

%!  example_call(+Call, -Tool, -Arguments) is semidet.

example_call(Command, terminal, [command-Command]) :-
    atomic(Command).
example_call(Call, Tool, Arguments) :-
    compound(Call),
    Call =.. [Tool, Given],
    (   is_list(Given)
    ->  maplist(argument, Given, Arguments)
    ;   atomic(Given), Arguments = [path-Given]
    ).

argument(Name = Value, Name-Value) :-
    atom(Name),
    atomic(Value).

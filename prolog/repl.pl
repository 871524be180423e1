:- module(repl, [why/1, why/2, consider/1, consider/2]).
:- use_module(effects).
:- use_module(triggers).
:- use_module(verdict).

/** <module> Asking about a call from the Prolog toplevel

    ?- why("git reset --hard").
    ?- why(read_file, _{path: ".env"}).
    ?- consider("cat .env"), reads(call, Path).
    ?- consider("rm -rf src"), trace, ask(call, Reason).
*/

%!  why(+Command) is det.
%!  why(+Tool, +Arguments:dict) is det.
%   Print the verdict and its proof. The call's effects stay in place, as after consider/2.

why(Command) :-
    why(terminal, _{command: Command}).

why(Tool, Arguments) :-
    consider(Tool, Arguments),
    forall(finding(call, _, _), true),          % here, where the tracer can follow it
    notrace(( snapshot(( forget_call, console(explanation(Tool, Arguments), Text) )), format('~w~n', [Text]) )).

%!  consider(+Command) is det.
%!  consider(+Tool, +Arguments:dict) is det.
%   Make the effects of this call facts, about the call named `call`, to query or to trace rules on.

consider(Command) :-
    consider(terminal, _{command: Command}).

consider(Tool, Arguments) :-
    notrace(( forget_call, console(question(Tool, Arguments), Question) )),
    perceive(Question, _),
    forall(( member(Name, [agel_call, agel_commands]), b_getval(Name, Value) ), nb_setval(Name, Value)).

forget_call :-
    retractall(order:first_done(_, _, _)),
    forall(effect_fact(_, _, Fact), retractall(effects:Fact)).

console(Request, Answer) :-
    (   current_prolog_flag(agel_console, true)
    ->  janus:py_call('agel.engine.console':console:Request, Answer)
    ;   print_message(error, format('Reading a command needs the parsers: start this with `agel repl`.', [])),
        fail
    ).

% Each query sees the graph as it is then.
:- multifile user:expand_query/4.
user:expand_query(_, _, _, _) :-
    graph_store:close_graph(_),
    fail.

:- dynamic prolog:history/2.                   % janus refers to it, and `make` would call it undefined

% `make` knows neither of the index nor of the operator's files, which are not consulted.
:- multifile prolog:make_hook/2.
prolog:make_hook(after, _) :-
    index_rules,
    current_prolog_flag(agel_console, true),
    console(refresh(), _),
    fail.

:- module(rule_text, [clauses_in/2]).
:- use_module(rule_files, [message/2]).

/** <module> Where each clause stands in a file, so that it can be shown as its author wrote it */

%!  clauses_in(+Text, -Answer) is det.
%   Answer is the clauses of a file, each as `[Line, HeadSpan, BodySpan]`, and `[Line, Message]` if a syntax
%   error ends them. A span is its first and last offset.

clauses_in(Text, [Rows, Fault]) :-
    setup_call_cleanup(open_string(Text, Stream), spans(Stream, Rows, Fault), close(Stream)).

spans(Stream, Rows, Fault) :-
    catch(read_term(Stream, Term, [term_position(Start), subterm_positions(Layout), quasi_quotations(_)]), Error, true),
    (   nonvar(Error)
    ->  ( Error = error(_, stream(_, Line, _, _)) -> true ; Line = 1 ),
        message(Error, Message),
        Rows = [], Fault = [Line, Message]
    ;   Term == end_of_file
    ->  Rows = [], Fault = []
    ;   stream_position_data(line_count, Start, Line),
        (   subsumes_term((_ :- _), Term), Layout = term_position(_, _, _, _, [Head, Body])
        ->  span(Head, HeadSpan), span(Body, BodySpan)
        ;   span(Layout, HeadSpan), BodySpan = [0, 0]
        ),
        Rows = [[Line, HeadSpan, BodySpan]|More],
        spans(Stream, More, Fault)
    ).

span(Layout, [From, To]) :-
    arg(1, Layout, From),
    arg(2, Layout, To).
